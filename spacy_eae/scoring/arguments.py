"""Arg-I, Arg-C, head and coreference match and the RAMS metric, as the papers count them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from heapq import heappop, heappush
from math import inf
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..events.spans import find_covering_span, number_sentences
from ..events.stored import Mention, StoredEvent, get_candidate_stats, get_stored_events
from .mentions import count_matches, find_head, find_tokens, number_clusters

Arguments = Sequence[Mention]
Paired = StoredEvent | None


@dataclass
class Tally:
    """A tally counts gold, predicted and correct items."""

    gold: int = 0
    predicted: int = 0
    correct: int = 0

    def add(self, gold: Sequence[Hashable], predicted: Iterable[Hashable]) -> None:
        """Count a prediction once, and a gold item, earned or not, each time it occurs."""
        distinct = set(predicted)
        self.gold += len(gold)
        self.predicted += len(distinct)
        self.correct += sum(item in distinct for item in gold)

    def add_multisets(self, gold: Counter, predicted: Counter) -> None:
        """Count every repeat, which only a repeat on the other side can earn."""
        self.gold += gold.total()
        self.predicted += predicted.total()
        self.correct += (gold & predicted).total()

    def add_overlaps(self, gold: Iterable[Mention], predicted: Iterable[Mention]) -> None:
        """Count distinct mentions. One earns at most one, with its label and a character of it."""
        sides = [{mention.key for mention in side} for side in (gold, predicted)]
        self.gold += len(sides[0])
        self.predicted += len(sides[1])
        by_label = defaultdict(list)
        for side, keys in enumerate(sides):
            for start, end, label in keys:
                by_label[label].append((start, end, side))
        self.correct += sum(map(_count_overlapping_pairs, by_label.values()))

    def scores(self) -> dict[str, float]:
        """Give precision, recall and F1, with the counts."""
        # Repeated gold can earn more than was predicted, and coreferent predictions than the gold.
        p = min(1.0, self.correct / self.predicted) if self.predicted else 0.0
        r = min(1.0, self.correct / self.gold) if self.gold else 0.0
        f = 2 * p * r / (p + r) if p + r else 0.0
        return {"p": p, "r": r, "f": f, **vars(self)}


def _count_overlapping_pairs(ranges: Sequence[tuple[int, int, int]]) -> int:
    """Pair as many (start, end, side) ranges as can be: the first to end with the next to end."""
    waiting, pairs = sorted(ranges, reverse=True), 0
    begun: tuple[list[int], list[int]] = ([], [])
    while waiting or any(begun):
        end, side = min(((ends[0], i) for i, ends in enumerate(begun) if ends), default=(inf, 0))
        if waiting and waiting[-1][0] < end:
            _, end, side = waiting.pop()
            heappush(begun[side], end)
            continue
        heappop(begun[side])
        if begun[1 - side]:
            heappop(begun[1 - side])
            pairs += 1
    return pairs


@registry.scorers("spacy_eae.argument_scorer.v1")
def make_argument_scorer() -> Callable[..., dict[str, Any]]:
    """Make the extractors' default scorer."""
    return score_examples


