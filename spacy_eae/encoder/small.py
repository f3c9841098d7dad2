"""The small encoder, whose whole weights ship in the package."""

import json
from functools import lru_cache
from pathlib import Path

import safetensors.torch
from torch import Tensor

from .network import build_encoder
from .rounding import unpack_weights
from .tokenizer import TOKENIZER_FILE, PieceTokenizer
from .transformer import Transformer

# A config's `encoder` names it so.
NAME = "spacy_eae:small"
FOLDER = Path(__file__).parents[1] / "pretrained" / "small"
WEIGHTS_FILE = "encoder.safetensors"


def get_weights() -> dict[str, Tensor]:
    """Return the one copy of its weights that all components share. Nothing may change them."""
    return _read_weights(FOLDER / WEIGHTS_FILE)


def build_empty() -> tuple[Transformer, PieceTokenizer]:
    """Build its transformer, with no weights yet, and its tokenizer."""
    with safetensors.safe_open(FOLDER / WEIGHTS_FILE, "pt") as file:
        description = json.loads(file.metadata()["description"])
    return build_encoder(description | {"tokenizer": (FOLDER / TOKENIZER_FILE).read_text("utf-8")})


@lru_cache(maxsize=1)
def _read_weights(path: Path) -> dict[str, Tensor]:
    return unpack_weights(safetensors.torch.load_file(path))
