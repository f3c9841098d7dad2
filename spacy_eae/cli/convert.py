from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer
from spacy.tokens import Doc

from ..adjustments import reporting
from ..corpora import read_corpus
from ..corpora.formats import choose_format
from ..corpora.splitting import parse_shares
from ..corpora.splitting import split as split_docs
from ..corpora.writing import ENDINGS, output_format, write_corpora
from ..errors import EAEError
from ..events import stored_events
from ..pipelines import blank
from .common import EmptyIsUnannotated, Format, Lang, refuse_overwriting


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A corpus file, or a brat folder.")],
    output: Annotated[
        Path, typer.Argument(metavar="OUT", help="A .spacy or .jsonl file, or a folder.")
    ],
    format: Format = None,
    lang: Lang = "en",
    to: Annotated[
        Literal["spacy", "jsonl", "brat"] | None,
        typer.Option(case_sensitive=False, help="OUT's format, where it is a folder."),
    ] = None,
    split: Annotated[
        str | None, typer.Option(help="Shares such as 80/10/10: put train, dev and test in OUT.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed of --split.")] = 0,
    empty_is_unannotated: EmptyIsUnannotated = False,
) -> None:
    """Convert a corpus to .spacy, our JSON Lines or brat, and count what that changes."""
    shares = {} if split is None else parse_shares(split)
    paths, target = _outputs(output, to, shares)
    for path in paths:
        refuse_overwriting(path, source)
    nlp, format = blank(lang), choose_format(source, format)
    counts = {path: Counter(documents=0, events=0, arguments=0) for path in paths}
    with reporting() as report:
        docs = read_corpus(source, format, nlp, empty_is_unannotated)
        parts = split_docs(list(docs), shares, seed).values() if shares else [docs]
        pairs = zip(paths, parts, strict=True)
        write_corpora({path: _counted(part, counts[path]) for path, part in pairs}, target)
    for path, own in counts.items():
        print(f"{path}: " + ", ".join(f"{count} {name}" for name, count in own.items()))
    print("\n".join(report.lines()) or "Nothing was adjusted or left out.")


def _outputs(output: Path, to: str | None, splits: Iterable[str]) -> tuple[list[Path], str]:
    names_file = output.suffix.lower() in (".spacy", ".jsonl")
    if splits or to == "brat":
        if names_file:
            raise EAEError(f"{output}: with --split or --to brat, OUT is a folder. Name one.")
        to = to or "spacy"
        return [output / f"{name}{ENDINGS[to]}" for name in splits] or [output], to
    if to not in (None, output_format(output)):
        raise EAEError(f"{output}: its ending contradicts --to {to}")
    return [output], output_format(output)


def _counted(docs: Iterable[Doc], counts: Counter[str]) -> Iterator[Doc]:
    for doc in docs:
        events = stored_events(doc) or []
        arguments = sum(len(event.arguments) for event in events)
        counts.update(documents=1, events=len(events), arguments=arguments)
        yield doc
