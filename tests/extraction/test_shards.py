"""All of `extract --ray` but Ray, whose place one local worker takes."""

import json
import ntpath
import posixpath
from contextlib import nullcontext
from pathlib import Path

import pytest
from support import NAMED, lines, write_jsonl

from spacy_eae.corpora.atomic import lock_output
from spacy_eae.errors import EAEError
from spacy_eae.extraction import outputs, ray_session
from spacy_eae.extraction import run as running
from spacy_eae.extraction.worker import Job, Worker

ray_pool = pytest.importorskip("spacy_eae.extraction.ray_pool")


@pytest.fixture
def addresses(monkeypatch):
    used = []
    monkeypatch.setattr(running, "open_ray_session", lambda to: nullcontext(used.append(to)))
    monkeypatch.setattr(ray_pool, "run_on_ray", lambda job, _, batches: map(Worker(job), batches))
    monkeypatch.setattr(outputs, "DOCUMENTS_PER_SHARD", 3)
    return used


@pytest.fixture
def extract(run, saved, addresses):
    return lambda arguments: run(f"extract --pipeline {saved} {arguments}")


def contents():
    return [path.read_bytes() for path in sorted(Path("out").glob("*.jsonl"))]


@pytest.mark.parametrize(
    "arguments, address",
    [
        ("gold.jsonl out --ray", "local"),
        ("--ray gold.jsonl out", "local"),
        ("gold.jsonl out --ray --resume", "local"),
        ("--ray AUTO gold.jsonl out", "auto"),
        ("gold.jsonl out --ray head:6379", "head:6379"),
    ],
)
def test_the_address_is_optional(extract, addresses, arguments, address):
    assert extract(arguments) == "" and addresses == [address]
    assert [shard.count(b"\n") for shard in contents()] == [3, 1]


def test_a_rerun_adds_only_what_is_missing_and_starts_no_ray_for_nothing(extract, addresses):
    write_jsonl(Path("in.jsonl"), [*NAMED[:2], {}, *NAMED[2:]])
    assert extract("in.jsonl out --ray --batch-size 1").endswith("causes above: 1")
    first, last = contents()
    Path("out/part-00000.jsonl").unlink()
    write_jsonl(Path("in.jsonl"), NAMED)
    for _ in range(2):
        assert extract("in.jsonl out --ray --batch-size 1") == ""
        assert contents() == [first, last] and len(addresses) == 2


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("gold.jsonl out --ray --threshold 0.9", "--threshold was not given, and is now 0.9"),
        ("other.jsonl out --ray", "cannot be resumed"),
        ("gold.jsonl other.jsonl --ray", "Name a folder"),
        ("gold.jsonl out.csv --ray", "Name a folder"),
        ("out/part-00000.jsonl out --ray --force", "also an input"),
        ("gold.jsonl - --ray", "Name a folder"),
        ("gold.jsonl out --ray ray://head:10001", "ray job submit"),
    ],
)
def test_a_refusal_leaves_the_shards(extract, arguments, message):
    write_jsonl(Path("other.jsonl"), NAMED[:1])
    extract("gold.jsonl out --ray")
    before = contents()
    assert message in extract(arguments)
    assert contents() == before


def test_force_leaves_no_shard_of_the_run_before(extract):
    extract("gold.jsonl out --ray")
    write_jsonl(Path("in.jsonl"), NAMED[3:])
    assert extract("in.jsonl out --ray --force --threshold 0.9") == ""
    assert sorted(path.name for path in Path("out").iterdir()) == [".resume", "part-00000.jsonl"]
    assert [one["id"] for one in lines("out/part-00000.jsonl")] == ["d3"]
    assert extract("in.jsonl out --ray --threshold 0.9") == ""


def test_our_own_exception_reaches_the_driver_as_such(saved, monkeypatch):
    worker = ray_pool.RayWorker(Job(str(saved)), 1)
    monkeypatch.setattr(Worker, "_annotated", lambda *_: 1 / 0)
    answer = json.loads(worker({"json": json.dumps([["here", NAMED[0]]])})["json"])
    assert "internal error" in answer and "ZeroDivisionError" in answer


def test_the_false_home_is_windows_home_too(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE", "real")
    for name, value in ray_session.make_private_environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    assert ntpath.expanduser("~") == posixpath.expanduser("~") == str(tmp_path)


def test_two_runs_cannot_share_a_folder(extract):
    with lock_output(outputs.Shards(Path("out")).locked):
        assert "Another run is writing" in extract("gold.jsonl out --ray")
    assert extract("gold.jsonl out --ray") == ""


def test_without_ray_the_extra_is_named(extract, monkeypatch):
    monkeypatch.setattr(ray_session, "find_spec", lambda name: None)
    assert 'pip install ".[ray]"' in extract("gold.jsonl out --ray")


NODES = [{"CPU": 8.0, "GPU": 2.0}, {"CPU": 5.0}, {"memory": 1e9}]


@pytest.mark.parametrize(
    "nodes, wanted, batches, on_gpus, workers_and_cores",
    [
        (NODES, None, 99, False, (6, 2)),
        (NODES, 13, 99, False, (13, 1)),
        (NODES, 3, 99, False, (3, 4)),
        (NODES, None, 1, False, (1, 8)),
        (NODES, None, 99, True, (2, 4)),
        ([{"CPU": 1.0}], None, 99, False, (1, 1)),
    ],
)
def test_workers_share_no_cores(nodes, wanted, batches, on_gpus, workers_and_cores):
    assert ray_pool.share_out(nodes, wanted, batches, on_gpus) == workers_and_cores


def test_more_workers_than_fit_are_refused_and_not_waited_for():
    with pytest.raises(EAEError, match="cores for 13 workers, not 14"):
        ray_pool.share_out(NODES, 14, 99, False)
    with pytest.raises(EAEError, match="GPUs for 0 workers"):
        ray_pool.share_out(NODES[1:], None, 99, True)
