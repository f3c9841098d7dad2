"""The two figures of HMPEAE's paper: prototypes on the sphere, and among their arguments."""

from pathlib import Path
from typing import Any

import matplotlib
import numpy
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from sklearn.manifold import TSNE

from ..inspection.prototypes import Survey

# Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00")
MARKERS = "o^sDvP"
PERPLEXITY = 30
PROTOTYPE = {"s": 190, "edgecolors": "black", "linewidths": 1.5, "zorder": 3}


def save_plots(survey: Survey, path: Path, format: str) -> None:
    """Draw both figures side by side into a file. format: "png", "svg" or "pdf"."""
    # Roles are the user's text, in which a dollar sign starts no formula.
    with matplotlib.rc_context({"text.parse_math": False, "text.usetex": False}):
        figure = Figure(figsize=(11, 5.4), layout="constrained")
        _draw_sphere(figure.add_subplot(1, 2, 1, projection="3d", computed_zorder=False), survey)
        _draw_arguments(figure.add_subplot(1, 2, 2), survey)
        roles = [f"{role:.30} ({len(found)})" for role, found in survey.arguments.items()]
        dots = [Line2D([], [], color=c, marker="o", linestyle="") for c in COLOURS[: len(roles)]]
        figure.legend(dots, roles, loc="outside lower center", ncols=len(roles), frameon=False)
        figure.savefig(path, format=format, dpi=110)


def project_to_sphere(vectors: numpy.ndarray) -> numpy.ndarray:
    """Turn (n, width) vectors into unit vectors along the three axes that hold most of them."""
    left, sizes, _ = numpy.linalg.svd(vectors, full_matrices=False)
    points = numpy.pad((left * sizes)[:, :3], ((0, 0), (0, max(0, 3 - len(sizes)))))
    # What the vectors have most in common then faces the viewer.
    points[:, 0] *= 1 if points[:, 0].sum() >= 0 else -1
    return points / numpy.linalg.norm(points, axis=1, keepdims=True).clip(min=1e-9)


def project_to_plane(vectors: numpy.ndarray) -> numpy.ndarray:
    """Turn (n, width) vectors into (n, 2) points, by t-SNE."""
    perplexity = min(PERPLEXITY, len(vectors) / 3)
    return TSNE(perplexity=perplexity, metric="cosine", random_state=0).fit_transform(vectors)


def _draw_sphere(axes: Any, survey: Survey) -> None:
    around, down = numpy.mgrid[0 : 2 * numpy.pi : 25j, 0 : numpy.pi : 13j]
    ring = numpy.sin(down)
    globe = ring * numpy.cos(around), ring * numpy.sin(around), numpy.cos(down)
    axes.plot_wireframe(*globe, color="0.85", linewidth=0.5)
    points = project_to_sphere(numpy.concatenate(list(survey.prototypes.values())))
    for colour, rows in zip(COLOURS, numpy.split(points, len(survey.prototypes)), strict=False):
        for m, point in enumerate(rows):
            axes.plot(*numpy.stack([point * 0, point], 1), color=colour, linewidth=1)
            axes.scatter(*point, color=colour, marker=_marker(m), depthshade=False, **PROTOTYPE)
    axes.view_init(elev=15, azim=15)
    axes.set_box_aspect((1, 1, 1), zoom=1.45)
    axes.set_axis_off()
    axes.set_title("Prototypes, projected to three dimensions")


def _draw_arguments(axes: Any, survey: Survey) -> None:
    groups = [
        numpy.array([*rows, *(argument.vector for argument in survey.arguments[role])])
        for role, rows in survey.prototypes.items()
    ]
    ends = numpy.cumsum([len(group) for group in groups])
    points = numpy.split(project_to_plane(numpy.concatenate(groups)), ends[:-1])
    for colour, role, rows in zip(COLOURS, survey.prototypes, points, strict=False):
        centres, arguments = numpy.split(rows, [len(survey.prototypes[role])])
        nearest = survey.similarities(role).argmax(1)
        for m, centre in enumerate(centres):
            style = {"color": colour, "marker": _marker(m)}
            axes.scatter(*arguments[nearest == m].T, s=16, alpha=0.6, linewidths=0, **style)
            axes.scatter(*centre, **style, **PROTOTYPE)
    axes.set(xticks=[], yticks=[], title="Arguments and prototypes (outlined), by t-SNE")
    axes.set_xlabel("An argument has the shape of its role's nearest prototype")


def _marker(prototype: int) -> str:
    return MARKERS[prototype % len(MARKERS)]
