"""Sentences with typed triggers, and what is known of each type, for the detector to learn from."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

from nltk.corpus import wordnet

from spacy_eae.components.triggers.nn.lexicon import Lexicon
from spacy_eae.components.triggers.nn.type_table import FUNCTION_WORDS, TypeText
from spacy_eae.events.ontology import to_plain_words

from . import sources
from .sources import HELD_OUT_TYPES, Predicate

FRAMENET_SENTENCES = 30000
# The words kept on each side of the one marked word of a FrameNet sentence.
REACH = 9
# How many example words users give, and how often.
_EXAMPLE_COUNTS = {0: 8, 1: 10, 2: 12, 3: 35, 5: 20, 10: 15}


class Sentence(NamedTuple):
    """A sentence has the types of some of its words, by their places."""

    words: list[str]
    types: dict[int, str]


@dataclass
class KnownType:
    """This is all that a corpus tells of a type. arguments: Counts the words that fill roles."""

    name: str = ""
    definition: str = ""
    triggers: Counter[str] = field(default_factory=Counter)
    arguments: Counter[str] = field(default_factory=Counter)

    def word_at_random(self, rng: Random, example: str | None = None) -> TypeText:
        """Word the type as a user might. example: A word that must be among the examples."""
        count = rng.choices(list(_EXAMPLE_COUNTS), list(_EXAMPLE_COUNTS.values()))[0]
        examples = _draw_words(self.triggers, count, rng)
        if example is not None and example not in examples:
            examples = [example, *examples[1:]]
        wording = [self.definition] if rng.random() < 0.55 else []
        # Users name typical participants, as in "A maker withdraws a faulty product".
        wording += _draw_words(self.arguments, rng.choice([0, 3, 6] if wording else [0, 0, 4]), rng)
        return TypeText(to_plain_words(self.name), examples, " ".join(wording).lower())


class Corpus(NamedTuple):
    """A corpus has sentences, and the types of their triggers by name."""

    sentences: list[Sentence]
    types: dict[str, KnownType]


def name_maven_split(sentence_id: str) -> str:
    """Give a sentence of MAVEN its split: 60% train, and 20% each of dev and test."""
    return ["train", "train", "train", "dev", "test"][zlib.crc32(sentence_id.encode()) % 5]


def read_maven(data: Path, split: str) -> Iterator[Sentence]:
    """Yield the sentences in which every trigger is marked. A trigger is its first word."""
    for line in sources.read_lines(data / "maven/complete.jsonl.gz"):
        if name_maven_split(line["id"]) == split:
            types = {m["offset"][0]: e["type"] for e in line["events"] for m in e["mention"]}
            yield Sentence(sources.restore_marks(line["content"][0]["tokens"]), types)


def read_corpora(data: Path, lexicon: Lexicon) -> dict[str, Corpus]:
    """Read all that the detector learns from. Held-out types label no word, and have no entry."""
    frames, rolesets = sources.read_frames(data), sources.read_rolesets(data)
    exemplars = list(sources.read_framenet(data))
    framenet = Corpus(_draw_exemplars(exemplars), _gather_types(exemplars))
    for name, known in framenet.types.items():
        known.name, known.definition = name, frames[name]["definition"].split(". ")[0][:200]
    predicates = list(sources.read_propbank(data))
    by_sentence: dict[int, Sentence] = {}
    for found in predicates:
        sentence = by_sentence.setdefault(id(found.words), Sentence(found.words, {}))
        sentence.types[found.start] = found.type
    propbank = Corpus(
        [s for s in by_sentence.values() if len(s.words) < 30], _gather_types(predicates)
    )
    for name, known in propbank.types.items():
        known.name = " ".join(re.findall(r"[a-z]+", rolesets[name]["name"].lower())[:3])
        known.definition = " ".join([rolesets[name]["name"], *rolesets[name]["roles"].values()])
    maven = _gather_maven(read_maven(data, "train"), framenet.types, lexicon)
    return {
        "maven": maven,
        "framenet": framenet,
        "propbank": propbank,
        "wordnet": _read_wordnet(lexicon),
    }


def count_trigger_lemmas(
    sentences: Iterable[Sentence], lexicon: Lexicon
) -> dict[str, Counter[str]]:
    """Count the lemmas of each type's triggers."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for words, types in sentences:
        for at, name in types.items():
            lemmas = lexicon.find_lemmas(words[at].lower())
            counts[name][lemmas[-1] if lemmas[-1] in lexicon.rows else lemmas[0]] += 1
    return counts


