"""Load, extract and train ten steps, with the real weights, in whatever environment runs this."""

import json
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import pandas
import spacy

import spacy_eae

TEXT = "Police arrested Ana Silva in Aleppo."
ARGUMENTS = {"Jailer": "Police", "Detainee": "Ana Silva", "Place": "Aleppo"}
CORPUS = Path(__file__).parent.parent / "assets/sample/dev.jsonl"


def main(folder: Path) -> None:
    def run(*arguments: object) -> None:
        subprocess.run([sys.executable, "-m", *map(str, arguments)], cwd=folder, check=True)

    for size in ("base", "small"):
        (event,) = spacy_eae.load(size=size)(TEXT)._.events
        assert {argument.role: argument.span.text for argument in event.arguments} == ARGUMENTS

    (folder / "a.txt").write_text(TEXT, encoding="utf-8")
    run("spacy_eae", "extract", "a.txt", "a.jsonl")
    (written,) = json.loads((folder / "a.jsonl").read_bytes())["events"]
    assert {argument["role"]: argument["text"] for argument in written["arguments"]} == ARGUMENTS

    sheet = "date,text\n6 March 2012,He was arrested on May 2.\n"
    (folder / "a.csv").write_text(sheet, encoding="utf-8")
    run("spacy_eae", "extract", "a.csv", "a.parquet")
    assert set(pandas.read_parquet(folder / "a.parquet")["date"]) == {"2011-05-02"}

    run("spacy_eae", "convert", CORPUS, "a.spacy")
    run("spacy_eae", "init-config", "a.cfg", "--start-from", "spacy_eae")
    flags = (
        "--paths.train a.spacy --paths.dev a.spacy --training.optimizer.learn_rate.warmup_steps 1"
    )
    steps = "--training.max_steps 10 --training.eval_frequency 10"
    run("spacy", "train", "a.cfg", "--output", "out", *flags.split(), *steps.split())
    trained = spacy.load(folder / "out/model-last")
    # It starts near zero, as the sample's roles and spans are not those of the ready-made weights.
    assert trained.meta["performance"]["arg_c_f"] > 0.3
    print("Passed with", ", ".join(f"{n} {version(n)}" for n in ("spacy", "thinc", "torch")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
