"""Train HMP on examples that each have their own event type, which `spacy train` cannot do."""

import time
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch
from thinc.api import Adam

from spacy_eae.cli.common import run_script
from spacy_eae.corpora.records import from_record
from spacy_eae.events.inputs import copy_tokens
from spacy_eae.loading.pipeline import use_gpu
from spacy_eae.training.schedules import make_warmup_linear

MAX_PIECES = 256
WARMUP_STEPS = 50
STEPS_BETWEEN_SAVES = 200


def main(
    start_from: Path,
    examples: Path,
    output: Path,
    count: int | None = None,
    rate: float = 6e-4,
    batch_size: int = 16,
    context: int | None = None,
    gpu_id: int = -1,
) -> None:
    """Go once through the examples of `make_argument_examples` or `make_reach_examples`.

    count: How many of them to take.
    context: The most pieces on each side of a trigger, in place of the component's own.
    """
    use_gpu(gpu_id)
    fix_random_seed(0)
    nlp = spacy.load(start_from)
    pipe: Any = nlp.get_pipe("hmp_argument_extractor")
    own_ontology = pipe.label_data
    pipe.context, pipe.max_pieces = context or pipe.context, MAX_PIECES
    batches = list(minibatch(islice(srsly.read_jsonl(examples), count), batch_size))
    rates: Any = make_warmup_linear(rate, WARMUP_STEPS, len(batches))
    optimizer, began = Adam(rates, L2=0.01, grad_clip=5.0), time.monotonic()
    losses: dict[str, float] = {}
    for step, records in enumerate(batches, 1):
        # Trailing spaces keep apart the types of one name, and leave their prompts as they are.
        for i, record in enumerate(records):
            record["events"][0]["type"] += " " * i
        pipe.cfg["trained_roles"] = pipe.trained_roles
        pipe.cfg["ontology"] = {r["events"][0]["type"]: r["meta"] for r in records}
        golds = [from_record(nlp, record) for record in records]
        pipe.update([Example(copy_tokens(d), d) for d in golds], sgd=optimizer, losses=losses)
        optimizer.step_schedules()
        if step % 20 == 0:
            minutes = (time.monotonic() - began) / 60
            print(
                f"step {step}: loss {losses.pop(pipe.name) / 20:.3f}, {minutes:.1f} min", flush=True
            )
        if step % STEPS_BETWEEN_SAVES == 0 or step == len(batches):
            pipe.set_ontology(own_ontology)
            del pipe.cfg["original"]
            nlp.to_disk(output)


if __name__ == "__main__":
    run_script(main)
