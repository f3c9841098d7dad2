"""Join the three small components, and write their weights beside the small encoder."""

from pathlib import Path
from typing import Any

import torch

from spacy_eae.cli.common import run_script
from spacy_eae.components.triggers.factory import FACTORY_NAME, DetectorSettings
from spacy_eae.encoder import small

from ..export_ready_made import export, join_components

# Both were chosen on dev.
WIKIEVENTS_CALIBRATION = {"offset": -1.3, "word_cost": 1.0}
TRIGGER_THRESHOLD = 0.25


def main(triggers: Path, arguments: Path, resolver: Path) -> None:
    nlp = join_components(triggers, arguments, resolver, WIKIEVENTS_CALIBRATION)
    nlp.meta["name"] += "_small"
    # A bare `add_pipe` has the factory's threshold, so the scores are moved to suit that.
    detector: Any = nlp.get_pipe(FACTORY_NAME)
    chosen, default = torch.tensor([TRIGGER_THRESHOLD, DetectorSettings.threshold]).logit()
    detector.network.scorer[-1].bias.data += default - chosen
    nlp.get_pipe_config(FACTORY_NAME)["threshold"] = DetectorSettings.threshold
    export(nlp, small.FOLDER)


if __name__ == "__main__":
    run_script(main)
