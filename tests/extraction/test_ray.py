"""`extract --ray` on real Ray: on loopback, with no usage statistics and no dashboard."""

import json
import os
import socket
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from support import ROOT, write_jsonl

from spacy_eae.extraction.ray_session import make_private_environment

pytest.importorskip("pyarrow", reason="Ray Data is not installed")

DEADLINE = 300
DOCUMENTS = 300


@pytest.fixture
def expected(run, saved_whole, tmp_path):
    """What one process makes of in.jsonl, whose last texts have no id and repeat."""
    lines = (ROOT / "assets/sample/train.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    records = [{"id": i, "text": texts[i % len(texts)]} for i in range(DOCUMENTS - 20)]
    write_jsonl(tmp_path / "in.jsonl", records + [{"text": texts[0]}] * 20)
    run(f"extract in.jsonl one.jsonl --pipeline {saved_whole}")
    found = parsed([Path("one.jsonl")], lambda score: pytest.approx(float(score), abs=1e-4))
    assert sum(len(event["arguments"]) for one in found for event in one["events"]) > DOCUMENTS
    return found


def parsed(files, number=float):
    lines = [line for file in files for line in file.read_bytes().splitlines()]
    return [json.loads(line, parse_float=number) for line in lines]


def shards():
    return sorted(Path("out").glob("*.jsonl"))


def written():
    return sum(shard.read_bytes().count(b"\n") for shard in shards())


def wait_until(condition, process):
    end = time.monotonic() + DEADLINE
    while not condition():
        assert process.poll() is None and time.monotonic() < end, Path("log").read_text()
        time.sleep(0.01)


@contextmanager
def started(*command):
    """A process that logs to the file `log`, and ends with all its children."""
    with open("log", "ab") as log:
        process = psutil.Popen([sys.executable, "-m", *map(str, command)], stdout=log, stderr=log)
    try:
        yield process
    finally:
        with suppress(psutil.Error):
            for one in [*process.children(recursive=True), process]:
                with suppress(psutil.Error):
                    one.kill()
        process.wait()


def driver(pipeline, flags):
    command = f"spacy_eae extract in.jsonl out --batch-size 2 {flags} --pipeline"
    return started(*command.split(), pipeline)


def workers(process):
    found = []
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            found += [child] * ("RayWorker" in " ".join(child.cmdline()))
    return found


@pytest.mark.skipif(os.cpu_count() < 2, reason="two workers need two cores")
def test_a_local_ray_equals_one_process_though_a_worker_is_killed(expected, saved_whole):
    with driver(saved_whole, "--ray --n-process 2") as process:
        wait_until(written, process)
        for child in process.children(recursive=True):
            with suppress(psutil.Error):
                listening = [c for c in child.net_connections() if c.status == "LISTEN"]
                assert all(c.laddr.ip.endswith(("127.0.0.1", "::1")) for c in listening), child
        victim, _ = workers(process)
        assert victim.nice() == psutil.Process().nice()
        victim.kill()
        assert written() < DOCUMENTS - 20
        assert process.wait(DEADLINE) == 0, Path("log").read_text()
    assert parsed(shards()) == expected


@pytest.fixture
def cluster(expected, tmp_path, monkeypatch):
    for name, value in make_private_environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = f"--head --port {port} --num-cpus 1 --include-dashboard false --disable-usage-stats"
    # Or else the killed head's address would stay behind for the next `--ray auto`.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        monkeypatch.setenv("RAY_TMPDIR", folder)
        with started("ray.scripts.scripts", "start", "--block", *flags.split()) as head:
            wait_until(lambda: "Ray runtime started" in Path("log").read_text(), head)
            yield f"127.0.0.1:{port}"


def test_a_rerun_on_a_cluster_finishes_what_a_killed_driver_left(cluster, expected, saved_whole):
    with driver(saved_whole, f"--ray {cluster}") as process:
        wait_until(lambda: written() > 100, process)
        process.kill()
    (first,) = shards()
    done = first.read_bytes()[:-1].rpartition(b"\n")[0] + b"\n"
    first.write_bytes(done + b'{"id": 3, "te')
    assert written() < DOCUMENTS
    Path("log").write_text("")
    with driver(saved_whole, f"--ray {cluster}") as process:
        assert process.wait(DEADLINE) == 0, Path("log").read_text()
    assert first.read_bytes() == done and parsed(shards()) == expected
    log = Path("log").read_text()
    assert f"after {len(done.splitlines())} documents from before" in log
    assert log.count("Loaded the pipeline; threads: 1") == 1


def test_an_address_where_nothing_listens_is_refused(run, saved):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        printed = run(f"extract gold.jsonl out --pipeline {saved} --ray {address}")
    assert f"Cannot use Ray at '{address}'" in printed and "refused" in printed
