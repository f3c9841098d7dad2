"""How a corpus's arguments lie among the prototypes of a trained `hmp_argument_extractor`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc

from ..components.hmp.component import HmpArgumentExtractor
from ..components.hmp.vectors import ArgumentVector, encode_arguments, get_prototypes
from ..corpora.reading import read
from ..errors import EAEError
from ..events.stored import StoredEvent, get_stored_events

ROLES_SHOWN = 5


class Cluster(NamedTuple):
    """A cluster is the arguments of a role that lie nearer to one prototype than to its others.

    sibling: Its largest cosine to another prototype of the role, if there is one.
    texts: The distinct texts of its arguments, nearest first.
    """

    size: int
    sibling: float | None
    texts: list[str]


@dataclass(frozen=True)
class Survey:
    """A survey holds some roles, first the one that was asked for or else the most frequent.

    unread: How many of their arguments the model does not read as words of a window.
    """

    prototypes: dict[str, numpy.ndarray]
    arguments: dict[str, list[ArgumentVector]]
    events: int
    unread: int

    def similarities(self, role: str) -> numpy.ndarray:
        """Compute the cosines of a role, (arguments, prototypes)."""
        vectors = self.prototypes[role]
        return (
            numpy.reshape([a.vector for a in self.arguments[role]], (-1, vectors.shape[1]))
            @ vectors.T
        )

    def clusters(self, role: str) -> list[Cluster]:
        """Find the cluster of each prototype of a role."""
        similar, vectors = self.similarities(role), self.prototypes[role]
        nearest = similar.argmax(1)
        clusters = []
        for m, cosines in enumerate(vectors @ vectors.T):
            members = [i for i in numpy.argsort(-similar[:, m]) if nearest[i] == m]
            texts = dict.fromkeys(self.arguments[role][i].text for i in members)
            sibling = max(numpy.delete(cosines, m).tolist(), default=None)
            clusters.append(Cluster(len(members), sibling, list(texts)))
        return clusters


def survey_prototypes(
    nlp: Language, corpus: Path, event_type: str | None, role: str | None, limit: int
) -> Survey:
    """Encode a corpus's arguments of its most frequent roles.

    event_type, role: Read only this type, and list this role first.
    limit: The most events to read, from the corpus's start.
    """
    pipe = next((p for _, p in nlp.pipeline if isinstance(p, HmpArgumentExtractor)), None)
    if pipe is None:
        raise EAEError("Only hmp_argument_extractor has prototypes, and this pipeline lacks it.")
    prototypes = get_prototypes(pipe)
    event_type = event_type and _match_name(event_type, pipe.labels, "event type")
    types = [event_type] if event_type else pipe.labels
    known = {name for item in types for name in pipe.label_data[item]["roles"]}
    # A role of an ontology that was set after training has none.
    known &= set(prototypes)
    role = role and _match_name(role, known, f"role in '{event_type}'" if event_type else "role")
    wanted = (
        (doc, event)
        for doc in read(corpus, nlp)
        for event in get_stored_events(doc) or ()
        if event.trigger.label in types and any(a.label in known for a in event.arguments)
    )
    found = list(islice(wanted, limit))
    frequent = Counter(a.label for _, event in found for a in event.arguments if a.label in known)
    if not frequent or (role and role not in frequent):
        kind = event_type or "a type that the model knows"
        remedy = "Give a file with events, either gold or from `spacy-eae extract`."
        if len(found) == limit:
            remedy = "Raise --limit to read further."
        raise EAEError(f"{corpus}: found no {role or 'argument'} in an event of {kind}. {remedy}")
    ranked = dict.fromkeys([*([role] if role else []), *(r for r, _ in frequent.most_common())])
    arguments: dict[str, list[ArgumentVector]] = {r: [] for r in islice(ranked, ROLES_SHOWN)}
    for argument in encode_arguments(pipe, _by_doc(found)):
        if argument.role in arguments:
            arguments[argument.role].append(argument)
    unread = sum(frequent[name] - len(item) for name, item in arguments.items())
    return Survey({name: prototypes[name] for name in arguments}, arguments, len(found), unread)


def _by_doc(found: Iterable[tuple[Doc, StoredEvent]]) -> list[tuple[Doc, list[StoredEvent]]]:
    return [(doc, [e for _, e in pairs]) for doc, pairs in groupby(found, key=lambda pair: pair[0])]


def _match_name(typed: str, names: Iterable[str], kind: str) -> str:
    """Find the model's name for what was typed in any letter case."""
    names = sorted(names)
    alike = [name for name in names if name.casefold() == typed.casefold()]
    if typed in alike or len(alike) == 1:
        return typed if typed in alike else alike[0]
    hints = alike or get_close_matches(typed, names, cutoff=0.3) or names[:5]
    raise EAEError(f"'{typed}' is no {kind} of this model. Did you mean {', '.join(hints)}?")
