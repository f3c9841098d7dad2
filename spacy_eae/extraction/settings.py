"""All that decides a run's events besides its input, told without loading the pipeline."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from spacy.util import registry

from ..events.ontology import GivenType
from ..loading.pipeline import find_pipeline_folder, find_precisions, read_components
from .journal import compute_checksum
from .worker import Job

_CPU = torch.device("cpu")


def collect_run_settings(job: Job) -> dict[str, Any]:
    """Give the settings that a resumed run must share, by the names that users know them by."""
    return {
        "--pipeline": _fingerprint(job.pipeline),
        "--ontology": job.ontology and _fingerprint_ontology(job.ontology),
        "--threshold": job.threshold,
        "--trigger-threshold": job.trigger_threshold,
        "--explain": job.explain,
        "--float32": job.float32,
        "number format": name_number_format(job),
    }


def name_number_format(job: Job) -> str:
    """Name the formats that the pipeline predicts in on this machine."""
    formats = set()
    for architecture, precision in () if job.float32 else find_precisions(job.pipeline).values():
        choose_format = registry.architectures.get(architecture).choose_format
        if choose_format is not None and precision != "float32":
            on_gpu = job.gpu_id >= 0
            formats.add(f"{precision} on a GPU" if on_gpu else choose_format(precision, _CPU))
    return " and ".join(sorted(formats)) or "float32"


def _fingerprint_ontology(ontology: Mapping[str, GivenType]) -> str:
    entries = {name: entry.model_dump(exclude_none=True) for name, entry in ontology.items()}
    return f"one with the checksum {compute_checksum(entries).decode():.12}"


def _fingerprint(pipeline: str) -> str:
    """Hash a pipeline's files, since training again gives other weights under the same name."""
    if (folder := find_pipeline_folder(pipeline)) is None:
        return pipeline
    parts = {"config", "encoder", "tokenizer", "vocab", *read_components(pipeline)}
    paths = [path for path in folder.iterdir() if {path.name, path.stem} & parts]
    files = (file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    digest = hashlib.sha256()
    for path in sorted(files, key=Path.as_posix):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
