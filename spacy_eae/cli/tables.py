"""Scores as tables or JSON."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import wasabi

from ..scoring.comparison import CONFIDENCE, judge_comparison

METRICS = {
    "Arg-I": "arg_i",
    "Arg-C": "arg_c",
    "Arg-C by overlap": "arg_c_overlap",
    "Head-I": "head_i",
    "Head-C": "head_c",
    "Coref-I": "coref_i",
    "Coref-C": "coref_c",
    "RAMS metric": "rams",
}
END_TO_END = {
    "Trigger-I": "trigger_i",
    "Trigger-C": "trigger_c",
    "Trigger-C by overlap": "trigger_c_overlap",
    "End-to-end Arg-I": "e2e_arg_i",
    "End-to-end Arg-C": "e2e_arg_c",
    "End-to-end by overlap": "e2e_arg_c_overlap",
}
BREAKDOWNS = {
    "Trigger-C by event type": "trigger_c_per_type",
    "Fields of paired events": "event_fields",
    "Arg-C by role": "arg_c_per_role",
    "Arg-C by event type": "arg_c_per_type",
    "Arg-C by sentence distance": "arg_c_per_distance",
    "RAMS metric by sentence distance": "rams_per_distance",
}
SHARES = {"Candidate recall": "candidate_recall", "Off-path words kept": "kept_share"}
COLUMNS = ("p", "r", "f", "gold", "predicted")


def save_scores(scores: Mapping[str, Any], path: Path | None) -> None:
    """Write the scores as JSON to the file that `scores_output` gave, if it gave one."""
    if path is not None:
        path.write_text(json.dumps(scores, indent=2, allow_nan=False) + "\n", encoding="utf-8")


def show_scores(scores: Mapping[str, Any], as_json: bool, hidden: Collection[str] = ()) -> None:
    """Print the scores. hidden: Keys that the tables leave out."""
    if as_json:
        print(json.dumps(scores, indent=2, allow_nan=False))
        return
    scores = {key: value for key, value in scores.items() if key not in hidden}
    for title, key in BREAKDOWNS.items():
        _print_table(title, scores.get(key, {}))
    print_totals(scores)
    if "against" in scores:
        _print_comparison(scores["against"])


def print_totals(scores: Mapping[str, Any]) -> None:
    """Print the scores that are not broken down by role, type or distance."""
    for heading, metrics in (("Gold triggers", METRICS), ("Predicted triggers", END_TO_END)):
        rows = {
            title: {column: scores[f"{key}_{column}"] for column in COLUMNS}
            for title, key in metrics.items()
            if scores.get(f"{key}_f") is not None
        }
        # Two files are scored on whatever triggers the predictions have.
        only_predicted = "e2e_arg_c_f" in scores and "arg_c_f" not in scores
        _print_table("Predicted triggers" if only_predicted else heading, rows)
    for title, key in SHARES.items():
        if scores.get(key) is not None:
            print(f"{title}: {100 * scores[key]:.1f}%")
    if "head_c_f" in scores and scores["head_c_f"] is None:
        print(
            "Head match needs a parser: `spacy download en_core_web_sm`, or name one by --parser."
        )


def _print_comparison(compared: Mapping[str, Mapping[str, float]]) -> None:
    cells = [
        (
            title,
            *(f"{100 * row[side]:.1f}" for side in ("f", "other_f")),
            f"{100 * row['difference']:+.1f}",
            f"{100 * row['low']:+.1f} to {100 * row['high']:+.1f}",
            judge_comparison(row),
        )
        for title, key in METRICS.items()
        if (row := compared.get(key))
    ]
    header = ("F1", "PRED", "OTHER", "difference", f"{CONFIDENCE:.0%} interval", "PRED is")
    print(wasabi.table(cells, header=header, divider=True, aligns=("l", "r", "r", "r", "r", "l")))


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
