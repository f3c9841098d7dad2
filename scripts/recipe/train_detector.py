"""Train the detector that reads its types, on the encoder of a trained span categorizer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language
from spacy.util import fix_random_seed, minibatch
from torch import Tensor
from torch.nn import functional as F

from spacy_eae.cli.common import run_script
from spacy_eae.components.triggers.factory import FACTORY_NAME
from spacy_eae.components.triggers.nn.type_reader import TypeReader
from spacy_eae.encoder.shim import get_shim
from spacy_eae.training.readers import make_stretch_reader

from .encode_triggers import encode, start_reader
from .train_scorer import draw_pairs, train_scorer
from .train_senses import train_senses
from .trigger_corpora import read_corpora

THRESHOLD = 0.25
# WikiEvents marks some of these, which then were one event in eleven.
REPORTING_VERBS = {"said", "say", "says", "saying", "told", "tell", "added", "reported", "wrote"}
PENALTY = 30.0


def main(
    data: Path, detector: Path, lexicon: Path, ontology: Path, labelled: list[Path], output: Path
) -> None:
    """labelled: Corpora with triggers of some of the ontology's types, which get corrections."""
    fix_random_seed(0)
    train_reader(reader := start_reader(detector, lexicon), data)
    nlp = make_pipeline(reader, ontology)
    fit_corrections(nlp.get_pipe(FACTORY_NAME), *read_labelled(nlp, labelled))
    nlp.to_disk(output)


def train_reader(reader: TypeReader, data: Path) -> None:
    """Train the senses, and then the scorer."""
    corpora = read_corpora(data, reader.lexicon)
    encoded = {name: encode(reader, c.sentences, name == "maven") for name, c in corpora.items()}
    train_senses(reader, corpora, encoded)
    train_scorer(reader, *draw_pairs(reader, corpora, encoded))


def make_pipeline(reader: TypeReader, ontology: Any) -> Language:
    """Put a reader into a pipeline, with an ontology and no corrections."""
    tok2vec = {"@architectures": "spacy_eae.ReaderEncoder.v1", "encoder": reader.settings.encoder}
    model = {"@architectures": "spacy_eae.TypeReader.v1", "tok2vec": tok2vec}
    nlp = spacy.blank("en")
    pipe: Any = nlp.add_pipe(FACTORY_NAME, config={"model": model, "threshold": THRESHOLD})
    get_shim(pipe.model.get_ref("tok2vec")).network = reader
    pipe.set_ontology(ontology)
    return nlp


def read_labelled(nlp: Language, paths: Sequence[Path]) -> tuple[Tensor, Tensor, Tensor]:
    """Give the states, the logits and the targets of all candidate words in some corpora.

    The targets of a type that the corpora never mark are NaN.
    """
    pipe: Any = nlp.get_pipe(FACTORY_NAME)
    parts = []
    for examples in minibatch(make_stretch_reader(paths[0], 128, paths[1:])(nlp), 16):
        golds = list(map(pipe.find_gold_types, examples))
        for i, reading in pipe.read_candidates([example.predicted for example in examples]):
            targets = torch.zeros(reading.logits.shape)
            for row, start in enumerate(reading.starts.tolist()):
                if examples[i].predicted[start].lower_ not in REPORTING_VERBS:
                    targets[row, golds[i].get(start, [])] = 1
            parts.append((torch.tensor(reading.states), torch.tensor(reading.logits), targets))
    states, logits, targets = map(torch.cat, zip(*parts, strict=True))
    return states, logits, targets.where(targets.any(0), torch.nan)


def fit_corrections(pipe: Any, states: Tensor, logits: Tensor, targets: Tensor) -> None:
    """Fit a penalised logistic regression for each type that has a target other than NaN."""
    known, targets = ~targets.isnan(), targets.nan_to_num()
    types = known.any(0)
    # A word that is far from every type teaches little, so one in five stands for them.
    near = (targets.amax(1) > 0.05) | (logits[:, types].amax(1) > -4)
    words = near | (torch.rand(len(states)) < 0.2)
    counts = torch.where(near, 1, 5.0)[words, None] * known[words][:, types]
    states, logits, targets = states[words], logits[words][:, types], targets[words][:, types]
    weights = torch.zeros(int(types.sum()), states.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def compute_loss() -> Tensor:
        optimizer.zero_grad()
        loss = PENALTY * weights.square().sum() + F.binary_cross_entropy_with_logits(
            logits + states @ weights.T,
            targets,
            counts,
            reduction="sum",
        )
        loss.backward()
        return loss

    optimizer.step(compute_loss)
    pipe.model.get_ref("corrections").get_param("W")[types.numpy()] = weights.detach().numpy()


if __name__ == "__main__":
    run_script(main)
