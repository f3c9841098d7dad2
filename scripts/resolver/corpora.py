"""The corpora that the resolver learns from and is scored on, read into one form."""

import gzip
import json
import random
import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import spacy
from spacy.tokens import Doc

from scripts.recipe.sources import read_lines, read_news, restore_marks
from spacy_eae.events.spans import find_covering_span

Range = tuple[int, int]
ENGLISH = spacy.blank("en")
MEANTIME_TOPICS = {"dev": ("corpus_stock",), "test": ("corpus_apple", "corpus_airbus")}
_NEEDLESS_SPACE = re.compile(
    r" (?=[.,] |['’] (?:s|t|re|ve|ll|d|m) )|(?<= ['’]) (?=(?:s|t|re|ve|ll|d|m) )"
    r"|(?<=\b[A-Z] \.) (?=[A-Z] \.)"
)


@dataclass
class Passage:
    """A passage is a Doc with the labels that its corpus has. All ranges are of tokens.

    facts: For each trigger, what people said of it: a factuality, "unreal" for negated or
        possible, "past" or "future"; or None.
    times: The time expressions, if the corpus marks them all.
    links: For a trigger, its time expression, or None if it has none in the text.
    dates: For a trigger, the date that the text gives it.
    entities, happenings: Clusters of mentions.
    anaphors: The only mentions whose whole cluster is known, if not all are.
    """

    corpus: str
    doc: Doc
    date: str | None = None
    facts: dict[Range, str | None] = field(default_factory=dict)
    times: list[Range] | None = None
    links: dict[Range, Range | None] = field(default_factory=dict)
    dates: dict[Range, str] = field(default_factory=dict)
    entities: list[list[Range]] = field(default_factory=list)
    anaphors: list[Range] | None = None
    happenings: list[list[Range]] = field(default_factory=list)


def join_sentences(sentences: Sequence[list[str]]) -> Doc:
    """Make a Doc of tokenized sentences."""
    words = restore_marks([word for sentence in sentences for word in sentence])
    starts: list = [i == 0 for sentence in sentences for i in range(len(sentence))]
    return Doc(ENGLISH.vocab, words, sent_starts=starts)


def read_archive(path: Path) -> dict[str, str]:
    """Give the text of each file in a .tar.gz, by its name."""
    with tarfile.open(path) as archive:
        files = {member.name: archive.extractfile(member) for member in archive}
        return {name: file.read().decode() for name, file in sorted(files.items()) if file}


def read_uds(data: Path, split: str) -> Iterator[Passage]:
    """Yield sentences with the predicates on which the raters leaned clearly to one side."""
    for line in read_lines(data / f"uds/{split}.jsonl.gz"):
        facts: dict[Range, str | None] = {
            (target["span1"][0], target["span1"][1]): "actual" if target["label"] > 0 else "unreal"
            for target in line["targets"]
            if abs(target["label"]) >= 1.5
        }
        if facts and len(words := line["text"].split()) >= 6:
            yield Passage("uds", join_sentences([words]), facts=facts)


def read_qanom(data: Path) -> Iterator[Passage]:
    """Yield Wikinews sentences with their event nouns, judged by the tense of the questions."""
    kinds = {"past": "past", "will": "future", "might": "unreal", "would": "unreal"}
    for line in read_lines(data / "qasrl/nouns.jsonl.gz"):
        facts: dict[Range, str | None] = {}
        for entry in line["verbEntries"].values():
            tenses = {kinds.get(question["tense"]) for question in entry["questionLabels"].values()}
            if tenses:
                at = entry["verbIndex"]
                facts[at, at + 1] = tenses.pop() if len(tenses) == 1 else None
        if facts and "wikinews" in line["sentenceId"]:
            yield Passage("qanom", join_sentences([line["sentenceTokens"]]), facts=facts)


def read_tdg(data: Path, split: str) -> Iterator[Passage]:
    """Yield articles whose events are linked to a time expression, or to the article's date."""
    text = gzip.decompress((data / f"tdg/{split}.txt.gz").read_bytes()).decode()
    for article in re.split(r"^filename:.*\n", text, flags=re.MULTILINE)[1:]:
        body, edges = article.split("EDGE_LIST\n")
        sentences = [line.split() for line in body.strip("\n").split("\n")]
        starts = [0, *accumulate(map(len, sentences))]

        def locate(node: str, starts: list[int] = starts) -> Range:
            sentence, first, last = map(int, node.split("_"))
            return starts[sentence] + first, starts[sentence] + last + 1

        rows = [line.split("\t") for line in edges.strip().split("\n")]
        times = {child: locate(child) for child, kind, *_ in rows if kind == "Timex"}
        passage = Passage("tdg", join_sentences(sentences), times=list(times.values()))
        for child, kind, parent, relation in rows:
            if kind == "Event" and parent in times:
                # The first line of each article is its date.
                to_date = parent.startswith("0_")
                tense = {"before": "past", "after": "future"}.get(relation) if to_date else None
                passage.facts[locate(child)] = tense
                passage.links[locate(child)] = None if to_date else times[parent]
        yield passage


