"""The entity and event mentions of OneIE's format, which WikiEvents and TextEE share."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from ..errors import EAEError, locate_errors
from .conversion_report import Change, count_change
from .records import Offset
from .tokens import TokenDocument, TokenRecord, TokenSpan, check_quote


class _Quote(BaseModel):
    start: Offset
    end: Offset
    text: str | None = None


class _Entity(_Quote):
    id: str


class _Argument(BaseModel):
    role: str
    entity_id: str | None = None
    start: Offset | None = None
    end: Offset | None = None
    text: str | None = None


class _Event(BaseModel):
    event_type: str
    trigger: _Quote
    arguments: list[_Argument]


class Mentions(TokenRecord):
    """Mentions are a line's entities and events. Offsets count `tokens`, and ends are exclusive."""

    tokens: list[str]
    entity_mentions: list[_Entity]
    event_mentions: list[_Event] | None = None
    relation_mentions: list[Any] = []

    def add_to(self, document: TokenDocument) -> list[TokenSpan]:
        """Add the events, and return the entities that fit the text, labelled by their ids."""
        needed = {
            argument.entity_id
            for event in self.event_mentions or ()
            for argument in event.arguments
            if argument.start is None or argument.end is None
        }
        entities: dict[str | None, tuple[int, int]] = {}
        fitting = []
        for i, entity in enumerate(self.entity_mentions):
            with locate_errors(f"field 'entity_mentions.{i}'"):
                span = (entity.start, entity.end)
                try:
                    check_quote(self.tokens, (*span, entity.id), entity.text)
                except EAEError as error:
                    if entity.id in needed:
                        raise
                    count_change(Change.MISFIT_ENTITY, str(error))
                    continue
                if entities.setdefault(entity.id, span) != span and entity.id in needed:
                    raise EAEError(f"the id '{entity.id}' is given to two spans")
                fitting.append((*span, entity.id))
        for i, event in enumerate(self.event_mentions or ()):
            with locate_errors(f"field 'event_mentions.{i}'"):
                trigger = (event.trigger.start, event.trigger.end, event.event_type)
                check_quote(self.tokens, trigger, event.trigger.text)
                spans = [_span(self.tokens, argument, entities) for argument in event.arguments]
                document.add_event(trigger, spans)
        count_change(Change.RELATION, count=len(self.relation_mentions))
        return fitting


def _span(
    tokens: Sequence[str], argument: _Argument, entities: dict[str | None, tuple[int, int]]
) -> TokenSpan:
    if argument.start is not None and argument.end is not None:
        span = (argument.start, argument.end, argument.role)
        check_quote(tokens, span, argument.text)
        return span
    # Here `text` belongs to no offsets: it may be a whole phrase, and the entity its head.
    if argument.entity_id not in entities:
        raise EAEError(f"'entity_mentions' lacks the argument '{argument.entity_id}'")
    return (*entities[argument.entity_id], argument.role)
