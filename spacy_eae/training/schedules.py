"""The learning rate of our configs."""

from collections.abc import Iterable
from itertools import repeat

from spacy.util import registry
from thinc.schedules import warmup_linear


@registry.schedules("spacy_eae.warmup_linear.v1")
def make_warmup_linear(
    initial_rate: float, warmup_steps: int, total_steps: int | str
) -> Iterable[float]:
    """Rise to `initial_rate` and fall to zero under `spacy train`; elsewhere, stay at that rate.

    total_steps: Reaches us as the text "${training.max_steps}" from `nlp.initialize` and
        `nlp.resume_training`, which fill in no variables. Nothing steps a schedule there either,
        so one that began at zero would never learn.
    """
    if isinstance(total_steps, str):
        return (rate for rate in repeat(initial_rate))
    return warmup_linear(initial_rate, warmup_steps, total_steps)
