"""Scores as tables or JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import wasabi

METRICS = {
    "Arg-I": "arg_i",
    "Arg-C": "arg_c",
    "Head-I": "head_i",
    "Head-C": "head_c",
    "RAMS metric": "rams",
}
BREAKDOWNS = {
    "Arg-C by role": "arg_c_per_role",
    "Arg-C by event type": "arg_c_per_type",
    "Arg-C by sentence distance": "arg_c_per_distance",
    "RAMS metric by sentence distance": "rams_per_distance",
}
SHARES = {"Candidate recall": "candidate_recall", "Off-path words kept": "kept_share"}
COLUMNS = ("p", "r", "f", "gold", "predicted")


def show_scores(scores: Mapping[str, Any], as_json: bool, output: Path | None) -> None:
    text = json.dumps(scores, indent=2)
    if output is not None:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(text + "\n", encoding="utf-8")
    if as_json:
        print(text)
        return
    for title, key in BREAKDOWNS.items():
        _print_table(title, scores[key])
    print_totals(scores)


def print_totals(scores: Mapping[str, Any]) -> None:
    rows = {
        title: {column: scores[f"{key}_{column}"] for column in COLUMNS}
        for title, key in METRICS.items()
        if scores.get(f"{key}_f") is not None
    }
    _print_table("", rows)
    for title, key in SHARES.items():
        if scores.get(key) is not None:
            print(f"{title}: {100 * scores[key]:.1f}%")
    if scores["head_c_f"] is None:
        print(
            "Head match needs a parser: `spacy download en_core_web_sm`, or name one by --parser."
        )


def _print_table(title: str, rows: Mapping[str, Mapping[str, float]]) -> None:
    cells = [
        (name, *(f"{100 * row[column]:.1f}" for column in "prf"), row["gold"], row["predicted"])
        for name, row in rows.items()
    ]
    if cells:
        header = (title, "P", "R", "F1", "gold", "predicted")
        print(
            wasabi.table(
                cells,
                header=header,
                divider=True,
                aligns=("l", "r", "r", "r", "r", "r"),
                max_col=80,
            )
        )
