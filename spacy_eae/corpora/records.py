"""Our JSON form of a Doc with its events."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    StrictStr,
    StringConstraints,
    ValidationInfo,
    model_validator,
)
from spacy.language import Language
from spacy.tokens import Doc

from ..encoder.unspaced_scripts import is_unspaced
from ..errors import EAEError, locate_errors, validate
from ..events.dates import has_time_of_day, read_date
from ..events.extensions import register_extensions
from ..events.limits import check_nesting, check_trigger_count, check_triggers
from ..events.spans import CharOffsetSpanGroup, find_covering_span, read_char_spans
from ..events.storage import RECORD_KEY, get_stored_values, store_values
from ..events.stored import (
    Mention,
    Offsets,
    StoredEvent,
    check_attributes,
    get_stored_events,
    store_events,
)
from ..events.tokenizing import make_doc
from ..events.triggers import store_triggers
from .conversion_report import Change, count_change

CANDIDATES_KEY = "candidates"


def _drop_zero_fraction(number: Any) -> Any:
    """Read 7.0 as 7, which pandas and R write so."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


Offset = Annotated[StrictInt, BeforeValidator(_drop_zero_fraction)]
_Range = tuple[Offset, Offset]
Label = Annotated[str, Field(min_length=1)]
Score = Annotated[float, Field(allow_inf_nan=False)]


class _Quote(BaseModel):
    model_config = ConfigDict(extra="forbid")
    start: Offset
    end: Offset
    text: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _find_offsets(cls, fields: Any, info: ValidationInfo) -> Any:
        """Find a span that is given by its `text` alone, in the text that is the context."""
        quote = fields.get("text") if isinstance(fields, dict) else None
        if not isinstance(quote, str) or {"start", "end"} & set(fields) or info.context is None:
            return fields
        return fields | _find_quote(info.context, quote.strip())


def _find_quote(text: str, quote: str) -> dict[str, int]:
    # "war" is not meant to be found in "toward", but Chinese has no spaces around its words.
    before, after = (edge.isalnum() and not is_unspaced(edge) for edge in (quote[:1], quote[-1:]))
    pattern = r"(?<!\w)" * before + re.escape(quote) + r"(?!\w)" * after
    found = list(islice(re.finditer(pattern, text), 2)) if quote else []
    if len(found) == 1:
        return {"start": found[0].start(), "end": found[0].end()}
    if not found:
        raise ValueError(f"{quote!r:.60} is not in the text, as whole words in that letter case")
    raise ValueError(
        f"{quote!r:.60} is in the text more than once, first at {found[0].start()} and "
        f"{found[1].start()}. Give its 'start' and 'end'"
    )


class _Explanation(BaseModel):
    model_config = ConfigDict(extra="forbid")
    path: list[Offset]
    kept: list[Offset]


class _Argument(_Quote):
    role: Label
    score: Score | None = None
    explanation: _Explanation | None = None
    phrase: _Quote | None = None
    referent: _Quote | None = None


class _Event(BaseModel):
    model_config = ConfigDict(extra="forbid")
    type: Label
    trigger: _Quote
    score: Score | None = None
    factuality: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)] | None = (
        None
    )
    time: _Quote | None = None
    date: str | None = None
    group: Offset | None = None
    arguments: list[_Argument] = []


class _Record(BaseModel):
    id: StrictStr | StrictInt | None = None
    text: Annotated[str, Field(min_length=0)]  # the bound makes pydantic refuse lone surrogates
    events: list[_Event] | None = None
    tokens: list[_Range] | None = None
    sentences: list[_Range] | None = None
    candidates: list[_Range] | None = None
    meta: Any = None


class _Clusters(BaseModel):
    clusters: list[list[_Range]]


