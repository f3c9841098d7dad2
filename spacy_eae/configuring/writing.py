"""Choosing a config's settings from a component, a language, an encoder and the hardware."""

import json
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..errors import EAEError
from ..pipelines import blank, load_pipeline, pipeline_folder, saved_components

HMP, OT, DETECTOR = "hmp_argument_extractor", "ot_pruned_eae", "event_trigger_detector"
COMPONENTS = {"hmp": HMP, "ot": OT, "triggers": DETECTOR}
NO_PARSER = "none"
# By (English, GPU).
ENCODERS = {
    (True, False): "deepset/tinyroberta-squad2",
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


def config_text(
    component: str,
    lang: str,
    encoder: str | None,
    gpu: bool,
    start_from: str | None,
    parser: str | None,
) -> str:
    name = COMPONENTS.get(component.lower(), component.lower())
    if name not in COMPONENTS.values():
        raise EAEError(f"Unknown component '{component}'. Choose from {HMP}, {OT}, {DETECTOR}.")
    if start_from is not None and name != HMP:
        raise EAEError(f"--start-from is a setting of {HMP}.")
    if parser is not None and name != OT:
        raise EAEError(f"--parser is a setting of {OT}.")
    nlp = blank(lang)
    lang = str(nlp.lang)
    model = {"encoder": encoder or ENCODERS[lang == "en", gpu]}
    if start_from is not None:
        model = _trained_model(start_from)
        if encoder not in (None, model["encoder"]):
            raise EAEError(f"'{start_from}' was trained on {model['encoder']}. Drop --encoder.")
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        finalize=_literal,
    )
    environment.filters["bare"] = _Bare
    values = {"upstream": [], "tokenizer": dict(nlp.config["nlp"]["tokenizer"])}
    if name == OT and (parser or "").lower() != NO_PARSER:
        values |= _upstream(parser, lang)
    return environment.get_template(f"{name}.cfg.jinja").render(
        component=name, lang=lang, gpu=gpu, model=model, start_from=start_from, **values
    )


class _Bare(str):
    """A key or a section's name, which takes no quotes."""


def _literal(value: Any) -> str:
    """JSON, with any dollar sign kept from the config's own substitution."""
    if isinstance(value, _Bare):
        return value
    return json.dumps(value, ensure_ascii=False).replace("$", "\\u0024")


def _trained_model(pipeline: str) -> dict[str, Any]:
    """The `model` block of a pipeline's extractor, without loading its weights."""
    folder = pipeline_folder(pipeline)
    for block in saved_components(folder).values() if folder else ():
        if block.get("factory") == HMP:
            return block["model"]
    raise EAEError(f"--start-from: '{pipeline}' is not a pipeline with an {HMP}.")


def _upstream(parser: str | None, lang: str) -> dict[str, Any]:
    """The frozen components that give trees and candidates."""
    parser = parser or f"{lang}_core_{'web' if lang in ('en', 'zh') else 'news'}_sm"
    try:
        nlp = load_pipeline(parser)
    except EAEError:
        raise EAEError(
            f"{OT} needs a parser, and '{parser}' is not installed. Run `spacy download {parser}`, "
            f"name another by --parser, or pass --parser {NO_PARSER} if your corpus is parsed."
        ) from None
    if nlp.lang != lang:
        raise EAEError(f"'{parser}' reads the language '{nlp.lang}', not '{lang}'. Set --lang.")
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise EAEError(f"'{parser}' has no parser.")
    return {
        "upstream": [n for n in nlp.pipe_names if nlp.get_pipe_meta(n).factory in _PARSE_FACTORIES],
        "parser": parser,
        "tokenizer": dict(nlp.config["nlp"]["tokenizer"]),
        "unscored": list(nlp.config["training"]["score_weights"]),
        "vectors": parser if len(nlp.vocab.vectors) else None,
    }
