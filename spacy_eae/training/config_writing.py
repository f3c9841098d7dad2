"""Choosing a config's settings from a component, a language, an encoder and the hardware."""

import json
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from ..components.factories import DECLARATIONS
from ..components.settings import DEFAULT_ENCODER
from ..errors import EAEError
from ..loading import SIZES
from ..loading.pipeline import load_pipeline, make_blank, read_components

NO_PARSER = "none"
# By (English, GPU).
ENCODERS = {
    (True, False): DEFAULT_ENCODER,
    (True, True): "deepset/roberta-base-squad2",
    (False, False): "distilbert/distilbert-base-multilingual-cased",
    (False, True): "FacebookAI/xlm-roberta-base",
}
_PARSE_FACTORIES = (
    "tok2vec",
    "transformer",
    "curated_transformer",
    "tagger",
    "morphologizer",
    "parser",
    "attribute_ruler",
    "ner",
)


def make_config_text(
    component: str,
    lang: str,
    encoder: str | None,
    gpu: bool,
    start_from: str | None,
    parser: str | None,
) -> str:
    """Write the config of one of our components, from its template and its defaults.

    component: The name of its factory, or of its folder.
    encoder: A hub name or a folder; by default one for the language and the hardware.
    start_from: A trained pipeline, which then gives the `model` block.
    parser: The pipeline that parses, for a component that needs that.
    """
    nlp = make_blank(lang)
    lang = str(nlp.lang)
    by_folder = {declared.package.rpartition(".")[2]: n for n, declared in DECLARATIONS.items()}
    if (name := by_folder.get(component.lower(), component.lower())) not in DECLARATIONS:
        raise EAEError(f"Unknown component '{component}'. Choose from {', '.join(DECLARATIONS)}.")
    declaration, parses = DECLARATIONS[name], "token.dep" in nlp.get_factory_meta(name).requires
    if start_from is not None and not declaration.takes_start_from:
        raise EAEError(f"--start-from is not a setting of {name}, and nor is --size.")
    if start_from == SIZES["small"] and lang != "en":
        raise EAEError(f"The small weights read English only, not '{lang}'. Drop --size.")
    if parser is not None and not parses:
        raise EAEError(f"--parser is not a setting of {name}.")
    nlp.add_pipe(name)
    values: dict[str, Any] = {"upstream": [], "tokenizer": dict(nlp.config["nlp"]["tokenizer"])}
    values["defaults"] = defaults = nlp.get_pipe_config(name)
    if start_from is not None:
        defaults["model"] |= (model := _read_model_block(start_from, name))
        if encoder not in (None, trained_on := model.get("tok2vec", model).get("encoder")):
            raise EAEError(f"'{start_from}' was trained on {trained_on}. Drop --encoder.")
        encoder = trained_on
    if parses and (parser or "").lower() != NO_PARSER:
        values |= _upstream(name, parser, lang)
    values |= {"encoder": encoder or ENCODERS[lang == "en", gpu], "start_from": start_from}
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(p, "") for p in (declaration.package, __package__)]),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        finalize=_literal,
    )
    environment.filters["bare"] = _Bare
    template = environment.get_template("config.cfg.jinja")
    return template.render(component=name, lang=lang, gpu=gpu, **values)


def _read_model_block(pipeline: str, factory: str) -> dict[str, Any]:
    for block in read_components(pipeline).values():
        if block.get("factory") == factory:
            return block["model"]
    raise EAEError(f"--start-from: '{pipeline}' is not a pipeline with an {factory}.")


class _Bare(str):
    """A key or a section's name, which takes no quotes."""


def _literal(value: Any) -> str:
    """Write JSON, with any dollar sign kept from the config's own substitution."""
    if isinstance(value, _Bare):
        return value
    return json.dumps(value, ensure_ascii=False).replace("$", "\\u0024")


def _upstream(name: str, parser: str | None, lang: str) -> dict[str, Any]:
    """Give the template's values for the frozen components that make trees and candidates."""
    parser = parser or f"{lang}_core_{'web' if lang in ('en', 'zh') else 'news'}_sm"
    try:
        nlp = load_pipeline(parser)
    except EAEError:
        raise EAEError(
            f"{name} needs a parser, and '{parser}' is missing. Run `spacy download {parser}`, "
            f"name another by --parser, or pass --parser {NO_PARSER} if your corpus is parsed."
        ) from None
    if nlp.lang != lang:
        raise EAEError(f"'{parser}' reads the language '{nlp.lang}', not '{lang}'. Set --lang.")
    if not any("token.dep" in nlp.get_pipe_meta(n).assigns for n in nlp.pipe_names):
        raise EAEError(f"'{parser}' has no parser.")
    return {
        "upstream": [n for n in nlp.pipe_names if nlp.get_pipe_meta(n).factory in _PARSE_FACTORIES],
        "parser": parser,
        "tokenizer": dict(nlp.config["nlp"]["tokenizer"]),
        "unscored": list(nlp.config["training"]["score_weights"]),
        "vectors": parser if len(nlp.vocab.vectors) else None,
    }
