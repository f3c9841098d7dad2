"""An extractor's settings, read from a config without building anything that it names."""

import configparser
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, PositiveInt
from thinc.api import Config

from ..corpora.files import decoded, whole_bytes
from ..errors import EAEError, located, validate
from ..pipeline.factories import HMP_DEFAULTS, OT_DEFAULTS


class _Model(BaseModel):
    encoder: str


class _Hmp(BaseModel):
    context: PositiveInt
    max_pieces: PositiveInt
    multi_event_inference: bool
    model: _Model


class _Ot(BaseModel):
    context: PositiveInt
    sentences: PositiveInt | None
    decoding: Literal["standard", "constrained"]


_EXTRACTORS: dict[str, tuple[type[BaseModel], dict[str, Any]]] = {
    "hmp_argument_extractor": (_Hmp, HMP_DEFAULTS),
    "ot_pruned_eae": (_Ot, OT_DEFAULTS),
}


def extractor_settings(path: Path) -> tuple[dict[str, Any], str | None]:
    """Those that place the first extractor's windows, and the path of its ontology file."""
    data = whole_bytes(path)
    with located(path):
        try:
            config = Config().from_str(decoded(data))
        except (ValueError, TypeError, configparser.Error) as error:
            raise EAEError(f"cannot read the config: {str(error).strip():.400}") from None
        for name, given in config.get("components", {}).items():
            if isinstance(given, dict) and (factory := str(given.get("factory"))) in _EXTRACTORS:
                schema, defaults = _EXTRACTORS[factory]
                filled = defaults | given
                if isinstance(given.get("model"), dict):
                    filled["model"] = defaults["model"] | given["model"]
                with located(f"[components.{name}]"):
                    settings = validate(schema, filled).model_dump()
                start = config.get("initialize", {}).get("components", {}).get(name, {})
                return settings | {"factory": factory}, start.get("ontology")
        raise EAEError(f"no component has the factory {' or '.join(_EXTRACTORS)}")
