"""Join three trained components, and write their small weights into the package."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import safetensors.torch
import spacy
import srsly
import torch
from spacy.language import Language
from thinc.api import Model

from spacy_eae.cli.common import run_script
from spacy_eae.corpora.atomic import atomic_write
from spacy_eae.encoder import small
from spacy_eae.encoder.rounding import pack_weights
from spacy_eae.encoder.shim import get_shim
from spacy_eae.encoder.tokenizer import TOKENIZER_FILE
from spacy_eae.errors import EAEError
from spacy_eae.events.ontology import read_ontology
from spacy_eae.loading.ready_made import FOLDER
from spacy_eae.loading.weights import fingerprint_encoder, name_layers

from .recipe.train_arguments import MAX_PIECES

ONTOLOGY_FILE = "ontology.yml"
ARGUMENT_THRESHOLD = 0.2
# Chosen on dev. The extractor is surer of WikiEvents' types than of new ones, and they want heads.
WIKIEVENTS_CALIBRATION = {"offset": -1.2, "word_cost": 1.0}
META = {
    "name": "eae_news",
    "version": "0.4.0",
    "license": "MIT; the model card gives the licences of its base encoder and its corpora",
    "description": "Events in English text, of everyday news or of your own types",
}


def main(triggers: Path, arguments: Path, resolver: Path, output: Path) -> None:
    export(join_components(triggers, arguments, resolver, WIKIEVENTS_CALIBRATION), output)


def join_components(
    triggers: Path, arguments: Path, resolver: Path, calibration: dict[str, float]
) -> Language:
    """Make one pipeline of three, with the built-in types. calibration: For WikiEvents' types."""
    nlp = spacy.blank("en", config={"nlp": {"batch_size": 32}})
    nlp.meta.update(srsly.read_json("configs/package_meta.json") | META)
    nlp.add_pipe("event_trigger_detector", source=spacy.load(triggers))
    extractor: Any = nlp.add_pipe("hmp_argument_extractor", source=spacy.load(arguments))
    extractor.cfg["calibration"] = dict.fromkeys(extractor.labels, calibration)
    # It keeps the few types of WikiEvents' ontology that the detector lacks, for users' own rules.
    extractor.set_ontology(extractor.label_data | read_ontology(FOLDER / ONTOLOGY_FILE))
    # To users, the built-in types are the original ones.
    del extractor.cfg["original"]
    # The longest window of training, so that a user who raises `context` need set nothing else.
    settings = {"threshold": ARGUMENT_THRESHOLD, "max_pieces": MAX_PIECES}
    nlp.get_pipe_config("hmp_argument_extractor").update(settings)
    nlp.add_pipe("event_resolver", source=spacy.load(resolver))
    return nlp


def export(nlp: Language, folder: Path) -> None:
    """Write what `spacy_eae.load` reads. The vocab stays behind, as it holds the corpus's words."""
    keys = ("lang", "name", "version", "description", "license", "requirements")
    with ExitStack() as stack:

        def stage(name: str) -> Path:
            return stack.enter_context(atomic_write(folder / name))

        config = nlp.config.copy()
        config["nlp"]["tokenizer"] = {"@tokenizers": "spacy_eae.Tokenizer.v1"}
        config.to_disk(stage("config.cfg"))
        srsly.write_json(stage("meta.json"), {k: nlp.meta[k] for k in keys if k in nlp.meta})
        pipe: Any
        tokenizers = set()
        for name, pipe in nlp.components:
            srsly.write_json(stage(f"{name}.json"), pipe.cfg)
            tokenizers |= _save_trained_weights(pipe.model, stage(f"{name}.safetensors"))
        if len(tokenizers) != 1:
            raise EAEError("The components must be trained on one encoder.")
        stage(TOKENIZER_FILE).write_text(tokenizers.pop(), encoding="utf-8")


def _save_trained_weights(model: Model, path: Path) -> set[str]:
    """Write the weights in float16, and return the tokenizers, which the components share."""
    weights: dict[str, torch.Tensor] = {}
    layers, tokenizers = {}, set()
    for prefix, node in name_layers(model).items():
        if node.shims:
            network = get_shim(node).network
            trained, layers[prefix] = network.get_trained_weights(), network.describe()
            if get_shim(node).settings.encoder == small.NAME:
                trained |= pack_weights(_select_own_frozen_weights(network))
            layers[prefix]["fingerprint"] = fingerprint_encoder(network.transformer.state_dict())
            tokenizers.add(layers[prefix].pop("tokenizer"))
        else:
            arrays = {name: node.ops.to_numpy(node.get_param(name)) for name in node.param_names}
            trained = {name: torch.tensor(array) for name, array in arrays.items()}
            layers[prefix] = {name: node.get_dim(name) for name in node.dim_names}
        weights |= {
            prefix + k: v.half() if v.is_floating_point() else v for k, v in trained.items()
        }
    path.write_bytes(safetensors.torch.save(weights, {"layers": json.dumps(layers)}))
    return tokenizers


def _select_own_frozen_weights(network: Any) -> dict[str, torch.Tensor]:
    """Pick what the small encoder does not restore, as the cross-attention that trained with it."""
    restored, weights = network.select_frozen_weights(small.get_weights()), network.state_dict()
    return {name: weights[name] for name in restored if not weights[name].equal(restored[name])}


if __name__ == "__main__":
    run_script(main)
