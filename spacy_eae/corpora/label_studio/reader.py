"""Label Studio's tasks to records."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import EAEError, locate_errors, validate
from ...events.dates import YEARS_AHEAD, read_date
from ...events.event import FACTUALITIES
from ..brat.names import unescape_label
from ..companion import read_companion
from ..conversion_report import Change, count_change
from ..files import Entry
from ..records import move_into_meta
from .names import ARGUMENT, ARGUMENT_LABEL, COMPANION_KEY, TEXT, TRIGGER
from .offsets import Offsets
from .tasks import Result, Task, read_array

IsTrigger = Callable[[Result], bool]


def read_label_studio(path: Path) -> Iterator[Entry]:
    """Yield each task's record."""
    tasks = read_array(path)
    balance, text_key = _survey(tasks)
    is_trigger = partial(_is_trigger, balance)
    for number, task in enumerate(tasks, 1):
        id = f" (id {task['id']!r:.20})" if isinstance(task, dict) and "id" in task else ""
        place = f"{path}, task {number}{id}"
        yield Entry(place, partial(_read_task, place, task, is_trigger, text_key))


def _survey(tasks: Sequence[Any]) -> tuple[Counter[str], str]:
    """Read all tasks once, for what no single one shows.

    RETURNS: For each label, how many more arrows leave it than reach it. And the key of `data` that
        most labelled tasks have their text under.
    """
    balance, keys = Counter[str](), Counter[str | None]()
    for value in tasks:
        with suppress(EAEError):
            annotation = (task := validate(Task, value)).choose_annotation(reports=False)
            if results := annotation.result if annotation else []:
                keys[_find_text_key(task.data, results)] += 1
            spans = _list_spans(results)
            for source, target, relation in _list_arrows(results, spans):
                weight = relation.direction != "bi"
                balance.update(dict.fromkeys(spans[source].value.labels, weight))
                balance.subtract(dict.fromkeys(spans[target].value.labels, weight))
    return balance, next((key for key, _ in keys.most_common() if key is not None), TEXT)


def _is_trigger(balance: Counter[str], span: Result) -> bool:
    """Tell triggers by our config's names, or else by labels that more arrows leave than reach."""
    if span.from_name.lower() in (TRIGGER, ARGUMENT):
        return span.from_name.lower() == TRIGGER
    labels = set(span.value.labels) - {ARGUMENT_LABEL}
    return any(balance[label] > 0 or not balance for label in labels)


def _list_spans(results: Sequence[Result]) -> dict[Any, Result]:
    spans = (result for result in results if result.type == "labels")
    return {(i,) if span.id is None else span.id: span for i, span in enumerate(spans)}


def _list_arrows(
    results: Sequence[Result], spans: dict[Any, Result]
) -> Iterator[tuple[Any, Any, Result]]:
    """Yield each relation after the ids at its tail and at its head."""
    for relation in (result for result in results if result.type == "relation"):
        for id in (relation.from_id, relation.to_id):
            if id not in spans:
                raise EAEError(f"a relation names the region {id!r:.40}, but no span has that id")
        ends = relation.from_id, relation.to_id
        yield *(ends[::-1] if relation.direction == "left" else ends), relation


def _read_task(place: str, value: Any, is_trigger: IsTrigger, text_key: str) -> dict[str, Any]:
    with locate_errors(place):
        task = validate(Task, value)
        annotation, data = task.choose_annotation(), dict(task.data)
        if not isinstance(data.get(text_key), str):
            text_key = _find_text_key(data, annotation.result if annotation else []) or TEXT
        if not isinstance(text := data.pop(text_key, None), str):
            raise EAEError(
                f"its data has no string named '{TEXT}', and no span shows which is the text; the "
                f"keys are {list(task.data)!r:.200}"
            )
        record: dict[str, Any] = {"text": text}
        if annotation is not None:
            record |= _read_results(text, annotation.result, is_trigger)
        if isinstance(written := data.pop(COMPANION_KEY, None), str):
            data.pop("id", None)
            encoded = partial(written.encode, errors="backslashreplace")
            companion = read_companion(Entry(f"field 'data.{COMPANION_KEY}'", encoded))
            count_change(Change.STALE_COMPANION, count=not companion.fits(text))
            record = companion.restore(record)
        elif (id := data.pop("id", task.id)) is not None:
            record["id"] = id
        own = {key: data.pop(key) for key in ("date", "meta") if key in data and key not in record}
        return move_into_meta(record | own, data)


