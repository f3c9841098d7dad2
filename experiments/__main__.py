"""python -m experiments NAME CONFIG CORPUS ONTOLOGY RUNS TABLE [flags of spacy train]"""

import math
from itertools import product
from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import parse_config_overrides, show_validation_error
from spacy.util import dict_to_dot, load_config

from spacy_eae.cli.common import GpuId, run_app
from spacy_eae.corpora.atomic import check_ending, write_text
from spacy_eae.errors import EAEError
from spacy_eae.loading.pipeline import use_gpu

from .definitions import load_experiment
from .runs import Run
from .tables import table

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def main(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="An experiment of experiments.yml.")],
    config: Annotated[Path, typer.Argument(help="The config that its variants change.")],
    corpus: Annotated[Path, typer.Argument(help="A folder with train.spacy and the split.")],
    ontology: Path,
    folder: Annotated[Path, typer.Argument(help="Where finished runs are kept, and found.")],
    output: Annotated[Path, typer.Argument(help="The Markdown table to write.")],
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds, from 0.")] = 3,
    split: Annotated[str, typer.Option(help="The split to score: dev or test.")] = "dev",
    gpu_id: GpuId = -1,
) -> None:
    """Train each variant with each seed, unless that is done already, and write the table."""
    check_ending(output, ".md")
    experiment = load_experiment(name)
    use_gpu(gpu_id)
    flags = parse_config_overrides(context.args)
    flags |= {"paths.train": str(corpus / "train.spacy"), "paths.ontology": str(ontology)}

    def run_of(share: float, variant: str, seed: int) -> Run:
        overrides = flags | experiment.overrides(variant) | {"system.seed": seed}
        changed = load_config(config, overrides)
        if share in experiment.step_shares:
            training = changed["training"]
            steps = math.ceil(experiment.step_shares[share] * training["max_steps"])
            training["max_steps"] = training["eval_frequency"] = steps
        return Run(changed, experiment.component, share, corpus / f"{split}.spacy", folder)

    cells = list(product(experiment.shares, experiment.variants))
    with show_validation_error(config):
        settings = load_config(config)
        if experiment.component not in settings.get("components", ()):
            raise EAEError(f"{config} has no '{experiment.component}', which {name} is about.")
        start_from = f"initialize.components.{experiment.component}.start_from"
        if start_from in dict_to_dot(settings):
            # Trained weights would bring their prototypes along, whatever a variant says.
            flags.setdefault(start_from, None)
        runs = {cell: [run_of(*cell, seed) for seed in range(seeds)] for cell in cells}
        # Seed by seed, so that a stopped experiment can give its table with fewer.
        for number, (seed, (share, variant)) in enumerate(product(range(seeds), cells), 1):
            run = runs[share, variant][seed]
            place = (
                f"[{number}/{seeds * len(cells)}] {variant}, {share:.0%} of the data, seed {seed}"
            )
            print(f"{place}: {run.folder}{', done before' if run.done else ''}", flush=True)
            if not run.done:
                run.carry_out(gpu_id)
    distinct = {run.folder: run for own in runs.values() for run in own}
    minutes = sum(run.result["seconds"] for run in distinct.values()) / 60
    text = (
        f"{table(experiment, runs, corpus.name)}\n`{config}` on {corpus.name} {split}. "
        f"Seeds: {seeds}. The {len(distinct)} runs took {minutes:.0f} minutes.\n"
    )
    write_text(output, text)
    print(f"\n{text}\nWritten to {output}")


if __name__ == "__main__":
    run_app(app)
