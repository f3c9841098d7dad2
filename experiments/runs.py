"""One training and its scores, kept under a name that its settings and data decide."""

import hashlib
import json
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from thinc.api import Config

from spacy_eae.components.hmp.vectors import get_prototypes
from spacy_eae.components.ot.factory import DECODINGS
from spacy_eae.corpora.atomic import atomic_write, write_text
from spacy_eae.corpora.writing import write_corpus
from spacy_eae.scoring.arguments import score_docs
from spacy_eae.scoring.comparison import score_each_document

from . import training

ONLY_DECODING = "predictions"
APART = 0.95


@dataclass(frozen=True)
class Run:
    """gold: The file to score on. root: The folder of all runs."""

    config: Config
    component: str
    share: float
    gold: Path
    root: Path

    @cached_property
    def folder(self) -> Path:
        """Experiments that ask for the same run get the same folder, and so train it once."""
        config = self.config.interpolate()
        digest = hashlib.sha256(json.dumps([config, self.share], sort_keys=True).encode())
        for path in (config["paths"]["train"], config["paths"]["ontology"], self.gold):
            digest.update(Path(path).read_bytes())
        return self.root / digest.hexdigest()[:12]

    @property
    def done(self) -> bool:
        return (self.folder / "result.json").exists()

    @cached_property
    def result(self) -> dict[str, Any]:
        return json.loads((self.folder / "result.json").read_text(encoding="utf-8"))

    def carry_out(self, gpu_id: int) -> None:
        started = time.monotonic()
        nlp = training.train(self.config, self.share, gpu_id)
        pipe: Any = nlp.get_pipe(self.component)
        result: dict[str, Any] = {"share": self.share}
        if hasattr(pipe, "decoding"):
            for pipe.decoding in DECODINGS:
                result[pipe.decoding] = self._score(nlp, pipe.decoding)
        else:
            result[ONLY_DECODING] = self._score(nlp, ONLY_DECODING)
            result["roles_apart"] = sum(
                bool((own @ own.T).min() < APART) for own in get_prototypes(pipe).values()
            )
        result["seconds"] = time.monotonic() - started
        write_text(self.folder / "config.cfg", self.config.to_str())
        # Last, since it marks the run as done.
        write_text(self.folder / "result.json", json.dumps(result))

    def _score(self, nlp: Language, name: str) -> dict[str, Any]:
        pairs = training.predict(nlp, self.gold)
        with atomic_write(self.folder / f"{name}.jsonl") as temporary:
            write_corpus((doc for _, doc in pairs), temporary, "jsonl")
        return {"total": score_docs(pairs), "documents": list(score_each_document(pairs))}
