"""Train the small extractor, and with it the encoder that all the small components share."""

import gc
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import spacy
import srsly
import torch
from spacy.language import Language
from spacy.util import fix_random_seed, minibatch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from spacy_eae.cli.common import run_script
from spacy_eae.components.hmp.factory import FACTORY_NAME
from spacy_eae.components.hmp.nn.batch import Output
from spacy_eae.components.hmp.slots import SlotScores
from spacy_eae.components.hmp.table import collate_windows
from spacy_eae.components.hmp.windows import Window
from spacy_eae.corpora.records import from_record
from spacy_eae.encoder.shim import get_shim
from spacy_eae.events.ontology import EventType
from spacy_eae.events.stored import Mention, StoredEvent, get_stored_events
from spacy_eae.training.readers import make_document_reader

from .windows import cut_window

PRETRAINED = "sentence-transformers/all-MiniLM-L12-v2"
LAYERS, DECODER_LAYERS = 8, 2
BATCH_SIZE, RATE, WARMUP_STEPS = 24, 2e-4, 60
# A window's width is drawn anew for each example, so that `context` can be changed afterwards.
CONTEXTS = range(16, 37)
STEPS_BETWEEN_SAVES = 250


class Lesson(NamedTuple):
    """A lesson is a window with its gold event, or with the base extractor's probabilities.

    edges: (2, slots, pieces), for the start and the end of each slot.
    """

    window: Window
    gold: StoredEvent | None = None
    edges: Tensor | None = None


def main(
    corpus: Path,
    examples: Path,
    output: Path,
    first: int = 0,
    last: int | None = None,
    soft: list[Path] | None = None,
    start_from: Path | None = None,
) -> None:
    """Train one stage. The rate stays up in the first, and falls to zero in one that follows it.

    corpus: The folder of WikiEvents' splits, for the prototypes' roles and for a score on dev.
    examples, first, last: What `make_argument_examples` wrote, and the range of it to use.
    soft: What `label_arguments` wrote. A file that is named twice is read twice.
    """
    fix_random_seed(0)
    torch.set_flush_denormal(True)
    rng, nlp = Random(first), spacy.load(start_from) if start_from else _start_pipeline(corpus)
    pipe: Any = nlp.get_pipe(FACTORY_NAME)
    records = list(srsly.read_jsonl(examples))[first:last]
    records += [record for path in soft or () for record in srsly.read_jsonl(path)]
    rng.shuffle(records)
    dev = list(make_document_reader(corpus / "dev.spacy")(nlp))
    gc.freeze()
    # Words that training never shows then keep their places among those that it does.
    pipe.network.transformer.words.requires_grad_(False)
    weights = [weight for weight in pipe.network.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, RATE, (0.9, 0.98), weight_decay=0.01, fused=True)
    steps, began, total = -(-len(records) // BATCH_SIZE), time.monotonic(), 0.0
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min(
            (step + 1) / WARMUP_STEPS, 1.25 * (1 - step / steps) if start_from else 1, 1
        ),
    )
    for step, batch in enumerate(minibatch(_make_lessons(nlp, records, rng), BATCH_SIZE), 1):
        total += _backpropagate(pipe, batch)
        torch.nn.utils.clip_grad_norm_(weights, 2.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % 50 == 0:
            minutes = (time.monotonic() - began) / 60
            print(f"step {step} of {steps}: loss {total / 50:.3f}, {minutes:.1f} min", flush=True)
            total = 0.0
        if step % STEPS_BETWEEN_SAVES == 0 or step == steps:
            nlp.to_disk(output)
            get_shim(pipe.model).clear_inference_network()
            print(f"dev Arg-C {100 * pipe.score(dev)['arg_c_f']:.1f}", flush=True)


def _start_pipeline(corpus: Path) -> Language:
    nlp = spacy.blank("en")
    with tempfile.TemporaryDirectory() as folder:
        AutoModel.from_pretrained(PRETRAINED, num_hidden_layers=LAYERS).save_pretrained(folder)
        AutoTokenizer.from_pretrained(PRETRAINED).save_pretrained(folder)
        model = {"encoder": folder, "decoder_layers": DECODER_LAYERS, "adapter_rank": 0}
        settings = {"context": 24, "threshold": 0.45, "distinct_events": False}
        pipe: Any = nlp.add_pipe(FACTORY_NAME, config={"model": model, **settings})
        examples = list(make_document_reader(corpus / "train.spacy")(nlp))
        pipe.initialize(lambda: examples, ontology="assets/ontologies/wikievents.yml")
    return nlp


def _make_lessons(nlp: Language, records: Sequence[Any], rng: Random) -> Iterator[Lesson]:
    pipe: Any = nlp.get_pipe(FACTORY_NAME)
    for index, record in enumerate(records):
        reading = pipe.network.tokenizer, rng.choice(CONTEXTS)
        if "edges" in record:
            trigger, event_type = Mention(*record["trigger"]), EventType(**record["type"])
            window = cut_window(index, nlp.make_doc(record["text"]), trigger, event_type, *reading)
            yield Lesson(window, edges=align_edges(window, record["edges"]))
        else:
            doc, event_type = from_record(nlp, record), EventType(**record["meta"])
            (event,) = get_stored_events(doc) or []
            yield Lesson(cut_window(index, doc, event.trigger, event_type, *reading), event)


def align_edges(window: Window, edges: Any) -> Tensor:
    """Put the probabilities of characters on a window's pieces. What it lacks goes to no span."""
    aligned = torch.zeros(2, len(edges[0]), len(window.ids))
    for side, slots in enumerate(edges):
        pieces = {c[side]: p[side] for c, p in zip(window.chars, window.pieces, strict=True)}
        for slot, likely in enumerate(slots):
            for character, probability in likely:
                aligned[side, slot, pieces.get(character, 0)] += probability
    aligned[..., 0] = (1 - aligned[..., 1:].sum(2)).clamp(min=0)
    return aligned


def _backpropagate(pipe: Any, lessons: Sequence[Lesson]) -> float:
    """Add the gradient of the mean loss over slots: HMP's own for gold, else the cross-entropy."""
    network = pipe.network.train()
    lessons = sorted(lessons, key=lambda lesson: (lesson.gold is None, len(lesson.window.ids)))
    windows = [lesson.window for lesson in lessons]
    output = network(collate_windows(windows, network.device))
    gold = {lesson.window.doc: [lesson.gold] for lesson in lessons if lesson.gold}
    soft = [lesson.edges for lesson in lessons if lesson.edges is not None]
    count = len(output.start) - sum(edges.shape[1] for edges in soft)
    logits = torch.stack([output.start[count:], output.end[count:]]).log_softmax(2)
    loss = output.start.new_zeros(())
    for edges, own in zip(soft, logits.split([e.shape[1] for e in soft], dim=1), strict=False):
        loss = loss - (edges * own[..., : edges.shape[2]]).sum() / 2
    value = loss.item()
    if gold:
        labelled = Output(output.start[:count], output.end[:count], output.text[: len(gold)])
        classes = {role: i for i, role in enumerate(pipe.trained_roles, 1)}
        own = SlotScores(windows[: len(gold)], labelled).loss(gold, classes, network.prototypes)
        loss = loss + count * sum(
            (a * b).sum() for a, b in zip(labelled, own.gradient, strict=True)
        )
        value += count * own.value
        network.prototypes.pending += [own.assignment] if own.assignment else []
        network.prototypes.step()
    (loss / len(output.start)).backward()
    return value / len(output.start)


if __name__ == "__main__":
    run_script(main)