def score_examples(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Score Examples as `score_docs` does."""
    return score_docs((example.reference, example.predicted) for example in examples)


def score_docs(pairs: Iterable[tuple[Doc, Doc]]) -> dict[str, Any]:
    """Score (gold, predicted) Docs of the same text, skipping unannotated gold.

    All scores are None without gold, and head match is None unless all gold is parsed.
    Coreference match is None unless some gold has clusters.
    """
    tally = ArgumentTally()
    for gold, predicted in pairs:
        tally.add(gold, predicted)
    return tally.scores()


class ArgumentTally:
    """This tally has the counts behind the argument scores, and takes a pair of Docs at a time."""

    def __init__(self) -> None:
        totals = (
            "arg_i",
            "arg_c",
            "arg_c_overlap",
            "head_i",
            "head_c",
            "coref_i",
            "coref_c",
            "rams",
        )
        self.totals = {name: Tally() for name in totals}
        names = ("arg_c_per_role", "arg_c_per_type", "arg_c_per_distance", "rams_per_distance")
        self.tables: dict[str, dict[Any, Tally]] = {name: defaultdict(Tally) for name in names}
        self.candidates: Counter[str] = Counter()
        self.annotated, self.parsed, self.clustered = False, True, False

    def add(self, gold: Doc, predicted: Doc, parse: Doc | None = None) -> None:
        """Count a pair. parse: The gold's tokens with heads, for head match; by default its own."""
        if get_stored_events(gold) is None:
            return
        parse = gold if parse is None else parse
        self.annotated = True
        self.parsed = self.parsed and parse.has_annotation("DEP")
        clusters = number_clusters(gold)
        self.clustered = self.clustered or bool(clusters)
        for _, *pair in (pairs := list(pair_events(gold, predicted))):
            self._count_mentions("coref", pair, partial(find_tokens, gold), clusters)
            if self.parsed:
                self._count_mentions("head", pair, partial(find_head, parse), {})
        _count_doc(gold, pairs, self.totals, self.tables)
        _count_links(gold, predicted, self.totals["rams"], self.tables["rams_per_distance"])
        self.candidates.update(_count_candidates(gold, predicted))

    def _count_mentions(
        self, metric: str, pair: Sequence[Paired], locate: Callable, clusters: Mapping[Any, int]
    ) -> None:
        gold, predicted = ({(locate(a.offsets), a.label) for a in _arguments(e)} for e in pair)
        for kind, correct in zip("ic", count_matches(gold, predicted, clusters), strict=True):
            tally = self.totals[f"{metric}_{kind}"]
            tally.gold += len(gold)
            tally.predicted += len(predicted)
            tally.correct += correct

    def scores(self) -> dict[str, Any]:
        """Give the scores of all that was added, as `score_docs` does."""
        scores: dict[str, Any] = {}
        possible = {"head": self.parsed, "coref": self.clustered}
        for name, tally in self.totals.items():
            known = self.annotated and possible.get(name.partition("_")[0], True)
            scores |= {f"{name}_{k}": v if known else None for k, v in tally.scores().items()}
        for name, table in self.tables.items():
            rows = {str(key): table[key].scores() for key in sorted(table)}
            scores[name] = rows if self.annotated else None
        counts = self.candidates
        shares = {
            "candidate_recall": counts["found"] / max(counts["gold"], 1),
            "kept_share": counts["kept"] / max(counts["off_path"], 1),
        }
        return scores | (shares if counts["docs"] else dict.fromkeys(shares))


def _count_doc(
    doc: Doc,
    pairs: Iterable[tuple[Mention, Paired, Paired]],
    totals: dict[str, Tally],
    tables: dict[str, dict[Any, Tally]],
) -> None:
    sentences = number_sentences(doc)

    def sentence(mention: Mention) -> int:
        return int(sentences[find_covering_span(doc, *mention.offsets).start])

    for trigger, *pair in pairs:
        gold, predicted = map(_arguments, pair)
        totals["arg_i"].add(list({a.offsets for a in gold}), [a.offsets for a in predicted])
        totals["arg_c"].add([a.key for a in gold], [a.key for a in predicted])
        totals["arg_c_overlap"].add_overlaps(gold, predicted)
        cells: dict[tuple[str, Any], tuple[list, list]] = defaultdict(lambda: ([], []))
        for side, arguments in enumerate((gold, predicted)):
            for argument in arguments:
                cells["role", argument.label][side].append(argument.key)
                cells["type", trigger.label][side].append(argument.key)
                cells["distance", sentence(argument) - sentence(trigger)][side].append(argument.key)
        for (table, key), sides in cells.items():
            tables[f"arg_c_per_{table}"][key].add(*sides)


def _count_links(doc: Doc, predicted_doc: Doc, total: Tally, table: dict[Any, Tally]) -> None:
    """Count by the official RAMS metric: multisets of trigger, span and role, whatever the type."""
    sentences = number_sentences(doc)
    links: dict[int, tuple[Counter, Counter]] = defaultdict(lambda: (Counter(), Counter()))
    for side, source in enumerate((doc, predicted_doc)):
        for event in get_stored_events(source) or ():
            centre = find_covering_span(doc, *event.trigger.offsets)
            for argument in event.arguments:
                first = find_covering_span(doc, *argument.offsets).start
                distance = int(sentences[first] - sentences[centre.start])
                links[distance][side][centre.start, centre.end, *argument.key] += 1
    for distance, sides in links.items():
        total.add_multisets(*sides)
        table[distance].add_multisets(*sides)


def _count_candidates(doc: Doc, predicted_doc: Doc) -> dict[str, int]:
    """Count gold spans as Arg-I does, so that candidate recall is the ceiling of its recall."""
    events = get_stored_events(doc) or ()
    gold = [(e.trigger, span) for e in events for span in {a.offsets for a in e.arguments}]
    stats = get_candidate_stats(predicted_doc)
    if stats is None:
        return {"gold": len(gold)}

    def tokens(start: int, end: int) -> tuple[int, int]:
        span = find_covering_span(doc, start, end)
        return span.start, span.end

    offered = {tokens(*row["trigger"]): set(map(tuple, row["spans"])) for row in stats.candidates}
    found = sum(span in offered.get(tokens(*trigger.offsets), ()) for trigger, span in gold)
    pruning = {"off_path": stats.off_path, "kept": stats.kept}
    return {"docs": 1, "gold": len(gold), "found": found, **pruning}


def snap_to_tokens(gold: Doc, trigger: Mention) -> Mention:
    """Widen a trigger to whole tokens, which is how a component gets it."""
    span = find_covering_span(gold, *trigger.offsets)
    return Mention(span.start_char, span.end_char, trigger.label)


def pair_events(gold: Doc, predicted: Doc) -> Iterator[tuple[Mention, Paired, Paired]]:
    """Yield each trigger with its gold and its predicted event; an unpaired event faces None.

    Events that share a trigger and a type are paired for the best Arg-C, then Arg-I.
    """
    # Here, since every extractor loads its scorer, and importing scipy would delay that.
    from scipy.optimize import linear_sum_assignment

    groups: dict[Mention, tuple[list[Paired], list[Paired]]] = defaultdict(lambda: ([], []))
    for side, doc in enumerate((gold, predicted)):
        for event in get_stored_events(doc) or ():
            groups[snap_to_tokens(gold, event.trigger)][side].append(event)
    for trigger, (golds, predictions) in groups.items():
        size = max(len(golds), len(predictions))
        golds += [None] * (size - len(golds))
        predictions += [None] * (size - len(predictions))
        gains = [[_agreement(_arguments(g), _arguments(p)) for p in predictions] for g in golds]
        for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
            yield trigger, golds[row], predictions[column]


def _arguments(event: Paired) -> Arguments:
    return () if event is None else event.arguments


def _agreement(gold: Arguments, predicted: Arguments) -> float:
    labelled = {argument.key for argument in predicted}
    found = {argument.offsets for argument in gold} & {argument.offsets for argument in predicted}
    return sum(argument.key in labelled for argument in gold) + len(found) * 1e-6
