"""`spacy-eae extract` on one short text, against a process that only imports spaCy."""

import subprocess
import sys
from statistics import median

from .inputs import Inputs
from .measuring import Figures, running

TEXT = b"Rebels shelled the town on Monday. Police arrested two men in Aleppo."
REPEATS = 5


def measure(inputs: Inputs) -> Figures:
    """Run the two in turns, and take the medians."""
    extract = ["-m", "spacy_eae", "extract", "-", "-", "--pipeline", inputs.hmp_pipeline]
    turns = [(_seconds(extract), _seconds(["-c", "import spacy"])) for _ in range(REPEATS)]
    ours, floor = map(median, zip(*turns, strict=True))
    return {"extract on one short text: seconds": ours, "times `import spacy`": ours / floor}


def _seconds(arguments: list[str]) -> float:
    with running() as clock:
        subprocess.run([sys.executable, *arguments], input=TEXT, capture_output=True, check=True)
    return clock.seconds
