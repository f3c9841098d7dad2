"""Training many configs in one process. They share what they read, parse and encode."""

import io
import json
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as train_loop
from spacy.util import minibatch, registry
from thinc.api import Config

from spacy_eae.components.ot.frozen_tok2vec import VectorCache
from spacy_eae.events.inputs import run_with_fixed_triggers
from spacy_eae.training.readers import Reader, make_document_reader

_examples: dict[tuple[Any, ...], list[Example]] = {}
_vectors: dict[str, VectorCache] = {}


@registry.readers("experiments.Share.v1")
def make_share_reader(reader: Reader, key: str, share: float, seed: int) -> Reader:
    """A share of the reader's examples. With one seed, a smaller share lies within a larger."""
    return partial(_share, reader, key, share, seed)


@registry.readers("experiments.Nothing.v1")
def make_empty_reader() -> Reader:
    return lambda nlp: iter(())


def train(config: Config, share: float, gpu_id: int) -> Language:
    """As `spacy train`, but dev is not read: it cannot both choose a checkpoint and score it."""
    config = config.interpolate().copy()
    reader, training = config["corpora"]["train"], config["training"]
    shared = {"reader": reader, "key": repr(reader), "share": share, "seed": training["seed"]}
    config["corpora"]["train"] = {"@readers": "experiments.Share.v1", **shared}
    config["corpora"]["dev"] = {"@readers": "experiments.Nothing.v1"}
    training["patience"] = 0
    nlp = init_nlp(config, use_gpu=gpu_id)
    _share_vectors(nlp, config)
    return train_loop(nlp, use_gpu=gpu_id, stdout=io.StringIO())[0]


def predict(nlp: Language, gold: Path) -> list[tuple[Doc, Doc]]:
    """Each gold Doc with the pipeline's answer, on the gold tokens and triggers."""
    frozen = nlp.config["training"]["frozen_components"]
    examples = _held(make_document_reader(gold, frozen), str(gold), nlp)
    trained = [name for name in nlp.pipe_names if name not in frozen]
    batches = minibatch((example.predicted.copy() for example in examples), nlp.batch_size)
    answers = [doc for batch in batches for doc in run_with_fixed_triggers(nlp, trained, batch)]
    return [(example.reference, doc) for example, doc in zip(examples, answers, strict=True)]


def _held(reader: Reader, key: str, nlp: Language) -> list[Example]:
    # What a reader parses depends on which components are switched on.
    full_key = (key, nlp.lang, *nlp.pipe_names)
    if full_key not in _examples:
        _examples[full_key] = list(reader(nlp))
    return _examples[full_key]


def _share(reader: Reader, key: str, share: float, seed: int, nlp: Language) -> Iterator[Example]:
    examples = _held(reader, key, nlp)
    order = random.Random(seed).sample(range(len(examples)), len(examples))
    return (examples[i] for i in sorted(order[: max(1, round(share * len(order)))]))


def _share_vectors(nlp: Language, config: Config) -> None:
    for name, pipe in nlp.pipeline:
        tok2vec = config["components"][name].get("model", {}).get("tok2vec", {})
        if tok2vec.get("@architectures") == "spacy_eae.FrozenTok2Vec.v1":
            attrs = pipe.model.get_ref("tok2vec").attrs  # type: ignore[attr-defined]
            attrs["cache"] = _vectors.setdefault(json.dumps(tok2vec), attrs["cache"])
