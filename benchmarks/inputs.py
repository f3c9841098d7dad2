"""The corpora and pipelines that the benchmarks run on. What is missing is made, and kept."""

import tempfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import spacy
from spacy.cli.train import train
from spacy.language import Language
from spacy.tokens import Doc, DocBin

import spacy_eae
from scripts import convert_splits, get_data
from spacy_eae.loading.pipeline import load_pipeline

HMP = "hmp_argument_extractor"
OT = "ot_pruned_eae"
DETECTOR = "event_trigger_detector"

SHORT_OT_RUN = Path("training/benchmark_ot")
SHORT_OT_DOCS = {"train": 800, "dev": 60}
SHORT_OT_STEPS = 250


@dataclass(frozen=True)
class Inputs:
    """data: Holds the folders `wikievents` and `rams`. limit: The most Docs read from a split."""

    hmp_pipeline: str
    ot_pipeline: str | None
    data: Path | None
    limit: int | None

    def docs(self, corpus: str, split: str, nlp: Language | None = None) -> list[Doc]:
        return list(islice(spacy_eae.read(self._split(corpus, split), nlp), self.limit))

    def extractor(self, precision: str) -> Language:
        config = {f"components.{HMP}.model.precision": precision}
        return load_pipeline(self.hmp_pipeline, exclude=[DETECTOR], config=config)

    def ot(self) -> Language:
        return load_pipeline(self.ot_path())

    def ot_path(self) -> str:
        if self.ot_pipeline is None and not (SHORT_OT_RUN / "done").exists():
            self._train_ot_briefly()
        return self.ot_pipeline or str(SHORT_OT_RUN / "model-last")

    def _split(self, corpus: str, split: str) -> Path:
        path, downloads = Path("corpus", corpus, f"{split}.spacy"), Path("downloads", corpus)
        if not path.exists():
            get_data.main(corpus, downloads, str(self.data / corpus) if self.data else "")
            convert_splits.main(downloads, path.parent)
        return path

    def _train_ot_briefly(self) -> None:
        overrides: dict[str, object] = {"paths.ontology": "assets/ontologies/rams.yml"}
        overrides |= {f"training.{key}": SHORT_OT_STEPS for key in ("max_steps", "eval_frequency")}
        with tempfile.TemporaryDirectory() as folder:
            for split, count in SHORT_OT_DOCS.items():
                docs = islice(spacy_eae.read(self._split("rams", split), spacy.blank("en")), count)
                overrides[f"paths.{split}"] = path = f"{folder}/{split}.spacy"
                DocBin(docs=docs).to_disk(path)
            train("configs/rams_ot.cfg", SHORT_OT_RUN, overrides=overrides)
        (SHORT_OT_RUN / "done").touch()
