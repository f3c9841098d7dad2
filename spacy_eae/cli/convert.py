from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.tokens import Doc

from ..corpora import FORMATS, read_corpus
from ..corpora.files import write_docs
from ..errors import EAEError
from ..events import stored_events
from .common import refuse_overwriting


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="The corpus file.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="A .spacy or .jsonl file.")],
    format: Annotated[str, typer.Option(help=f"IN's format: {', '.join(FORMATS)}.")] = "jsonl",
    lang: Annotated[str, typer.Option(help="The language that tokenizes untokenized text.")] = "en",
) -> None:
    """Convert a corpus to .spacy or to our JSON Lines."""
    refuse_overwriting(output, source)
    try:
        nlp = spacy.blank(lang)
    except ImportError as error:
        raise EAEError(f"Cannot use the language '{lang}': {error}") from None
    counts = Counter(documents=0, events=0, arguments=0)
    write_docs(_counted(read_corpus(source, format.lower(), nlp), counts), output)
    print(f"{output}: " + ", ".join(f"{count} {name}" for name, count in counts.items()))


def _counted(docs: Iterable[Doc], counts: Counter[str]) -> Iterator[Doc]:
    for doc in docs:
        events = stored_events(doc) or []
        arguments = sum(len(event.arguments) for event in events)
        counts.update(documents=1, events=len(events), arguments=arguments)
        yield doc
