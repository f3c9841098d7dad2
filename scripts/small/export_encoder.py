"""Write the small extractor's transformer into the package, and rebuild the extractor on it."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
import spacy
from spacy.language import Language

from spacy_eae.cli.common import run_script
from spacy_eae.components.hmp.factory import FACTORY_NAME
from spacy_eae.components.hmp.nn.network import HmpNetwork
from spacy_eae.corpora.atomic import atomic_write, write_text
from spacy_eae.encoder import small
from spacy_eae.encoder.rounding import pack_weights, round_rows
from spacy_eae.encoder.shim import get_shim
from spacy_eae.encoder.tokenizer import TOKENIZER_FILE

# The matrices that are neither a linear map's nor the words' are small, and stay as they are.
_ROUNDED = ("query", "key", "value", "output", "widen", "narrow", "words")


def main(trained: Path, output: Path) -> None:
    export_encoder(spacy.load(trained)).to_disk(output)


def export_encoder(trained: Language) -> Language:
    """Write the encoder, and give an extractor that leaves it frozen, and trains by adapters."""
    source: Any = trained.get_pipe(FACTORY_NAME)
    weights = source.network.state_dict()
    for name, weight in weights.items():
        if name.endswith(tuple(f".{module}.weight" for module in _ROUNDED)):
            weight.copy_(round_rows(weight))
    transformer, described = source.network.transformer, source.network.tokenizer.describe()
    write_text(small.FOLDER / TOKENIZER_FILE, described.pop("tokenizer"))
    metadata = {"description": json.dumps(described | {"transformer": asdict(transformer.config)})}
    with atomic_write(small.FOLDER / small.WEIGHTS_FILE) as path:
        path.write_bytes(safetensors.torch.save(pack_weights(transformer.state_dict()), metadata))

    nlp = spacy.blank("en")
    # Every other key keeps its default, so that a bare `add_pipe` has this shape too.
    config = {"context": source.context, "model": {"encoder": small.NAME}}
    pipe: Any = nlp.add_pipe(FACTORY_NAME, config=config)
    pipe.cfg.update(source.cfg)
    shim = get_shim(pipe.model)
    shim.network = HmpNetwork.build(shim.settings, source.network.describe())
    shim.network.load_weights(shim.network.state_dict() | weights)
    return nlp


if __name__ == "__main__":
    run_script(main)
