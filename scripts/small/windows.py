"""The window of an event that has a type of its own, outside any ontology."""

from dataclasses import replace

from spacy.tokens import Doc

from spacy_eae.components.hmp.prompts import build_prompt
from spacy_eae.components.hmp.windows import Window, WindowCutter
from spacy_eae.encoder.tokenizer import PieceTokenizer
from spacy_eae.events.ontology import EventType
from spacy_eae.events.stored import Mention

MAX_PIECES = 256


def cut_window(
    index: int,
    doc: Doc,
    trigger: Mention,
    event_type: EventType,
    tokenizer: PieceTokenizer,
    context: int,
) -> Window:
    """Cut a trigger's window, which can share a batch with other types of the same name."""
    prompt = build_prompt(trigger.label, event_type, tokenizer)
    prompts = {trigger.label: replace(prompt, type=repr((prompt.ids, prompt.slots)))}
    (window,) = WindowCutter(tokenizer, prompts, context, MAX_PIECES, False)(index, doc, [trigger])
    return window
