"""Join two trained components, and write their small weights into the package."""

from pathlib import Path

import spacy
import srsly

from spacy_eae.cli.common import run_script
from spacy_eae.ready_made import export

META = {
    "name": "eae_news",
    "version": "0.1.0",
    "license": "MIT; its base encoder, deepset/roberta-base-squad2, is CC BY 4.0",
    "description": "Events in English news, on the WikiEvents ontology",
}


def main(triggers: Path, arguments: Path, output: Path) -> None:
    nlp = spacy.blank("en", config={"nlp": {"batch_size": 32}})
    nlp.meta.update(srsly.read_json("configs/package_meta.json") | META)
    nlp.add_pipe("event_trigger_detector", source=spacy.load(triggers))
    nlp.add_pipe("hmp_argument_extractor", source=spacy.load(arguments))
    export(nlp, output)


if __name__ == "__main__":
    run_script(main)
