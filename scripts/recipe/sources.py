"""The public corpora that the ready-made weights learn from, read into one form."""

import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

# MAVEN's types with 100 triggers or more that are like none of WikiEvents'.
_UNLIKE_WIKIEVENTS = """
Achieve Action Agree_or_refuse_to_act Aiming Arranging Assistance Becoming Being_in_operation
Besieging Causation Cause_change_of_position_on_a_scale Cause_change_of_strength
Cause_to_amalgamate Cause_to_be_included Cause_to_make_progress Change Change_event_time Choosing
Collaboration Coming_to_be Coming_to_believe Competition Connect Control Deciding Defending
Dispersal Expansion Hold Influence Judgment_communication Name_conferral Openness Participation
Placing Presence Preserving Process_end Process_start Publishing Receiving Recording Recovering
Removing Response Sign_agreement Supply Supporting Surrendering Using
"""
# No stage learns from these types of MAVEN, nor from FrameNet's frames of the same names.
HELD_OUT_TYPES = sorted(random.Random(0).sample(_UNLIKE_WIKIEVENTS.split(), 20))

_TREEBANK_MARKS = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")", "--": "-"}
_PROPBANK_ADJUNCTS = {
    "ARGM-TMP": "Time",
    "ARGM-LOC": "Place",
    "ARGM-CAU": "Cause",
    "ARGM-PRP": "Purpose",
    "ARGM-GOL": "Goal",
    "ARGM-EXT": "Amount",
}
_PROPBANK_AUXILIARIES = ("be.", "have.", "do.", "get.03", "go.02")
_QUESTION_WORDS = {
    "where": "Place",
    "when": "Time",
    "why": "Reason",
    "how much": "Amount",
    "how long": "Duration",
}


class Filler(NamedTuple):
    """A filler is the words `start` to `end` of a sentence, in a role."""

    start: int
    end: int
    role: str


class Predicate(NamedTuple):
    """A predicate is a trigger in a sentence, with its type and its arguments."""

    words: list[str]
    start: int
    end: int
    type: str
    lemma: str
    is_verb: bool
    fillers: list[Filler]


def read_lines(path: Path) -> Iterator[Any]:
    """Yield the values of a gzipped JSON Lines file. Where files were joined, a line has two."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for line in file:
            while line := line.strip():
                value, end = json.JSONDecoder().raw_decode(line)
                line = line[end:]
                yield value


def read_frames(data: Path) -> dict[str, Any]:
    """Read the definitions of FrameNet's frames that are not held out."""
    frames = json.loads(gzip.decompress((data / "framenet/frames.json.gz").read_bytes()))
    return {name: frame for name, frame in frames.items() if name not in HELD_OUT_TYPES}


def read_rolesets(data: Path) -> dict[str, Any]:
    """Read the definitions of PropBank's rolesets."""
    return json.loads(gzip.decompress((data / "propbank/rolesets.json.gz").read_bytes()))


def read_framenet(data: Path) -> Iterator[Predicate]:
    """Yield the exemplars of the frames that are not held out."""
    for line in read_lines(data / "framenet/exemplars.jsonl.gz"):
        matches = list(re.finditer(r"\S+", line["text"]))
        starts = {match.start(): i for i, match in enumerate(matches)}
        ends = {match.end(): i + 1 for i, match in enumerate(matches)}
        first, last = min(line["target"])
        if line["frame"] in HELD_OUT_TYPES or first not in starts or last not in ends:
            continue
        fillers = [
            Filler(starts[start], ends[end], role)
            for start, end, role in line["elements"]
            if start in starts and end in ends
        ]
        lemma, _, tag = line["lu"].rpartition(".")
        words = restore_marks([match[0] for match in matches])
        yield Predicate(words, starts[first], ends[last], line["frame"], lemma, tag == "v", fillers)


def read_propbank(data: Path) -> Iterator[Predicate]:
    """Yield the predicates but for auxiliaries, with each role named by its description."""
    rolesets = read_rolesets(data)
    for line in read_lines(data / "propbank/ewt.jsonl.gz"):
        words = restore_marks(line["tokens"])
        for found in line["predicates"]:
            if (name := found["roleset"]) not in rolesets or name.startswith(_PROPBANK_AUXILIARIES):
                continue
            described = rolesets[name]["roles"].items()
            names = {role: re.split(r"[,;:(/]| or ", text)[0].strip() for role, text in described}
            names = {role: text for role, text in names.items() if 0 < len(text.split()) < 4}
            names |= _PROPBANK_ADJUNCTS
            fillers = [
                Filler(argument["start"], argument["end"], names[argument["role"]])
                for argument in found["args"]
                if argument["role"] in names
            ]
            lemma, start = name.split(".")[0].replace("_", " "), found["start"]
            is_verb = words[start].lower() in _list_regular_forms(lemma)
            yield Predicate(words, start, found["end"], name, lemma, is_verb, fillers)


def read_qasrl(data: Path) -> Iterator[Predicate]:
    """Yield the verbs and nouns that have questions. A role is named by what its question asks."""
    for part in ("verbs", "nouns"):
        for line in read_lines(data / f"qasrl/{part}.jsonl.gz"):
            words = restore_marks(line["sentenceTokens"])
            for entry in line["verbEntries"].values():
                answers = map(_read_answer, entry["questionLabels"].values())
                by_span = {answer[:2]: answer for answer in answers if answer}
                fillers = list({answer.role: answer for answer in by_span.values()}.values())
                stem, start = entry["verbInflectedForms"]["stem"], entry["verbIndex"]
                yield Predicate(words, start, start + 1, stem, stem, part == "verbs", fillers)


def read_news(data: Path, held_out: bool = False) -> list[str]:
    """Read the texts of Wikipedia's current events. One in fifty is held out of every stage."""
    lines = enumerate(read_lines(data / "current_events/items.jsonl.gz"))
    return [line["text"] for number, line in lines if (number % 50 == 0) == held_out]


def _read_answer(question: Any) -> Filler | None:
    """Give the answer that most workers gave, if most found the question valid."""
    judgments, slots = question["answerJudgments"], question["questionSlots"]
    valid = [judgment for judgment in judgments if judgment["isValid"]]
    spans = Counter(tuple(span) for judgment in valid for span in judgment["spans"])
    if not spans or 2 * len(valid) <= len(judgments) or slots["wh"] == "how":
        return None
    if slots["wh"] in _QUESTION_WORDS:
        role = _QUESTION_WORDS[slots["wh"]]
    elif slots["subj"] == "_":
        role = "Target" if question["isPassive"] else "Agent"
    elif slots["prep"] == "_" or slots["obj2"] != "_":
        role = "Target"
    else:
        role = {"by": "Agent", "to": "Recipient", "from": "Source"}.get(slots["prep"], "Matter")
    start, end = spans.most_common(1)[0][0]
    return Filler(start, end, role)


def _list_regular_forms(verb: str) -> set[str]:
    return {verb, f"{verb}d", f"{verb}ed", f"{verb}{verb[-1]}ed", f"{verb[:-1]}ied"}


def restore_marks(words: list[str]) -> list[str]:
    """Spell the Penn Treebank's quotes and brackets as people do."""
    return [_TREEBANK_MARKS.get(word, word) for word in words]
