"""Checks a value from a settings file against the type of the record's field that it is for."""

from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec

from upsolve.core.errors import InputError
from upsolve.core.wording import series


def checked(record: type, field: str, value: Any, place: str) -> Any:
    """The value as the field's type. ``place`` is how the file spells its key."""
    kinds = {name: kind for name, kind in get_type_hints(record).items() if name != "key"}
    if field not in kinds:
        raise InputError(f"{place} is not a key; choose from {', '.join(kinds)}")
    try:
        return msgspec.convert(value, kinds[field])
    except msgspec.ValidationError as error:
        if get_origin(kinds[field]) is Literal:
            choices = series(filter(None, get_args(kinds[field])), "or")
            raise InputError(f"{place} must be {choices}") from None
        cause = str(error).replace("`", "").replace("object", "table").replace("$", place)
        raise InputError(f"{place} has the wrong type: {cause[0].lower()}{cause[1:]}") from None
