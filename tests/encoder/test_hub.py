"""Encoders load from the cache with no network, and bring no code."""

import json
import os
import shutil
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import huggingface_hub
import pytest
import transformers
from ot_support import train_ot, transformer_config, untrained_ot
from support import examples, untrained

from spacy_eae.errors import EAEError
from spacy_eae.loading import ready_made


def start_hmp(encoder):
    nlp = untrained(encoder, prototypes={"label_encoder": str(encoder)})
    nlp.initialize(lambda: examples(nlp))


def start_ot(encoder):
    train_ot(untrained_ot(model={"tok2vec": transformer_config(encoder)}), 0)


@pytest.fixture
def cache(encoder, tmp_path, monkeypatch):
    """Puts the tiny encoder into an empty cache, and cuts the network. Lists the calls to it."""

    def no_network(client, request, **options):
        add.calls.append(request.url)
        raise OSError("no network")

    def add(name, commit, as_main):
        repo = tmp_path / f"models--{name.replace('/', '--')}"
        if as_main:
            (repo / "refs").mkdir(parents=True)
            (repo / "refs/main").write_text(commit)
        return shutil.copytree(encoder, repo / "snapshots" / commit)

    add.calls = []
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(type(huggingface_hub.get_session()), "send", no_network)
    return add


@pytest.mark.parametrize("start", [start_hmp, start_ot])
@pytest.mark.parametrize("as_main", [True, False], ids=["by name", "by commit"])
def test_a_cached_encoder_needs_no_network(cache, start, as_main):
    cache("someone/tiny", "a" * 40, as_main)
    start("someone/tiny")
    assert len({url for url in cache.calls if "tiny" in url.path}) == (0 if as_main else 1)


def test_nor_does_the_ready_made_one_whoever_cached_it(cache):
    folder = cache(ready_made.ENCODER, ready_made.ENCODER_REVISION, as_main=True)
    assert ready_made.download_encoder() == str(folder) and not cache.calls


@pytest.mark.parametrize("start", [start_hmp, start_ot])
def test_no_kernel_is_asked_of_the_hub(encoder, monkeypatch, start):
    wanted = []
    monkeypatch.delenv("USE_HUB_KERNELS", raising=False)
    monkeypatch.setattr(
        transformers.PreTrainedModel, "set_use_kernels", lambda _, use, *a, **k: wanted.append(use)
    )
    start(encoder)
    assert wanted and not any(wanted) and "USE_HUB_KERNELS" not in os.environ


@pytest.mark.parametrize("start", [start_hmp, start_ot])
@pytest.mark.parametrize(
    "entry",
    [{"attn_implementation": "someone/kernel"}, {"quantization_config": {"quant_method": "fp8"}}],
    ids=["attention", "quantization"],
)
def test_an_encoder_whose_config_names_a_kernel_is_refused(cache, start, entry):
    folder = cache("someone/tiny", "a" * 40, as_main=True)
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | entry))
    with pytest.raises(EAEError, match="could fetch and run code"):
        start(folder)
    assert not cache.calls


@pytest.fixture
def busy_hub(tmp_path, monkeypatch):
    """A hub on loopback, which first answers with the statuses of a list."""
    statuses = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(statuses.pop() if statuses else 200)
            headers = {
                "X-Repo-Commit": ready_made.ENCODER_REVISION,
                "ETag": '"a"',
                "Content-Length": 2,
            }
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"{}")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", address)
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(time, "sleep", lambda seconds: None)
        yield statuses
        server.shutdown()


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_hub_is_tried_again_and_then_named_as_the_cause(busy_hub, status):
    busy_hub += [status] * 50
    with pytest.raises(EAEError, match=f"could not be downloaded .*{status}"):
        ready_made.download_encoder()
    del busy_hub[2:]
    assert set(os.listdir(ready_made.download_encoder())) == set(ready_made.ENCODER_FILES)
