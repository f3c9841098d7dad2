"""Train the small detector on the small encoder, which stays as it is."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.util import fix_random_seed, minibatch
from torch import Tensor

from spacy_eae.cli.common import run_script
from spacy_eae.components.triggers.factory import FACTORY_NAME
from spacy_eae.components.triggers.nn.token_encoder import TokenEncoderSettings
from spacy_eae.components.triggers.nn.type_reader import TypeReader
from spacy_eae.encoder import small
from spacy_eae.encoder.huggingface import import_encoder, import_tokenizer
from spacy_eae.loading.ready_made import FOLDER, load

from ..recipe.train_detector import fit_corrections, make_pipeline, read_labelled, train_reader

# Those of the extractor's layers that encode. The others have learnt to decode its table.
LAYERS = 6


def main(data: Path, soft: Path, labelled: list[Path], output: Path) -> None:
    """Train as the base detector was trained, but fit corrections to its scores as well.

    soft: What `label_triggers` wrote.
    labelled: Corpora with triggers of some of the built-in types.
    """
    fix_random_seed(0)
    torch.set_flush_denormal(True)
    base: Any = load(exclude=["hmp_argument_extractor", "event_resolver"]).get_pipe(FACTORY_NAME)
    settings = TokenEncoderSettings(small.NAME, layers=LAYERS, adapter_rank=0)
    encoder = import_encoder(small.NAME), import_tokenizer(small.NAME)
    train_reader(reader := TypeReader(*encoder, settings, base.network.lexicon), data)
    nlp = make_pipeline(reader, FOLDER / "ontology.yml")
    parts = [read_labelled(nlp, labelled), *_read_scored(nlp, soft)]
    fit_corrections(nlp.get_pipe(FACTORY_NAME), *map(torch.cat, zip(*parts, strict=True)))
    nlp.to_disk(output)


def _read_scored(nlp: Language, path: Path) -> Iterator[tuple[Tensor, ...]]:
    """Yield what `read_labelled` gives, with the base detector's probabilities as targets."""
    pipe: Any = nlp.get_pipe(FACTORY_NAME)
    for items in minibatch(torch.load(path, weights_only=True), 32):
        for i, reading in pipe.read_candidates([nlp.make_doc(item["text"]) for item in items]):
            if reading.starts.tolist() == items[i]["starts"].tolist():
                targets = items[i]["logits"].float().sigmoid()
                yield torch.tensor(reading.states), torch.tensor(reading.logits), targets


if __name__ == "__main__":
    run_script(main)
