"""How a component declares itself. Every Language() imports the factories, so they stay light."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.util import registry

from .settings import Settings, unpack_settings

# A weight of zero gives a column in the training log; None only keeps the score in meta.json.
ARGUMENT_SCORE_WEIGHTS = {
    "arg_c_f": 1.0,
    **dict.fromkeys(["arg_c_p", "arg_c_r", "arg_i_f"], 0.0),
    **dict.fromkeys(["arg_c_per_role", "arg_c_per_type", "arg_c_per_distance"]),
}
ARGUMENT_SCORER = {"@scorers": "spacy_eae.argument_scorer.v1"}


class Declaration(NamedTuple):
    """A declaration tells the commands what spaCy's `FactoryMeta` does not.

    package: The component's folder, as a module name. It holds `config.cfg.jinja` for
        `init-config`, and for an extractor `reach.py` with a `make_reach` for `inspect`.
    settings: The dataclass of the component's own settings.
    takes_start_from: Whether `initialize` can start from a trained pipeline's weights.
    """

    package: str
    settings: type[Settings]
    takes_start_from: bool


# By factory name. It is complete once a Language has been made.
DECLARATIONS: dict[str, Declaration] = {}


def declare_factory(
    name: str, *, default_config: dict[str, Any], takes_start_from: bool = False, **meta: Any
) -> Callable[[Callable], Callable]:
    """Register a function as `Language.factory` does, with the fields of its `settings` as keys.

    default_config: The registered blocks, such as `model`. The other defaults are the fields'.
    """

    def register(make: Callable) -> Callable:
        settings, package = make.__annotations__["settings"], make.__module__.rpartition(".")[0]
        DECLARATIONS[name] = Declaration(package, settings, takes_start_from)
        defaults = asdict(settings()) | default_config
        return Language.factory(name, default_config=defaults, **meta)(unpack_settings(make))

    return register


def register_architecture(name: str, choose_format: Callable | None = None) -> Callable:
    """Register a function that builds a model, with the fields of its `settings` as keys.

    choose_format: Gives the number format that the model predicts in, for a `precision` and a
        device. Without it, that is float32.
    """

    def register(build: Callable) -> Callable:
        build.choose_format = choose_format  # type: ignore[attr-defined]
        return registry.architectures(name)(unpack_settings(build))

    return register
