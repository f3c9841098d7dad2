"""Convert the splits that get_data found, each from its own format."""

import json
from pathlib import Path

from spacy_eae.cli.common import run_script
from spacy_eae.cli.convert import convert

from .get_data import MANIFEST


def main(folder: Path, output: Path) -> None:
    manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    for split, (name, format) in manifest.items():
        convert(folder / name, output / f"{split}.spacy", format, force=True)


if __name__ == "__main__":
    run_script(main)
