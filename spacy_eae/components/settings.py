"""Settings that are spelt once: a dataclass field gives the config key, its default and range."""

import operator
from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields
from functools import wraps
from inspect import Parameter, signature
from typing import Any

from ..errors import EAEError

# What `initialize` starts from where a config names no encoder.
DEFAULT_ENCODER = "deepset/tinyroberta-squad2"
_COMPARISONS = {"at_least": operator.ge, "above": operator.gt, "at_most": operator.le}


def bounded(default: Any, **bounds: float) -> Any:
    """Make a field with a range, by the keywords `at_least`, `above` and `at_most`."""
    return field(default=default, metadata=bounds)


@dataclass(eq=False)
class Settings:
    """Settings check their ranges when they are made. A value of None is in any range."""

    def __post_init__(self) -> None:
        self.check_settings()

    def check_settings(self) -> None:
        """Refuse a value that is out of range, by its name."""
        for spec in fields(self):
            value, bounds = getattr(self, spec.name), spec.metadata.items()
            if value is not None and not all(_COMPARISONS[k](value, bound) for k, bound in bounds):
                wanted = " and ".join(f"{k.replace('_', ' ')} {bound}" for k, bound in bounds)
                raise EAEError(f"{spec.name} is {value}, but must be {wanted}.")


def unpack_settings(function: Callable) -> Callable:
    """Let a config call a function with the fields of its last parameter, `settings`, as keys."""
    *others, last = signature(function).parameters.values()
    keys = {
        spec.name: Parameter(
            spec.name,
            Parameter.KEYWORD_ONLY,
            default=Parameter.empty if spec.default is MISSING else spec.default,
            annotation=spec.type,
        )
        for spec in fields(last.annotation)
    }

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        given = {key: options.pop(key) for key in keys if key in options}
        return function(*arguments, **options, settings=last.annotation(**given))

    # spaCy validates and fills a config by the signature.
    call.__signature__ = signature(function).replace(parameters=[*others, *keys.values()])  # type: ignore[attr-defined]
    return call
