"""Loading the pipeline that a command names, and telling what its components do."""

import configparser
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import require_gpu
from thinc.compat import has_cupy, has_torch_cuda_gpu

from ..encoder.safe_loading import check_components
from ..errors import EAEError
from ..events.ontology import GivenOntology
from ..events.storage import TRIGGERS_KEY
from . import SIZES, ready_made

OURS = "spacy_eae."
_SIZE_OF = {name: size for size, name in SIZES.items()}


def make_blank(lang: str) -> Language:
    """Make a blank pipeline for a language's code, as a user typed it."""
    try:
        return spacy.blank(lang.strip().lower())
    except (ImportError, AttributeError) as error:
        raise EAEError(f"Cannot use the language '{lang}': {error}") from None


def load_pipeline(
    name: str, encoder: Path | None = None, *, float32: bool = False, **options: Any
) -> Language:
    """Load the ready-made pipeline, or a saved one that is safe to load.

    name: A folder, a package, "spacy_eae" or "spacy_eae:small".
    encoder: A folder with the ready-made pipeline's base encoder.
    float32: Set every `precision` of our models to that.
    options: As for `spacy.load`.
    """
    if float32:
        options["config"] = options.get("config", {}) | dict.fromkeys(
            find_precisions(name), "float32"
        )
    if name in _SIZE_OF:
        return ready_made.load(size=_SIZE_OF[name], encoder=encoder, **options)
    if encoder is not None:
        raise EAEError(f"--encoder is for the ready-made pipeline; '{name}' holds its own.")
    with _explain_load_errors(name):
        if (folder := find_pipeline_folder(name)) is not None:
            check_components(folder, read_components(name))
        return spacy.load(name, **options)


def find_precisions(name: str) -> dict[str, tuple[str, str]]:
    """Give the architecture and the value of each `precision` of our models, by its config key."""
    settings = spacy.util.dict_to_dot({"components": read_components(name)})
    found = {}
    for key, value in settings.items():
        architecture = settings.get(key.removesuffix("precision") + "@architectures", "")
        if key.endswith(".precision") and architecture.startswith(OURS):
            found[key] = architecture, value
    return found


@contextmanager
def _explain_load_errors(name: str) -> Iterator[None]:
    try:
        yield
    except EAEError:
        raise
    except (OSError, ValueError, KeyError, configparser.Error) as error:
        raise EAEError(f"Cannot load the pipeline '{name}': {str(error).strip():.600}") from None


def find_pipeline_folder(name: str) -> Path | None:
    """Find the folder with the pipeline's config, in `spacy.load`'s order."""
    if name in _SIZE_OF:
        return ready_made.find_folder(_SIZE_OF[name])
    configs = [Path(name, "config.cfg")]
    if name and spacy.util.is_package(name):
        configs = sorted(spacy.util.get_package_path(name).glob("*/config.cfg"))
    return next((path.parent for path in configs if path.is_file()), None)


def read_components(name: str) -> dict[str, Any]:
    """Read the `[components]` of a pipeline's config; empty if there is no such pipeline."""
    if (folder := find_pipeline_folder(name)) is None:
        return {}
    with _explain_load_errors(name):
        return spacy.util.load_config(folder / "config.cfg", interpolate=True)["components"]


def find_extractors(nlp: Language) -> list[str]:
    """Name the components that make `doc._.events`."""
    return [name for name in nlp.pipe_names if "doc._.events" in nlp.get_pipe_meta(name).assigns]


def find_resolvers(nlp: Language) -> list[str]:
    """Name the components that read `doc._.events`, and add to them."""
    return [name for name in nlp.pipe_names if "doc._.events" in nlp.get_pipe_meta(name).requires]


def find_trigger_writers(nlp: Language) -> list[str]:
    """Name the components that write triggers: ours, and rulers or spancats with their key."""
    return [
        name
        for name, pipe in nlp.pipeline
        if getattr(pipe, "key", None) == TRIGGERS_KEY
        or "doc._.triggers" in nlp.get_pipe_meta(name).assigns
    ]


def set_ontology(nlp: Language, ontology: GivenOntology | None) -> None:
    """Give a pipeline the event types of `--ontology`. None changes nothing."""
    if ontology is None:
        return
    pipe: Any
    for name, pipe in nlp.pipeline:
        if hasattr(pipe, "set_ontology"):
            pipe.set_ontology(ontology)
        elif {"doc._.events", "doc._.triggers"} & set(nlp.get_pipe_meta(name).assigns):
            raise EAEError(
                f"'{name}' of this pipeline knows only the event types that it was trained on, so "
                "it takes no --ontology. The ready-made pipeline does."
            )


def override_setting(nlp: Language, names: Iterable[str], key: str, value: Any, flag: str) -> None:
    """Set a setting on those of the named components whose factories declare it.

    value: None changes nothing.
    flag: The command's name for the setting, which an error uses if no component has it.
    """
    if value is None:
        return
    declaring = [name for name in names if key in (nlp.get_pipe_meta(name).default_config or ())]
    # spaCy's span categorizer declares a threshold, and keeps it elsewhere.
    if not (pipes := [pipe for pipe in map(nlp.get_pipe, declaring) if hasattr(pipe, key)]):
        raise EAEError(f"No component of this pipeline takes {flag}.")
    for pipe in pipes:
        setattr(pipe, key, value)


def use_gpu(gpu_id: int) -> None:
    """Switch spaCy and torch to a GPU, unless its id is -1."""
    if gpu_id < 0:
        return
    if not has_cupy:
        raise EAEError(
            f"GPU {gpu_id} was asked for, but spaCy needs CuPy for that. Install it with "
            'pip install ".[gpu]" in the spacy-eae checkout, or use the CPU with GPU id -1.'
        )
    if not has_torch_cuda_gpu:
        raise EAEError("torch sees no GPU. Install a CUDA build of it, and check the driver.")
    require_gpu(gpu_id)