def from_record(nlp: Language, record: dict[str, Any]) -> Doc:
    """Build a Doc, with its triggers and events, from a record. No component is run.

    nlp: Gives the vocab, and the tokenizer if the record has no `tokens`.
    record: A dict in the form that docs/data.md describes.
    """
    register_extensions()
    parsed = check_record(record)
    date, record = _take_date(record)
    clusters, record = _take_clusters(record)
    passed = _encode_id_and_meta(record)
    doc = _tokenize(nlp, parsed)
    if parsed.sentences is not None:
        _mark_sentences(doc, parsed.text, parsed.sentences)
    if parsed.candidates is not None:
        candidates = [
            find_covering_span(
                doc, *_read_offsets(doc, parsed.text, _Quote(start=a, end=b), f"candidates.{i}")
            )
            for i, (a, b) in enumerate(parsed.candidates)
        ]
        doc.spans[CANDIDATES_KEY] = CharOffsetSpanGroup(doc, name=CANDIDATES_KEY, spans=candidates)
    if clusters is not None:
        clusters = [
            [
                _read_offsets(doc, parsed.text, _Quote(start=a, end=b), f"clusters.{i}.{j}")
                for j, (a, b) in enumerate(cluster)
            ]
            for i, cluster in enumerate(clusters)
        ]
    if parsed.events is not None:
        events = [
            _read_event(doc, parsed.text, e, f"events.{i}") for i, e in enumerate(parsed.events)
        ]
        events.sort(key=lambda event: event.trigger.offsets)
        store_events(doc, events)
        store_triggers(doc, [event.trigger for event in events])
    store_values(
        doc,
        RECORD_KEY,
        # As JSON text, since msgpack cannot hold every JSON value.
        passed=passed,
        tokenizer_length=len(doc) if parsed.tokens is None else None,
        lang=nlp.lang,
        date=date,
        clusters=clusters,
    )
    return doc


def _take_date(record: dict[str, Any]) -> tuple[str | None, dict[str, Any]]:
    """Give a record's date, and the rest. One that is unreadable stays, and so goes to `meta`."""
    key = next(
        (key for key in ("date", *record) if str(key).strip().lower() == "date" and key in record),
        None,
    )
    if key is None:
        return None, record
    given = record[key]
    try:
        # NaN, which differs from itself, is how pandas says that there is none.
        date = None if given is None or given == "" or given != given else read_date(given)
    except EAEError as error:
        advice = f"field '{key}': {error} Until then it is kept in meta, and dates no event."
        count_change(Change.UNREAD_DATE, f"{given!r:.60}", warning=advice)
        return None, record
    rest = {other: value for other, value in record.items() if other != key}
    if isinstance(given, str | float) and has_time_of_day(given):
        # The time of day would be lost.
        rest[key] = given
    return date, rest


