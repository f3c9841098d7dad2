"""The `plot` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..process import gc_frozen
from .common import Encoder, GpuId, Pipeline
from .outputs import open_plot_output, refuse_overwriting

if TYPE_CHECKING:
    from ..inspection.prototypes import Cluster

MOST_EVENTS = 10_000


def plot(
    pipeline: Pipeline,
    corpus: Annotated[Path, typer.Argument(help="Events with arguments, as .jsonl or .spacy.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="A .png, .svg or .pdf file.")],
    event_type: Annotated[
        str | None, typer.Option("--type", help="Read only the events of this type.")
    ] = None,
    role: Annotated[
        str | None, typer.Option(help="The role to list; by default the most frequent.")
    ] = None,
    nearest: Annotated[int, typer.Option(min=1, help="Arguments listed for a prototype.")] = 8,
    limit: Annotated[
        int, typer.Option(min=1, max=MOST_EVENTS, help="The most events to read.")
    ] = 1000,
    encoder: Encoder = None,
    gpu_id: GpuId = -1,
) -> None:
    """Draw a pipeline's prototypes among a corpus's arguments, and list those nearest to each."""
    with gc_frozen():
        from ..inspection.prototypes import survey_prototypes
        from ..loading.pipeline import load_pipeline, use_gpu
        from ..viz.plots import save_plots

    refuse_overwriting(output, corpus)
    with open_plot_output(output) as temporary:
        use_gpu(gpu_id)
        found = survey_prototypes(load_pipeline(pipeline, encoder), corpus, event_type, role, limit)
        save_plots(found, temporary, output.suffix.lower()[1:])
    role = next(iter(found.arguments))
    _print_clusters(role, found.clusters(role), nearest)
    drawn = sum(map(len, found.arguments.values()))
    print(
        f"\n{output}: {drawn} arguments of {len(found.arguments)} roles, in {found.events} events"
    )
    if found.unread:
        print(f"{found.unread} more lie outside their window or inside a token, and are not drawn.")
    if found.events == limit:
        print("Raise --limit to read further.")


def _print_clusters(role: str, clusters: "list[Cluster]", nearest: int) -> None:
    total = sum(cluster.size for cluster in clusters)
    print(f"{role}: {total} arguments")
    for number, (size, sibling, texts) in enumerate(clusters, 1):
        apart = "" if sibling is None else f", cosine {sibling:.2f} to the closest other"
        print(f"  Prototype {number}: {size / max(total, 1):.0%}{apart}")
        print("   ", ", ".join(f"{text!r:.60}" for text in texts[:nearest]) or "none")
