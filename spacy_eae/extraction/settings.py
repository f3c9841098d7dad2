"""All that decides a run's events besides its input, told without loading the pipeline."""

import hashlib
from pathlib import Path
from typing import Any

import torch

from ..nn.precision import prediction_format, uses_bfloat16
from ..pipelines import pipeline_folder, precisions, saved_components
from .worker import Job

_CPU = torch.device("cpu")


def run_settings(job: Job) -> dict[str, Any]:
    """Give the settings that a resumed run must share, by the names that users know them by."""
    return {
        "--pipeline": _fingerprint(job.pipeline),
        "--threshold": job.threshold,
        "--trigger-threshold": job.trigger_threshold,
        "--explain": job.explain,
        "--float32": job.float32,
        "number format": number_format(job),
    }


def number_format(job: Job) -> str:
    """Name the formats that the pipeline predicts in on this machine."""
    formats = set()
    for architecture, precision in () if job.float32 else precisions(job.pipeline).values():
        if architecture == "spacy_eae.OT.v1" or precision == "float32":
            continue
        if job.gpu_id >= 0:
            formats.add(f"{precision} on a GPU")
        elif architecture == "spacy_eae.FrozenTok2Vec.v1":
            formats.add("bfloat16" if uses_bfloat16(precision, _CPU) else "float32")
        else:
            formats.add(prediction_format(precision, _CPU))
    return " and ".join(sorted(formats)) or "float32"


def _fingerprint(pipeline: str) -> str:
    """By content, since training again gives other weights under the same name."""
    if (folder := pipeline_folder(pipeline)) is None:
        return pipeline
    parts = {"config", "tokenizer", "vocab", *saved_components(folder)}
    own = [path for path in folder.iterdir() if {path.name, path.stem} & parts]
    files = (file for path in own for file in (path, *path.rglob("*")) if file.is_file())
    digest = hashlib.sha256()
    for path in sorted(files, key=Path.as_posix):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