def _take_clusters(record: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Give a record's clusters, and the rest. Any other value stays, and so goes to `meta`.

    Records from before this key had a meaning may use it for something else.
    """
    if "clusters" not in record:
        return None, record
    try:
        clusters = validate(_Clusters, record).clusters
    except EAEError:
        return None, record
    text = record["text"]
    mentions = [mention for cluster in clusters for mention in cluster]
    if not mentions or not all(0 <= a < b <= len(text) and text[a:b].strip() for a, b in mentions):
        return None, record
    return clusters, {key: value for key, value in record.items() if key != "clusters"}


def check_record(record: Any) -> _Record:
    """Refuse a record of the wrong shape, or past a limit."""
    if isinstance(record, dict) and isinstance(record.get("events"), list):
        check_trigger_count(len(record["events"]))
    text = record.get("text") if isinstance(record, dict) else None
    parsed = validate(_Record, record, text if isinstance(text, str) else None)
    check_triggers([(event.trigger.start, event.trigger.end) for event in parsed.events or ()])
    return parsed


def to_record(doc: Doc) -> dict[str, Any]:
    """Give the JSON form of a Doc and its events, which `from_record` reads back."""
    text, passed = doc.text, get_id_and_meta(doc)
    record: dict[str, Any] = {"id": passed["id"]} if "id" in passed else {}
    if (date := get_record_date(doc)) is not None:
        record["date"] = date
    record["text"] = text
    events = get_stored_events(doc)
    if events is not None:
        record["events"] = [_write_event(text, event) for event in events]
    # A record that came without tokens leaves without them, unless it was retokenized.
    if get_stored_values(doc, RECORD_KEY).get("tokenizer_length") != len(doc):
        record["tokens"] = [[token.idx, token.idx + len(token)] for token in doc]
    if len(doc) > 1 and doc.has_annotation("SENT_START"):
        record["sentences"] = [[sent.start_char, sent.end_char] for sent in doc.sents]
    if CANDIDATES_KEY in doc.spans:
        record["candidates"] = [
            [a.start_char, a.end_char] for a in read_char_spans(doc.spans[CANDIDATES_KEY])
        ]
    if clusters := get_stored_values(doc, RECORD_KEY).get("clusters"):
        record["clusters"] = [list(map(list, cluster)) for cluster in clusters]
    return record | passed


def get_id_and_meta(doc: Doc) -> dict[str, Any]:
    """Return the `id` and `meta` of the record that a Doc came from, as far as it had them."""
    # A stored Doc may hold NaN or Infinity, which are not JSON.
    return json.loads(
        get_stored_values(doc, RECORD_KEY).get("passed", "{}"), parse_constant=lambda _: None
    )


def get_record_date(doc: Doc) -> str | None:
    """Return the date of the record that a Doc came from, if it had one."""
    return get_stored_values(doc, RECORD_KEY).get("date")


def get_language(doc: Doc) -> str:
    """Return the language of a Doc's record, since a `.spacy` file is read with any vocab."""
    return get_stored_values(doc, RECORD_KEY).get("lang") or doc.lang_


def _write_event(text: str, event: StoredEvent) -> dict[str, Any]:
    def quote(start: int, end: int) -> dict[str, Any]:
        return {"start": start, "end": end, "text": text[start:end]}

    def quotes(**named: Offsets | None) -> dict[str, Any]:
        return {name: quote(*offsets) for name, offsets in named.items() if offsets}

    def score(mention: Mention) -> dict[str, Any]:
        known = mention.score is not None and math.isfinite(mention.score)
        return {"score": mention.score} if known else {}

    def why(mention: Mention) -> dict[str, Any]:
        parts = (mention.explanation or {}).items()
        return {"explanation": {name: list(starts) for name, starts in parts}} if parts else {}

    return {
        "type": event.trigger.label,
        "trigger": quote(*event.trigger.offsets),
        **score(event.trigger),
        **event.attributes | quotes(time=event.time),
        "arguments": [
            {"role": arg.label, **quote(*arg.offsets), **score(arg), **why(arg)}
            | quotes(phrase=arg.phrase, referent=arg.referent)
            for arg in event.arguments
        ],
    }


def move_into_meta(record: dict[str, Any], unknown: Mapping[str, Any]) -> dict[str, Any]:
    """Return the record with more keys in its `meta`, none of which replaces one that is there."""
    if not unknown:
        return record
    count_change(Change.UNKNOWN_KEY, str(list(unknown)), len(unknown))
    given = record.get("meta")
    meta = dict(given) if isinstance(given, dict) else {} if given is None else {"meta": given}
    for key, value in unknown.items():
        while key in meta and meta[key] != value:
            key += "_"
        meta[key] = value
    return record | {"meta": meta}


def _encode_id_and_meta(record: dict[str, Any]) -> str:
    unknown = {str(key): value for key, value in record.items() if key not in _Record.model_fields}
    for key in unknown:
        if (known := key.strip().lower()) in _Record.model_fields:
            raise EAEError(f"field '{key}': write it as '{known}'")
    record = move_into_meta(record, unknown)
    with locate_errors("field 'meta'"):
        check_nesting(record.get("meta"))
        try:
            text = json.dumps({key: record[key] for key in ("id", "meta") if key in record})
        except TypeError as error:
            raise EAEError(f"{error}. Give strings, numbers, lists and dicts.") from None
        return json.dumps(json.loads(text, parse_constant=partial(count_change, Change.NOT_FINITE)))


def _tokenize(nlp: Language, record: _Record) -> Doc:
    text = record.text
    if record.tokens is None:
        return make_doc(nlp, text)
    words: list[str] = []
    spaces: list[bool] = []
    done = 0
    for i, (start, end) in enumerate([*record.tokens, (len(text), len(text))]):
        if i < len(record.tokens) and not done <= start < end <= len(text):
            raise EAEError(
                f"field 'tokens.{i}': [{start}, {end}] is empty, out of order or outside the text"
            )
        gap = text[done:start]
        if gap.strip():
            raise EAEError(f"field 'tokens': no token covers {gap!r:.40} at character {done}")
        if words and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        for word in filter(None, (gap, text[start:end])):
            words.append(word)
            spaces.append(False)
        done = end
    return Doc(nlp.vocab, words=words, spaces=spaces)


def _mark_sentences(doc: Doc, text: str, sentences: Sequence[_Range]) -> None:
    starts = {0}
    for i, (start, end) in enumerate(sentences):
        _read_offsets(doc, text, _Quote(start=start, end=end), f"sentences.{i}")
        starts.add(find_covering_span(doc, start, end).start)
    # Token.is_sent_start scans the whole Doc each time it is set.
    flags: Any = doc.to_array("SENT_START").astype("int64")
    flags[:] = -1
    if len(doc):
        flags[list(starts)] = 1
        doc.from_array(["SENT_START"], flags.astype("uint64"))


def _read_event(doc: Doc, text: str, event: _Event, field: str) -> StoredEvent:
    start, end = _read_offsets(doc, text, event.trigger, f"{field}.trigger")
    stored = StoredEvent(
        # A record says no more of where its trigger came from.
        Mention(start, end, event.type, event.score, predicted=event.score is not None),
        [
            _read_argument(doc, text, a, f"{field}.arguments.{i}")
            for i, a in enumerate(event.arguments)
        ],
        factuality=event.factuality,
        time=_read_offsets(doc, text, event.time, f"{field}.time") if event.time else None,
        date=event.date,
        group=event.group,
    )
    with locate_errors(f"field '{field}'"):
        return check_attributes(stored)


def _read_argument(doc: Doc, text: str, argument: _Argument, field: str) -> Mention:
    mention = Mention(*_read_offsets(doc, text, argument, field), argument.role, argument.score)
    phrase, referent = (
        _read_offsets(doc, text, quote, f"{field}.{name}") if quote else None
        for name, quote in (("phrase", argument.phrase), ("referent", argument.referent))
    )
    if phrase and not mention.lies_within(phrase):
        raise EAEError(f"field '{field}.phrase': it must hold the whole argument")
    mention = replace(
        mention, phrase=None if phrase == mention.offsets else phrase, referent=referent
    )
    if (why := argument.explanation) is None:
        return mention
    for start in (*why.path, *why.kept):
        if not 0 <= start < len(text) or not doc.char_span(
            start, start + 1, alignment_mode="expand"
        ):
            raise EAEError(f"field '{field}.explanation': no word is at character {start}")
    return replace(mention, explanation=why.model_dump())


def _read_offsets(doc: Doc, text: str, quote: _Quote, field: str) -> tuple[int, int]:
    """Check offsets against the text, and return them without the whitespace at their edges."""
    start, end = quote.start, quote.end
    with locate_errors(f"field '{field}'"):
        if not 0 <= start < end <= len(text):
            raise EAEError(f"{start}-{end} is empty or outside the text of {len(text)} characters")
        if quote.text is not None and quote.text.strip() != text[start:end].strip():
            raise EAEError(
                f"characters {start}-{end} are {text[start:end]!r:.60}, not {quote.text!r:.60}. "
                "Offsets count Unicode characters from 0, and ends are exclusive."
            )
        return fit_to_words(doc, text, start, end, field.startswith("events"))


def fit_to_words(
    doc: Doc, text: str, start: int, end: int, of_event: bool, warns: bool = True
) -> tuple[int, int]:
    """Trim a range of characters, and report if it then cuts a token.

    text: The Doc's, which is slow to get from it.
    of_event: Whether it is a trigger or an argument, and not a candidate or a sentence.
    warns: Whether a cut token is a warning where no report counts it.
    """
    first, last = _trim(text, start, end)
    if of_event and (first, last) != (start, end):
        count_change(Change.TRIMMED, f"{text[start:end]!r:.60}")
    span = find_covering_span(doc, first, last)
    if (span.start_char, span.end_char) != (first, last):
        example = (
            f"{text[first:last]!r:.60} ({first}-{last}) does not align with the tokens of "
            f"{span.text!r:.60}"
        )
        advice = "Correct the offsets or the language, or give the record its own 'tokens'."
        warning = f"{example}. {advice}" if warns else None
        count_change(Change.OFF_TOKENS if of_event else Change.GROWN, example, warning=warning)
    return first, last


def _trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Move a range's edges in past any whitespace. A range of nothing else stays as it is."""
    inside = text[start:end]
    if inside.isspace():
        return start, end
    return end - len(inside.lstrip()), start + len(inside.rstrip())
