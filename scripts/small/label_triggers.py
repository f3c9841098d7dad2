"""Have the base detector score unlabelled text, for the small one to learn from."""

from pathlib import Path
from random import Random
from typing import Any

import torch
from spacy.util import minibatch
from tqdm import tqdm

from spacy_eae.cli.common import run_script
from spacy_eae.loading.ready_made import load
from spacy_eae.training.readers import make_stretch_reader

from ..recipe.sources import read_news

# Few news items have pronouns or quotes, so stretches of articles join them.
STRETCH_TOKENS, STRETCHES = 80, 900


def main(data: Path, articles: Path, output: Path, items: int = 8000) -> None:
    """Save texts, each with its candidate tokens and their logits for the built-in types."""
    rng, nlp = Random(0), load(enable=["event_trigger_detector"])
    pipe: Any = nlp.get_pipe("event_trigger_detector")
    stretches = [eg.reference.text for eg in make_stretch_reader(articles, STRETCH_TOKENS)(nlp)]
    texts = rng.sample(read_news(data), items) + rng.sample(stretches, STRETCHES)
    corrections, labelled = pipe.model.get_ref("corrections"), []
    for batch in tqdm(list(minibatch(texts, 32)), mininterval=60):
        for i, reading in pipe.read_candidates(list(map(nlp.make_doc, batch))):
            logits = reading.logits + corrections.predict(reading.states)
            places = {"starts": torch.tensor(reading.starts), "ends": torch.tensor(reading.ends)}
            labelled.append({"text": batch[i], "logits": torch.tensor(logits).half(), **places})
    torch.save(labelled, output)


if __name__ == "__main__":
    run_script(main)
