"""Arguments of an ontology that neither system trained on: ours, and a question for each role."""

from collections.abc import Sequence
from typing import Any

import torch
from spacy.tokens import Doc
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from spacy_eae.events.inputs import copy_tokens_and_triggers
from spacy_eae.events.ontology import Ontology
from spacy_eae.events.spans import find_covering_span
from spacy_eae.events.stored import Mention, StoredEvent, store_events
from spacy_eae.events.triggers import get_stored_triggers
from spacy_eae.loading.ready_made import download_encoder
from spacy_eae.scoring.arguments import score_docs

from .inputs import HMP, Inputs
from .measuring import Figures, running

ONTOLOGY = "assets/ontologies/rams.yml"
CONTEXT_WORDS = 28
LONGEST_ANSWER = 10


def measure(inputs: Inputs) -> Figures:
    """Run both on the gold triggers of RAMS test."""
    nlp, gold = inputs.extractor("auto"), inputs.docs("rams", "test")
    pipe: Any = nlp.get_pipe(HMP)
    pipe.set_ontology(ONTOLOGY)
    systems: dict[str, Any] = {
        "ours": lambda docs: list(nlp.pipe(docs)),
        "peer": QuestionAnswerer(pipe.ontology),
    }
    events = sum(len(doc._.events) for doc in gold)
    figures: Figures = {"events": events}
    seconds = {}
    for name, system in systems.items():
        system([copy_tokens_and_triggers(doc) for doc in gold[:4]])
        docs = list(map(copy_tokens_and_triggers, gold))
        with running() as clock:
            docs = system(docs)
        scores, seconds[name] = score_docs(zip(gold, docs, strict=True)), clock.seconds
        figures[f"{name}: Arg-C"] = 100 * scores["arg_c_f"]
        figures[f"{name}: Arg-C by overlap"] = 100 * scores["arg_c_overlap_f"]
        figures[f"{name}: events a second"] = events / clock.seconds
    return figures | {"ours: times as fast as the peer": seconds["peer"] / seconds["ours"]}


class QuestionAnswerer:
    """This is our base encoder with its own head, which answers an event's questions in a batch."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology, folder = ontology, download_encoder()
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModelForQuestionAnswering.from_pretrained(folder)

    def __call__(self, docs: list[Doc]) -> list[Doc]:
        for doc in docs:
            triggers = get_stored_triggers(doc) or ()
            store_events(doc, [StoredEvent(t, self._answer(doc, t)) for t in triggers])
        return docs

    @torch.no_grad()
    def _answer(self, doc: Doc, trigger: Mention) -> Sequence[Mention]:
        word = find_covering_span(doc, *trigger.offsets)
        around = doc[max(0, word.start - CONTEXT_WORDS) : word.end + CONTEXT_WORDS]
        roles = list(self.ontology[trigger.label].roles)
        questions = [
            f'Where did "{word}" happen?'
            if r == "place"
            else f'Who or what is the {r} in "{word}"?'
            for r in roles
        ]
        texts = [around.text] * len(roles)
        batch = self.tokenizer(questions, texts, padding=True, return_tensors="pt")
        output, answers = self.model(**batch), []
        for i, role in enumerate(roles):
            start, end = output.start_logits[i], output.end_logits[i]
            outside = torch.tensor([part != 1 for part in batch.sequence_ids(i)])
            sums = start.masked_fill(outside, -1e4)[:, None] + end.masked_fill(outside, -1e4)
            allowed = torch.ones_like(sums, dtype=torch.bool).triu().tril(LONGEST_ANSWER)
            first, last = divmod(int(sums.masked_fill(~allowed, -1e4).argmax()), len(start))
            if sums[first, last] > start[0] + end[0]:
                ends = batch.token_to_chars(i, first).start, batch.token_to_chars(i, last).end
                span = find_covering_span(doc, *(around.start_char + at for at in ends))
                answers.append(Mention(span.start_char, span.end_char, role))
        return answers
