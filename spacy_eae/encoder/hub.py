"""Getting a pretrained encoder: from the cache if it is there, and never with code from the hub."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import constants
from safetensors import SafetensorError

from ..errors import EAEError
from ..process import set_environment

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_TOKENIZERS = (
    ("tokenizer.json",),
    ("vocab.txt",),
    ("vocab.json", "merges.txt"),
    ("sentencepiece.bpe.model",),
)


def locate_encoder(name: str, weights: bool = True) -> str:
    """Give what `from_pretrained` should load: a folder of the cache if it can be, or else `name`.

    transformers asks the hub first, which offline takes minutes. It also misses files that were
    fetched by their commit, as the ready-made pipeline's are.

    weights: Whether more than the tokenizer is needed.
    """
    if Path(name).exists():
        return name
    snapshots = _snapshots(name)
    cached = [folder for folder in snapshots.glob("*") if _is_whole(folder, weights)]
    main = snapshots.parent / "refs" / "main"
    if main.is_file() and (current := snapshots / main.read_text().strip()) in cached:
        return str(current)
    if cached and not is_reachable(name):
        return str(max(cached, key=os.path.getmtime))
    return name


def find_cached_revision(name: str, commit: str) -> str | None:
    """Give the folder of the cache that holds this commit of an encoder, if one does."""
    folder = _snapshots(name) / commit
    return str(folder) if _is_whole(folder, weights=True) else None


def is_reachable(name: str) -> bool:
    """Ask the hub once. With no network this fails at once, where a download tries again."""
    try:
        url = huggingface_hub.hf_hub_url(name, "config.json")
        huggingface_hub.get_hf_file_metadata(url)
    except Exception:  # Its kind depends on the HTTP library of the hub's release.
        return False
    return True


@contextmanager
def fetch_safely(name: str, weights: bool = True) -> Iterator[str]:
    """Give the name or folder to load an encoder from, in a block where transformers runs no code.

    The block also lacks transformers' report on the encoder's unused task head.

    weights: Whether more than the tokenizer is loaded.
    """
    from transformers import PretrainedConfig, logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        # On a GPU it fetches kernels unless told not to, and spacy-transformers passes no options.
        with explain_load_errors(name), set_environment({"USE_HUB_KERNELS": "0"}):
            source = locate_encoder(name, weights)
            if weights and (
                keys := find_kernel_settings(PretrainedConfig.get_config_dict(source)[0])
            ):
                raise EAEError(
                    f"The config of the encoder '{name}' has {keys}, by which transformers could "
                    "fetch and run code. Use a copy without that."
                )
            yield source
    finally:
        logging.set_verbosity(verbosity)


@contextmanager
def explain_load_errors(name: str) -> Iterator[None]:
    """Turn the libraries' errors within the block into one that names the encoder."""
    try:
        yield
    except EAEError:
        raise
    except (OSError, ValueError, SafetensorError) as error:
        raise EAEError(
            f"Cannot load the encoder '{name}'. Name a model on the Hugging Face hub, which "
            f"needs the network once, or a folder that holds one. ({error})"
        ) from None


def find_kernel_settings(config: Mapping[str, Any]) -> list[str]:
    """List the keys of an encoder's config that could make transformers fetch a kernel."""
    found = []
    for key, value in config.items():
        chooses = "attn_implementation" in key or "experts_implementation" in key
        if value and (key == "quantization_config" or chooses and value not in ("eager", "sdpa")):
            found.append(key)
        elif isinstance(value, dict):
            found += find_kernel_settings({str(name): inner for name, inner in value.items()})
    return found


def _snapshots(name: str) -> Path:
    return Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")


def _is_whole(folder: Path, weights: bool) -> bool:
    def has(name: str) -> bool:
        return (folder / name).is_file()

    has_tokenizer = any(all(map(has, files)) for files in _TOKENIZERS)
    return has("config.json") and has_tokenizer and (not weights or any(map(has, _WEIGHTS)))
