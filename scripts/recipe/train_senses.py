"""Teaching the detector what a word means where it stands."""

import zlib
from collections.abc import Mapping, Sequence
from random import Random

import torch
from torch.nn import functional as F

from spacy_eae.components.triggers.nn.type_reader import TypeReader
from spacy_eae.components.triggers.nn.type_table import TypeTable

from .encode_triggers import Encoded
from .trigger_corpora import Corpus

EPOCHS, BATCH_SIZE, RATE, DROPOUT = 8, 256, 1e-3, 0.2
WORDINGS = 3
INVERSE_TEMPERATURE = 14


def is_for_scorer(name: str, corpora: Mapping[str, Corpus]) -> bool:
    """Tell whether a type is kept for the scorer, which must see senses as a new type's are."""
    return name in corpora["maven"].types or zlib.crc32(name.split(".")[0].encode()) % 5 == 0


def train_senses(
    reader: TypeReader, corpora: Mapping[str, Corpus], encoded: Mapping[str, Sequence[Encoded]]
) -> None:
    """Move each typed word towards the words of its type, and away from the other types."""
    rng, batches = Random(0), []
    for source in sorted(encoded.keys() - {"maven"}):
        types = {n: t for n, t in corpora[source].types.items() if not is_for_scorer(n, corpora)}
        rows = {name: row for row, name in enumerate(types)}
        topics = [
            TypeTable([t.word_at_random(rng) for t in types.values()], reader.lexicon).topics
            for _ in range(WORDINGS)
        ]
        words = [
            (state, sentence.text.lemmas[place], rows[name])
            for sentence in encoded[source]
            for state, place, name in zip(
                sentence.states, sentence.places.tolist(), sentence.types, strict=True
            )
            if name in rows
        ]
        for _ in range(EPOCHS):
            rng.shuffle(words)
            starts = range(0, len(words), BATCH_SIZE)
            batches += [(words[i : i + BATCH_SIZE], rng.choice(topics)) for i in starts]
    rng.shuffle(batches)
    optimizer = torch.optim.AdamW(reader.sense.parameters(), RATE, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, len(batches), pct_start=0.1)
    for batch, wording in batches:
        states, lemmas, targets = zip(*batch, strict=True)
        senses = reader.find_senses(F.dropout(torch.stack(states).float(), DROPOUT), lemmas)
        logits = INVERSE_TEMPERATURE * senses.flatten(1) @ wording.flatten(1).T / senses.shape[1]
        optimizer.zero_grad()
        F.cross_entropy(logits, torch.tensor(targets)).backward()
        optimizer.step()
        schedule.step()