def _find_text_key(data: dict[str, Any], results: Sequence[Result]) -> str | None:
    """Tell the labelled text by the spans' quotes, or else by its key. None if neither does."""
    strings = [
        key for key, value in data.items() if isinstance(value, str) and key != COMPANION_KEY
    ]
    spans = _list_spans(results).values()
    fitting = [key for key in strings if _fits(data[key], spans)] or strings
    named = [key for key in (TEXT, *(span.to_name for span in spans)) if key in fitting]
    return (named or fitting)[0] if named or len(fitting) == 1 else None


def _fits(text: str, spans: Iterable[Result]) -> bool:
    offsets = Offsets(text)
    try:
        return all(_read_range(offsets, span) for span in spans)
    except EAEError:
        return False


def _read_results(text: str, results: Sequence[Result], is_trigger: IsTrigger) -> dict[str, Any]:
    offsets, spans = Offsets(text), _list_spans(results)
    ranges = {id: _read_range(offsets, span) for id, span in spans.items()}
    events: dict[Any, dict[str, Any]] = {
        id: {"trigger": ranges[id], "arguments": []} for id in spans if is_trigger(spans[id])
    }
    used = set(events)
    for source, target, relation in _list_arrows(results, spans):
        between = " and ".join(
            f"{text[ranges[id]['start'] : ranges[id]['end']]!r:.40}" for id in (source, target)
        )
        if source not in events and target not in events:
            count_change(Change.RELATION, between)
            continue
        if not relation.labels:
            raise EAEError(f"the relation between {between} has no label. Give it its role.")
        # Between two triggers, the arrow decides.
        source, target = (source, target) if source in events else (target, source)
        count_change(Change.EVENT_ARGUMENT, between, count=target in events)
        roles = map(unescape_label, relation.labels)
        events[source]["arguments"] += [{"role": role, **ranges[target]} for role in roles]
        used.add(target)
    for result in (result for result in results if result.type not in ("labels", "relation")):
        if result.id in events and (field := _read_field(result)) is not None:
            events[result.id] |= field
        else:
            count_change(Change.ATTRIBUTE, result.from_name)
    for id in spans.keys() - used:
        count_change(Change.IDLE_ENTITY, f"{text[ranges[id]['start'] : ranges[id]['end']]!r:.40}")
    if bare := [id for id in events if not spans[id].value.labels]:
        raise EAEError(f"the trigger at {ranges[bare[0]]['start']} has no label. Give it its type.")
    typed = ((id, unescape_label(label)) for id in events for label in spans[id].value.labels)
    return {"events": [{"type": label, **events[id]} for id, label in typed]}


def _read_range(offsets: Offsets, span: Result) -> dict[str, int]:
    start, end, quote = span.value.start, span.value.end, span.value.text
    if start is None or end is None:
        raise EAEError(f"the region {span.id!r:.40} has no 'start' and 'end'. Label a Text tag.")
    start, end = offsets.read(start, end, quote if isinstance(quote, str) else None)
    return {"start": start, "end": end}


def _read_field(result: Result) -> dict[str, Any] | None:
    """Read a trigger's factuality, date or group. One that was emptied gives no field."""
    name, value = result.from_name.lower(), result.value
    if name == "factuality" and {choice.lower() for choice in value.choices} <= set(FACTUALITIES):
        return {name: value.choices[0].lower()} if value.choices else {}
    if name == "date" and isinstance(value.text, list):
        typed = " ".join(value.text).strip()
        return {name: read_date(typed, years_ahead=YEARS_AHEAD)} if typed else {}
    if name == "group" and result.type == "number":
        return {} if value.number is None else {name: value.number}
    return None
