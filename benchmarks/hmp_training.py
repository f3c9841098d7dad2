"""HMP's `nlp.update`, optimizer and dropout included, on WikiEvents' training events."""

import random
from collections.abc import Sequence
from statistics import mean

from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Adam, fix_random_seed

from spacy_eae.events.inputs import copy_tokens_and_triggers
from spacy_eae.events.stored import get_stored_events, store_events

from .inputs import HMP, Inputs
from .measuring import Figures, running
from .papers_hmp import merge_adapters, papers_way

# As in configs/wikievents_cpu.cfg.
EVENTS_PER_STEP = 10
DROPOUT = 0.1
STEPS = 3


def measure(inputs: Inputs) -> Figures:
    steps = _steps(inputs)
    ours = _seconds_a_step(inputs.extractor("auto"), steps)
    nlp = inputs.extractor("float32")
    with papers_way():
        adapters = _seconds_a_step(nlp, steps)
        merge_adapters(nlp.get_pipe(HMP).network)  # type: ignore[attr-defined]
        whole = _seconds_a_step(nlp, steps)
    return {
        "events a step": len(steps[0]),
        "default: seconds a step": ours,
        "baseline that trains every weight, as the papers do: seconds a step": whole,
        "default: times that baseline": whole / ours,
        "baseline that trains only our adapters: seconds a step": adapters,
        "default: times this baseline": adapters / ours,
    }


def _steps(inputs: Inputs) -> list[list[Example]]:
    """Events drawn at random, each alone in its whole Doc."""
    docs = inputs.docs("wikievents", "train")
    events = [(doc, event) for doc in docs for event in get_stored_events(doc) or ()]
    count = min(len(events), STEPS * EVENTS_PER_STEP)
    examples = []
    for doc, event in random.Random(0).sample(events, count):
        store_events(gold := doc.copy(), [event])
        examples.append(Example(copy_tokens_and_triggers(gold), gold))
    return list(minibatch(examples, EVENTS_PER_STEP))


def _seconds_a_step(nlp: Language, steps: Sequence[list[Example]]) -> float:
    fix_random_seed(0)
    optimizer, seconds = Adam(1e-5, L2=0.01, grad_clip=5.0, use_averages=False), []
    # The first, of one event, only warms up.
    for examples in (steps[0][:1], *steps):
        with running() as clock:
            nlp.update(examples, drop=DROPOUT, sgd=optimizer)
        seconds.append(clock.seconds)
    return mean(seconds[1:])
