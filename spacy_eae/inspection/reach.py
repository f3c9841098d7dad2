"""What an extractor could find, read from its config without building the pipeline."""

import configparser
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config

from ..components.extractor import Reach
from ..components.factories import DECLARATIONS
from ..corpora.files import decode_utf8, read_bytes
from ..errors import EAEError, locate_errors, validate
from ..events.ontology import learn_ontology, read_ontology


def find_reach(train: Sequence[Doc], path: Path | None) -> Reach:
    """Give the reach of a config's first extractor, or without a config that of no window at all.

    train: The Docs that fill in the ontology.
    """
    if path is None:
        return Reach(
            learn_ontology(train, {}), lambda doc, found: [(0, len(doc.text))] * len(found)
        )
    data = read_bytes(path)
    with locate_errors(path):
        try:
            config = Config().from_str(decode_utf8(data))
        except (ValueError, TypeError, configparser.Error) as error:
            raise EAEError(f"cannot read the config: {str(error).strip():.400}") from None
        name, block = _find_extractor(config)
        declaration = DECLARATIONS[block["factory"]]
        with locate_errors(f"[components.{name}]"):
            settings = validate(declaration.settings, block)
    file = config.get("initialize", {}).get("components", {}).get(name, {}).get("ontology")
    ontology = learn_ontology(train, read_ontology(file) if file else {})
    model = block["model"] if isinstance(block.get("model"), dict) else {}
    return import_module(f"{declaration.package}.reach").make_reach(settings, model, ontology)


def _find_extractor(config: Config) -> tuple[str, dict[str, Any]]:
    names = [n for n in DECLARATIONS if "doc._.events" in Language.get_factory_meta(n).assigns]
    for name, block in config.get("components", {}).items():
        if isinstance(block, dict) and block.get("factory") in names:
            return name, block
    raise EAEError(f"no component has the factory {' or '.join(names)}")