def read_gum(data: Path, split: str) -> Iterator[Passage]:
    """Yield documents with the clusters of their mentions' head words."""
    files = read_archive(data / "gum/gum.tar.gz")
    for name, text in files.items():
        xml = files.get(name.replace("dep/", "xml/").replace(".conllu", ".xml"), "")
        if not name.endswith(".conllu") or f'partition="{split}"' not in xml:
            continue
        sentences, clusters, done = [], defaultdict(list), 0
        for block in text.strip().split("\n\n"):
            rows = [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]
            for cluster, head in _find_gum_heads(rows):
                clusters[cluster].append((done + head, done + head + 1))
            sentences.append([row[1] for row in rows])
            done += len(rows)
        yield Passage("gum", join_sentences(sentences), entities=list(clusters.values()))


def _find_gum_heads(rows: list[list[str]]) -> Iterator[tuple[str, int]]:
    opened = defaultdict(list)
    for i, row in enumerate(rows):
        marks = re.search(r"Entity=([^|]*)", row[9])
        for opens, cluster, closes in re.findall(
            r"(\(?)(\d+)[^()]*(\)?)", marks[1] if marks else ""
        ):
            if opens:
                opened[cluster].append(i)
            if closes and opened[cluster]:
                inside = range(opened[cluster].pop(), i + 1)
                yield cluster, next(at for at in inside if int(rows[at][6]) - 1 not in inside)


def read_gap(data: Path, split: str) -> Iterator[Passage]:
    """Yield passages with one pronoun, and the mentions of the name that it stands for."""
    lines = gzip.decompress((data / f"gap/gap-{split}.tsv.gz").read_bytes()).decode().splitlines()
    for _, text, pronoun, at, *names, _ in (line.split("\t") for line in lines[1:]):
        doc = ENGLISH(text)
        anaphor = _cover(doc, int(at), int(at) + len(pronoun))
        for name, _, is_right in (names[:3], names[3:]):
            if is_right == "TRUE":
                same = [(t.i, t.i + 1) for t in doc if t.text in name.split()]
                yield Passage("gap", doc, entities=[[anaphor, *same]], anaphors=[anaphor])


class ClusteredEvent(NamedTuple):
    """This event has, for each argument, a role and all its mentions: first the labelled one."""

    type: str
    trigger: tuple[int, int]
    arguments: list[tuple[str, list[tuple[int, int]]]]


def read_wikievents_articles(data: Path, split: str) -> Iterator[tuple[Doc, list[ClusteredEvent]]]:
    """Yield articles with their events, whose arguments are clusters."""
    path = data / f"wikievents/clusters/{split}.json.gz"
    for article in json.loads(gzip.decompress(path.read_bytes())).values():
        # The text has a space around every mark, which would end a sentence at "U . S .".
        text = article["doctext"]
        dropped = {gap.start() for gap in _NEEDLESS_SPACE.finditer(text)}
        moved = [0, *accumulate(i not in dropped for i in range(len(text)))]
        doc = ENGLISH("".join(c for i, c in enumerate(text) if i not in dropped))
        events = []
        for template in article["templates"]:
            name, (((trigger, start),),) = template.pop("incident_type"), template["Human_Trig"]
            arguments = [
                (role, [_cover(doc, moved[at], moved[at + len(word)]) for word, at in cluster])
                for role, fillers in template.items()
                if not role.endswith("_Trig")
                for cluster in fillers
                if all(text.startswith(word, at) for word, at in cluster)
            ]
            tokens = _cover(doc, moved[start], moved[start + len(trigger)])
            events.append(ClusteredEvent(name, tokens, arguments))
        yield doc, events


def read_wikievents_clusters(data: Path, split: str) -> Iterator[Passage]:
    """Yield articles with the clusters of their arguments."""
    for doc, events in read_wikievents_articles(data, split):
        clusters = {tuple(sorted(set(c))) for event in events for _, c in event.arguments}
        entities = [list(cluster) for cluster in sorted(clusters)]
        yield Passage("wikievents", doc, entities=entities, anaphors=sum(entities, []))


