"""The detector that reads its event types, and so finds new ones with no training."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ...encoder.shim import get_shim
from ...encoder.tokenizer import MAX_WORD_PIECES
from ...errors import EAEError
from ...events.ontology import (
    GivenOntology,
    GivenType,
    read_ontology,
    read_types_to_find,
    to_plain_words,
)
from ...events.spans import find_covering_span
from ...events.spelling import to_plain_spelling
from ...events.stored import Mention, make_mention
from ...events.triggers import get_gold_triggers
from ..base import check_same_texts, load_source
from .component import TriggerDetector
from .factory import FACTORY_NAME, DetectorSettings
from .nn.comparison import find_candidates, read_words
from .nn.type_reader import TypeReader
from .nn.type_table import FUNCTION_WORDS, TypeTable, TypeText

# Pairs of a token and a type, which bounds memory.
PAIRS_PER_PASS = 30_000
MOST_LEARNT_EXAMPLES = 50
# States are made this small for the corrections, which then learn at an encoder's usual rate.
STATE_SCALE = 0.25

# Among the corrections' attributes, the types that the detector had before `set_ontology`.
ORIGINAL_KEY = "original"

Entry = dict[str, Any]


class Reading(NamedTuple):
    """A reading is what the network makes of some candidate tokens of one Doc.

    ends: (tokens, types), where the trigger would end that starts at each token.
    states: (tokens, width), the input of the corrections.
    logits: (tokens, types), before the corrections.
    """

    starts: numpy.ndarray
    ends: numpy.ndarray
    states: Any
    logits: Any


class TypeReaderDetector(TriggerDetector):
    """This detector compares each word with the words that describe each type.

    Training changes only a linear correction for each type, so it forgets nothing.
    """

    # The table, after the lexicon and the entries that it was made from.
    _table_cache: tuple[object, Any] = (None, None)

    def __init__(
        self, vocab: Vocab, model: Model, name: str, settings: DetectorSettings, scorer: Any
    ) -> None:
        super().__init__(vocab, model, name, settings, scorer, labels=[], ontology={})

    @property
    def network(self) -> TypeReader:
        """The network is the torch module. It is an error to ask before there is one."""
        return get_shim(self.model.get_ref("tok2vec")).network or self._refuse_as_untrained()

    def add_label(self, label: str) -> int:
        """Return 0 for a known event type, and refuse a new one, which needs its ontology."""
        if label not in self.labels:
            raise EAEError(f"'{self.name}' cannot add {label!r} alone. Put it in the ontology.")
        return 0

    def set_ontology(self, ontology: GivenOntology) -> None:
        """Replace the event types, with no training.

        ontology: A dict or a YAML file. A known type keeps what was learnt of it, unless it gets
            another description or other triggers.
        """
        types, current = read_types_to_find(ontology), self._describe_types()
        corrections = self.model.get_ref("corrections")
        # For a later call, which may name a type that this one drops or changes.
        original = corrections.attrs.get(ORIGINAL_KEY) or current
        corrections.attrs[ORIGINAL_KEY] = original = original | {
            name: learnt
            for name, learnt in current.items()
            if name in original and learnt["entry"] == original[name]["entry"]
        }
        self._set_types(types, [original, current], {})

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        ontology: str | Path | None = None,
        start_from: str | Path | None = None,
    ) -> None:
        """Take a trained detector's network, and the data's event types with their triggers.

        labels: Event types besides those in the data, as `spacy init labels` writes them.
        ontology: A YAML file that describes the types, and may have more.
        start_from: A pipeline with such a detector, such as "spacy_eae".
        """
        source = self if start_from is None else load_source(start_from, FACTORY_NAME)
        if not isinstance(source, TypeReaderDetector) or not source.labels:
            raise EAEError(
                f"'{self.name}' has the model spacy_eae.TypeReader.v1, which starts from a trained "
                'one. Set start_from = "spacy_eae" where it is initialized.'
            )
        marked: dict[str, list[str]] = defaultdict(list)
        for example in get_examples():
            text = example.reference.text
            for trigger in get_gold_triggers(example.reference) or ():
                marked[trigger.label].append(text[trigger.start : trigger.end].lower())
        given = dict.fromkeys([*(labels or ()), *sorted(marked)], GivenType())
        given |= {} if ontology is None else read_ontology(ontology)
        if not given:
            raise EAEError(f"'{self.name}' found no event types, in the data or in an ontology.")
        shim = get_shim(self.model.get_ref("tok2vec"))
        shim.network = source.network
        shim.network.precision = shim.settings.precision
        self._set_types(given, [source._describe_types()], marked)
        self.model.get_ref("corrections").attrs.pop(ORIGINAL_KEY, None)

    def predict(self, docs: Iterable[Doc]) -> list[list[Mention]]:
        """Find each Doc's triggers, the best first, without changing it. They may overlap."""
        self._limit_threads_after_fork()
        docs = list(docs)
        found: list[list[tuple[float, int, int, int]]] = [[] for _ in docs]
        corrections, ops = self.model.get_ref("corrections"), self.model.ops
        for i, reading in self.read_candidates(docs):
            scores = ops.to_numpy(ops.sigmoid(reading.logits + corrections.predict(reading.states)))
            for row in numpy.flatnonzero(scores.max(axis=1) >= self.threshold):
                best = scores[row].argmax()
                found[i].append(
                    (scores[row, best], reading.starts[row], reading.ends[row, best], best)
                )
        return [list(self._keep_best(*pair)) for pair in zip(docs, found, strict=True)]

    def finish_update(self, sgd: Optimizer) -> None:
        """Step the optimizer on the corrections."""
        self.model.get_ref("corrections").finish_update(sgd)

    def _backpropagate(self, examples: list[Example], drop: float) -> float:
        known = [eg for eg in examples if get_gold_triggers(eg.reference) is not None]
        known = list(filter(check_same_texts, known))
        golds = list(map(self.find_gold_types, known))
        corrections, ops, loss = self.model.get_ref("corrections"), self.model.ops, 0.0
        for i, reading in self.read_candidates([example.predicted for example in known]):
            changes, backprop = corrections.begin_update(reading.states)
            logits = ops.to_numpy(reading.logits + changes)
            targets = numpy.zeros_like(logits)
            for row, start in enumerate(reading.starts):
                targets[row, golds[i].get(start, [])] = 1
            backprop(ops.sigmoid(reading.logits + changes) - ops.asarray2f(targets))
            loss += float((numpy.logaddexp(0, logits) - targets * logits).sum())
        return loss

    def find_gold_types(self, example: Example) -> dict[int, list[int]]:
        """Give the types of the triggers that start at each token."""
        types: dict[int, list[int]] = defaultdict(list)
        for trigger in get_gold_triggers(example.reference) or ():
            span = find_covering_span(example.predicted, *trigger.offsets)
            if trigger.label in self.labels:
                types[span.start].append(self.labels.index(trigger.label))
            else:
                self._warn_of_gold(
                    f"The trigger {span.text!r:.60} has the type '{trigger.label}', which "
                    f"'{self.name}' lacks, so it is not learnt from."
                )
        return types

    def read_candidates(self, docs: list[Doc]) -> Iterator[tuple[int, Reading]]:
        """Yield readings, each after the index of its Doc."""
        table, ops = self._get_table(), self.model.ops
        network: Any = get_shim(self.model.get_ref("tok2vec")).inference_network
        pieces = [network.tokenizer.read_text([token.text for token in doc]) for doc in docs]
        if not any(map(any, pieces)):
            return
        with torch.no_grad():
            encoded = network([[word[:MAX_WORD_PIECES] for word in words] for words in pieces])
        for i, states in enumerate(encoded.split(list(map(len, docs)))):
            words = {t.i: to_plain_spelling(t.text).lower() for t in docs[i]}
            # A line break inside "laid off" does not part the phrase, but a paragraph's end does.
            tokens = numpy.array([at for at in words if pieces[i][at]], dtype=int)
            text = read_words([words[at] for at in tokens], network.lexicon)
            candidates = find_candidates(text, table)
            for places in candidates.split(PAIRS_PER_PASS // table.size) if len(candidates) else ():
                rows = states[tokens[places.numpy()]]
                with torch.no_grad():
                    logits, lengths = network.read_types(text, places, rows, table)
                ends = tokens[(places[:, None] + lengths - 1).numpy()] + 1
                arrays = (
                    ops.asarray2f(part.cpu().numpy()) for part in (STATE_SCALE * rows, logits)
                )
                yield i, Reading(tokens[places.numpy()], ends, *arrays)

    def _keep_best(self, doc: Doc, found: list[tuple[float, int, int, int]]) -> Iterator[Mention]:
        """Yield triggers, the best first. Of neighbours of one type, only the better stays."""
        labels = self.labels
        taken: set[tuple[int, int]] = set()
        for score, start, end, best in sorted(found, reverse=True):
            if not {(start - 1, best), (end, best)} & taken:
                taken |= {(start, best), (end - 1, best)}
                yield make_mention(doc[start:end], labels[best], score, predicted=True)

    def _get_table(self) -> TypeTable:
        key = (self.network.lexicon, self.network.device, list(self.cfg["ontology"].items()))
        if self._table_cache[0] != key:
            texts = [word_type(name, self.cfg["ontology"][name]) for name in self.labels]
            self._table_cache = key, TypeTable(texts, self.network.lexicon)
        return self._table_cache[1]

    def _describe_types(self) -> dict[str, dict[str, Any]]:
        """Give each type's entry, and the weights and the bias of its correction."""
        corrections, ops = self.model.get_ref("corrections"), self.model.ops
        if not self.labels:
            return {}
        weights, biases = (ops.to_numpy(corrections.get_param(name)) for name in ("W", "b"))
        return {
            name: {"entry": self.cfg["ontology"][name], "W": row.copy(), "b": float(bias)}
            for name, row, bias in zip(self.labels, weights, biases, strict=True)
        }

    def _set_types(
        self,
        given: Mapping[str, GivenType],
        sources: Sequence[Mapping[str, dict[str, Any]]],
        marked: Mapping[str, list[str]],
    ) -> None:
        """Set the types.

        sources: Described types. The first that agrees with a given one passes on what it learnt.
        marked: More examples of each type.
        """
        ops = self.model.ops
        weights = ops.alloc2f(len(given), 2 * self.network.transformer.config.width)
        biases, entries = ops.alloc1f(len(given)), {}
        for row, (name, entry) in enumerate(given.items()):
            own = entry.model_dump(include={"description", "triggers"}, exclude_none=True)
            named = (source[name] for source in sources if name in source)
            if known := next((k for k in named if own.items() <= k["entry"].items()), None):
                own = dict(known["entry"])
                weights[row], biases[row] = ops.asarray1f(known["W"]), known["b"]
            elif entry.template or entry.roles:
                own["roles"] = " ".join([entry.template or "", *(entry.roles or ())])
            if examples := _choose_examples(marked.get(name, [])):
                own["marked"] = examples
            entries[name] = own
            self.vocab.strings.add(name)
        self.cfg["labels"], self.cfg["ontology"] = list(entries), entries
        corrections = self.model.get_ref("corrections")
        # thinc resizes only a layer that has no weights.
        for name in corrections.param_names:
            corrections.set_param(name, None)
        for dimension, size in zip(("nO", "nI"), weights.shape, strict=True):
            corrections.set_dim(dimension, size, force=True)
        for name, value in (("W", weights), ("b", biases)):
            corrections.set_param(name, value)
            corrections.set_grad(name, ops.alloc(value.shape))


def _choose_examples(triggers: list[str]) -> list[str]:
    """Choose the triggers that recur. One such as "after" or "use" would fire in any text."""
    frequent = Counter(triggers).most_common(MOST_LEARNT_EXAMPLES)
    return [word for word, count in frequent if count > 1 and word not in FUNCTION_WORDS]


def word_type(name: str, entry: Entry) -> TypeText:
    """Give the words of a type. Of a name such as "Disaster.Flood", the last part counts most."""
    parts = [part for part in name.split(".") if part.lower() not in ("unspecified", "n/a")]
    *families, own = map(to_plain_words, parts or [name])
    wording = [*families, entry.get("description", ""), to_plain_words(entry.get("roles", ""))]
    examples = [*entry.get("triggers", ()), *entry.get("marked", ())]
    return TypeText(
        to_plain_spelling(own),
        list(dict.fromkeys(to_plain_spelling(example).lower() for example in examples)),
        to_plain_spelling(" ".join(wording)).lower().strip(" _"),
    )
