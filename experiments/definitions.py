"""What experiments.yml may say."""

from pathlib import Path
from typing import Any, Literal

import srsly
from pydantic import BaseModel, ConfigDict

from spacy_eae.errors import EAEError, locate_errors, validate

FILE = Path(__file__).with_name("experiments.yml")


class Variant(BaseModel):
    """paper: For each corpus, the published F1, or one for each of the experiment's distances."""

    model_config = ConfigDict(extra="forbid")

    settings: dict[str, Any] = {}
    paper: dict[str, float | list[float]] = {}


class Experiment(BaseModel):
    """An experiment compares variants of one component.

    shares: Of the training examples.
    step_shares: For some of those, the share of the config's steps that they train for.
    distances: In sentences, to score one by one.
    """

    model_config = ConfigDict(extra="forbid")

    component: str
    variants: dict[str, Variant]
    settings: dict[str, Any] = {}
    metric: Literal["arg_c", "rams"] = "arg_c"
    decoding: Literal["standard", "constrained"] | None = None
    shares: list[float] = [1.0]
    step_shares: dict[float, float] = {}
    distances: list[int] = []

    def overrides(self, variant: str) -> dict[str, Any]:
        settings = self.settings | self.variants[variant].settings
        return {f"components.{self.component}.{key}": value for key, value in settings.items()}


def load_experiment(name: str) -> Experiment:
    known = srsly.read_yaml(FILE)
    if name not in known:
        raise EAEError(f"{FILE} has no experiment '{name}'. Choose from {', '.join(known)}.")
    with locate_errors(f"{FILE}, {name}"):
        return validate(Experiment, known[name])
