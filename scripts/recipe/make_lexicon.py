"""Make the detector's lexicon from WordNet, word counts and two sentence encoders."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from nltk.corpus import wordnet
from torch import Tensor
from torch.nn import functional as F
from transformers import AutoModel, AutoTokenizer

from spacy_eae.cli.common import run_script
from spacy_eae.components.triggers.nn.lexicon import Lexicon
from spacy_eae.encoder.precision import uses_bfloat16

from .sources import read_framenet, read_news

WORD_ENCODER = "sentence-transformers/all-mpnet-base-v2"
DEFINITION_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 112
SENSES_READ = 6
_EVENT_FILES = ("verb.", "noun.act", "noun.event", "noun.process", "noun.phenomenon")


def main(data: Path, output: Path) -> None:
    """data: The folder of the corpora. WordNet comes from `nltk.download("wordnet")`."""
    texts = [*read_news(data), *(" ".join(found.words) for found in read_framenet(data))]
    # Words in lower case only, which leaves out names.
    forms = Counter(word for text in texts for word in re.findall(r"\b[a-z]{2,}\b", text))
    counts: Counter[str] = Counter()
    for form, count in forms.items():
        bases = {lemma for tag in "nv" if (lemma := wordnet.morphy(form, tag))}
        if bases or count >= (3 if wordnet.synsets(form) else 5):
            counts.update(dict.fromkeys(bases or [form], count))
    verbs = sorted(lemma for lemma in wordnet.all_lemma_names("v") if lemma.isalpha())
    others = sorted({word for word, count in counts.items() if count >= 3} - set(verbs))
    lemmas = verbs + others
    lexicon = Lexicon(lemmas, len(verbs), {}, WIDTH)
    lexicon.irregular = _find_irregular_forms(lexicon, forms)
    senses = [_weigh_senses(lemma) for lemma in lemmas]
    used = _embed(WORD_ENCODER, lemmas)
    views = torch.stack([_reduce(used), _reduce(_embed_definitions(lemmas, senses))], dim=1)
    lexicon.vectors = (127 * views / views.abs().amax(2, keepdim=True)).round().to(torch.int8)
    most = math.log1p(max(counts.values()))
    lexicon.traits = torch.tensor(
        [
            [
                1 - math.log1p(counts[lemma]) / most,
                min(1, math.log1p(len(wordnet.synsets(lemma))) / 4),
                _measure_event_share(lemma),
            ]
            for lemma in lemmas
        ]
    )
    described = {"lexicon": json.dumps(lexicon.describe())}
    safetensors.torch.save_file(lexicon.state_dict(), output, described)


def read_lexicon(path: Path) -> Lexicon:
    """Read what `main` wrote."""
    with safetensors.safe_open(path, "pt") as file:
        lexicon = Lexicon(**json.loads(file.metadata()["lexicon"]))
    lexicon.load_state_dict(safetensors.torch.load_file(path))
    return lexicon


def _find_irregular_forms(lexicon: Lexicon, forms: Counter[str]) -> dict[str, str]:
    irregular = {}
    for tag in "nv":
        for line in wordnet.open({"n": "noun.exc", "v": "verb.exc"}[tag]):
            form, lemma, *_ = line.split()
            if forms[form] and lemma in lexicon.rows and lemma not in lexicon.find_lemmas(form):
                irregular[form] = lemma
    return irregular


def _count_senses(lemma: str) -> dict[Any, float]:
    """Estimate how often each sense is meant, by WordNet's counts and its order."""
    counts = {}
    for tag in "vnar":
        for rank, sense in enumerate(wordnet.lemmas(lemma, tag), 1):
            counts[sense] = sense.count() + 1 / rank
    return counts


def _is_event(sense: Any) -> bool:
    return sense.synset().lexname().startswith(_EVENT_FILES)


def _measure_event_share(lemma: str) -> float:
    counts = _count_senses(lemma)
    events = sum(count for sense, count in counts.items() if _is_event(sense))
    return events / sum(counts.values()) if counts else 0.5


def _weigh_senses(lemma: str) -> Counter[Any]:
    """Weigh the synsets of a lemma's main senses, events most, and those next to them."""
    own = {s: count**0.5 * (1 + 2 * _is_event(s)) for s, count in _count_senses(lemma).items()}
    weights: Counter[Any] = Counter()
    for sense in sorted(own, key=lambda sense: -own[sense])[:SENSES_READ]:
        weights[sense.synset()] += own[sense]
        derived = [other.synset() for other in sense.derivationally_related_forms()]
        derived = [synset for synset in derived if _is_event(synset.lemmas()[0])]
        above = sorted(sense.synset().hypernyms()) if _is_event(sense) else []
        for share, synsets in [(0.7, derived), (0.4, above)]:
            for synset in synsets:
                weights[synset] += share * own[sense] / len(synsets)
    return weights


def _embed_definitions(lemmas: Sequence[str], senses: Sequence[Counter[Any]]) -> Tensor:
    """Give each lemma the weighted mean of its definitions. One that has none defines itself."""
    by_text = [
        {_word_definition(synset): weight for synset, weight in weights.items()} or {lemma: 1}
        for lemma, weights in zip(lemmas, senses, strict=True)
    ]
    rows = {text: i for i, text in enumerate(sorted({t for texts in by_text for t in texts}))}
    vectors = _embed(DEFINITION_ENCODER, list(rows))
    sums: list[Any] = [
        sum(w * vectors[rows[text]] for text, w in texts.items()) for texts in by_text
    ]
    return F.normalize(torch.stack(sums), dim=1)


def _word_definition(synset: Any) -> str:
    names = ", ".join(synset.lemma_names()[:3]).replace("_", " ")
    return f"{names}: {synset.definition().split(';')[0]}"


@torch.no_grad()
def _embed(encoder: str, texts: Sequence[str]) -> Tensor:
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    ids = tokenizer(list(texts), truncation=True, max_length=24)["input_ids"]
    vectors = torch.zeros(len(texts), model.config.hidden_size)
    for length in {len(text) for text in ids}:
        # Texts of one length need no padding.
        for rows in torch.tensor([i for i, t in enumerate(ids) if len(t) == length]).split(256):
            with torch.autocast("cpu", enabled=uses_bfloat16("auto", vectors.device)):
                states = model(torch.tensor([ids[row] for row in rows])).last_hidden_state
            vectors[rows] = states.float().mean(1)
    return F.normalize(vectors, dim=1)


def _reduce(vectors: Tensor) -> Tensor:
    """Keep the principal components, and weaken the first, which say little of meaning."""
    left, sizes, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    return left[:, :WIDTH] * sizes[:WIDTH] ** 0.5


if __name__ == "__main__":
    run_script(main)