def _gather_maven(
    sentences: Iterable[Sentence], frames: Mapping[str, KnownType], lexicon: Lexicon
) -> Corpus:
    seen = [
        Sentence(words, {at: name for at, name in types.items() if name not in HELD_OUT_TYPES})
        for words, types in sentences
    ]
    known = {}
    for name, triggers in count_trigger_lemmas(seen, lexicon).items():
        frame = frames.get(name, KnownType())
        known[name] = KnownType(name, frame.definition, triggers, frame.arguments)
    return Corpus(seen, known)


def _gather_types(predicates: Iterable[Predicate]) -> dict[str, KnownType]:
    types: dict[str, KnownType] = defaultdict(KnownType)
    for found in predicates:
        known = types[found.type]
        known.triggers[re.sub(r" ?[(\[].*", "", found.lemma).lower()] += 1
        heads = (
            found.words[filler.end - 1] for filler in found.fillers if filler.start != found.start
        )
        known.arguments.update(w for w in heads if w.islower() and w not in FUNCTION_WORDS)
    return dict(types)


def _draw_exemplars(exemplars: list[Predicate]) -> list[Sentence]:
    """Draw evenly over lexical units. Words of several frames and frames with verbs go first."""
    rng, sizes = Random(0), Counter((found.type, found.lemma) for found in exemplars)
    frames = Counter(lemma for _, lemma in sizes)
    with_verbs = {found.type for found in exemplars if found.is_verb}

    def wait(found: Predicate) -> float:
        weight = min(frames[found.lemma], 3) * (1 + 3 * (found.type in with_verbs))
        return rng.expovariate(weight / sizes[found.type, found.lemma] ** 0.7)

    return [
        Sentence(p.words[max(0, p.start - REACH) : p.end + REACH], {min(p.start, REACH): p.type})
        for p in sorted(exemplars, key=wait)[:FRAMENET_SENTENCES]
    ]


def _read_wordnet(lexicon: Lexicon) -> Corpus:
    """Read the phrases that show the senses of verbs, and of nouns that are acts or events."""
    corpus = Corpus([], {})
    for sense in [*wordnet.all_synsets("v"), *wordnet.all_synsets("n")]:
        if sense.pos() == "n" and sense.lexname() not in ("noun.act", "noun.event"):
            continue
        names = [name.lower().replace("_", " ") for name in sense.lemma_names()]
        hypernyms = sorted(sense.hypernyms())  # NLTK's order changes with each process.
        above = [name.replace("_", " ") for s in hypernyms for name in s.lemma_names()[:2]]
        for example in sense.examples()[:3]:
            words = re.findall(r"\w+|[^\w\s]", example)
            places = [
                i for i, w in enumerate(words) if {*lexicon.find_lemmas(w.lower())} & {*names}
            ]
            if places:
                corpus.sentences.append(Sentence(words, {places[0]: sense.name()}))
                triggers = Counter([*names, *names, *above])
                corpus.types[sense.name()] = KnownType(names[0], sense.definition(), triggers)
    return corpus


def _draw_words(counts: Counter[str], count: int, rng: Random) -> list[str]:
    """Draw distinct words. Users think of the frequent ones first."""
    frequent = counts.most_common(40) if count else []
    return [
        w for w, _ in sorted(frequent, key=lambda pair: rng.expovariate(pair[1] ** 1.3))[:count]
    ]