def read_ecb(data: Path, split: str) -> Iterator[Passage]:
    """Yield the labelled sentences of each text, with the clusters of its events."""
    files = {Path(n).name: t for n, t in read_archive(data / "ecbplus/ecbplus.tar.gz").items()}
    mentions = defaultdict(list)
    for mention in json.loads(files[f"ECB_{split.title()}_Event_gold_mentions.json"]):
        mentions[mention["doc_id"]].append(mention)
    rows = [line.split("\t") for line in files[f"ECB_{split.title()}_corpus.txt"].split("\n")]
    for name, group in groupby((row for row in rows if len(row) > 3), lambda row: row[0]):
        tokens = [row for row in group if row[3].strip()]
        places = {(int(row[1]), int(row[2])): i for i, row in enumerate(tokens)}
        sentences = [[row[3] for row in same] for _, same in groupby(tokens, lambda row: row[1])]
        clusters = defaultdict(list)
        for mention in mentions[name]:
            found = [places[mention["sent_id"], number] for number in mention["tokens_number"]]
            end = found[-1 if mention["is_continuous"] else 0] + 1
            clusters[mention["coref_chain"]].append((found[0], end))
        happenings = list(clusters.values())
        facts = dict.fromkeys(sum(happenings, []))
        yield Passage("ecb", join_sentences(sentences), facts=facts, happenings=happenings)


def read_meantime(data: Path, split: str) -> Iterator[Passage]:
    """Yield articles with each event's factuality, and its date if the text gives one."""
    for name, xml in read_archive(data / "meantime/articles.tar.gz").items():
        if Path(name).parent.name in MEANTIME_TOPICS[split]:
            yield _read_meantime_article(ElementTree.fromstring(xml))


def _read_meantime_article(root: ElementTree.Element) -> Passage:
    tokens = list(root.iter("token"))
    places = {token.get("t_id"): i for i, token in enumerate(tokens)}
    sentences = groupby(tokens, lambda token: token.get("sentence"))
    passage = Passage("meantime", join_sentences([[t.text or "" for t in s] for _, s in sentences]))
    events, values = {}, {}
    for mark in root.iterfind("Markables/*"):
        found = sorted(places[anchor.get("t_id")] for anchor in mark.iter("token_anchor"))
        value = re.fullmatch(r"(\d{4}(?:-\d\d){0,2})(?:T.*)?", mark.get("value", ""))
        if mark.get("functionInDocument") == "CREATION_TIME":
            passage.date = value[1] if value else None
        elif mark.tag == "TIMEX3" and found and value:
            values[mark.get("m_id")] = value[1]
        elif mark.tag == "EVENT_MENTION" and found:
            end = found[-1] if found[-1] - found[0] < len(found) else found[0]
            events[mark.get("m_id")] = trigger = found[0], end + 1
            passage.facts[trigger] = passage.facts.get(trigger) or _read_status(mark.attrib)
    for link in root.iter("TLINK"):
        ends = [end.get("m_id") for end in link]
        event, time = (ends[::-1] if link.get("reltype") == "INCLUDES" else ends) + [None] * (
            2 - len(ends)
        )
        within = link.get("reltype") in ("INCLUDES", "IS_INCLUDED", "SIMULTANEOUS")
        if within and event in events and time in values:
            earlier = passage.dates.get(events[event], "")
            passage.dates[events[event]] = max(earlier, values[time], key=len)
    return passage


def _read_status(mark: dict[str, str]) -> str | None:
    if not mark.get("polarity"):
        return None
    if mark["polarity"] == "NEG":
        return "negated"
    plain = {"certainty": "CERTAIN", "time": "NON_FUTURE", "special_cases": "NONE"}
    return "actual" if all(mark.get(k) in (v, "", None) for k, v in plain.items()) else "possible"


def read_invented(path: Path) -> Iterator[Passage]:
    """Yield our own sentences. A trigger is marked there as `word/a`, `/n`, `/p` or `/f`."""
    kinds = {"a": "actual", "n": "negated", "p": "possible", "f": "future"}
    for line in path.read_text(encoding="utf-8").splitlines():
        doc, facts = ENGLISH(re.sub(r"/[anpf]\b", "", line)), {}
        for done, mark in enumerate(re.finditer(r"/([anpf])\b", line)):
            end = mark.start() - 2 * done
            facts[_cover(doc, end - 1, end)] = kinds[mark[1]]
        yield Passage("invented", doc, facts=dict(facts))


def read_news_sample(data: Path, count: int) -> Iterator[Passage]:
    """Yield news items, which have no labels."""
    for text in random.Random(0).sample(read_news(data), count):
        yield Passage("news", ENGLISH(text))


def drop_shared(passages: Sequence[Passage], held_out: Sequence[Passage]) -> list[Passage]:
    """Leave out what shares twelve words in a row with a held-out text: Wikinews is in several."""

    def list_runs(passage: Passage) -> Iterator[tuple[str, ...]]:
        words = [token.lower_ for token in passage.doc if token.is_alpha]
        return (tuple(words[i : i + 12]) for i in range(len(words) - 11))

    runs = {run for passage in held_out for run in list_runs(passage)}
    kept = [passage for passage in passages if runs.isdisjoint(list_runs(passage))]
    print("Shared:", Counter(p.corpus for p in passages) - Counter(p.corpus for p in kept))
    return kept


def _cover(doc: Doc, start: int, end: int) -> Range:
    span = find_covering_span(doc, start, end)
    return span.start, span.end
