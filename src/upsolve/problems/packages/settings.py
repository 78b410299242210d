"""A package's YAML files. A value of the wrong kind is refused, with its file and key."""

import re
from collections.abc import Callable, Mapping
from math import inf
from pathlib import Path
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.wording import printable, series
from upsolve.problems.folders.contents import Root


class Settings:
    """The keys of one file, over those that it inherits. A file that is absent has no keys."""

    def __init__(
        self, root: Root, path: Path, values: Mapping[Any, Any], parent: "Settings | None" = None
    ) -> None:
        self._root, self._path, self._values, self._parent = root, path, values, parent

    @staticmethod
    def read(
        root: Root,
        path: Path,
        parent: "Settings | None" = None,
        rewrite: Callable[[bytes], bytes] = bytes,
    ) -> "Settings":
        import yaml  # It is slow to load, and a plain folder seldom needs it.

        text = rewrite(path.read_bytes()) if path.is_file() else b""
        try:
            values = yaml.safe_load(text)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            cause = printable(str(error.problem))
            raise root.error(path, f"this is not valid YAML: {cause}", line) from None
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            cause = printable(str(error).partition("\n")[0])
            raise root.error(path, f"this is not valid YAML: {cause}") from None
        if not isinstance(values, dict | None):
            raise root.error(path, "it must hold keys with values, such as 'name: Hello'")
        return Settings(root, path, values or {}, parent)

    @property
    def exists(self) -> bool:
        return self._path.is_file()

    def over(self, parent: "Settings") -> "Settings":
        """The same, inheriting from other settings."""
        return Settings(self._root, self._path, self._values, parent)

    def own(self) -> "Settings":
        """The same, with nothing inherited."""
        return Settings(self._root, self._path, self._values)

    def get(self, key: str) -> Any:
        return self._holder(key)._values.get(key)

    def names(self) -> list[str]:
        return [key for key in self._values if isinstance(key, str)]

    def section(self, key: str) -> "Settings":
        values = self.get(key)
        if not isinstance(values, dict | None):
            raise self.error(key, f"{printable(key)} must hold keys with values")
        return Settings(self._root, self._holder(key)._path, values or {})

    def words(self, key: str) -> list[str]:
        """The words of a string, or the items of a list."""
        value = self.get(key)
        if value is None or isinstance(value, str | int | float):
            return [] if value is None else str(value).split()
        if isinstance(value, list) and all(isinstance(word, str | int | float) for word in value):
            return list(map(str, value))
        raise self.error(key, f"{key} must be a string or a list of strings")

    def text(self, key: str) -> str:
        if not isinstance(value := self.get(key), str | int | float):
            raise self.error(key, f"{printable(key)} must be a string or a number")
        return str(value)

    def choice(self, key: str, *choices: str) -> str | None:
        value: str | None = self.get(key)
        if value not in (None, *choices):
            raise self.error(key, f"{key} must be {series(choices, 'or')}")
        return value

    def number(self, key: str, above: float = -inf, most: float = 1e18) -> float | None:
        if (value := self.get(key)) is None:
            return None
        try:
            number = float(value)  # YAML takes 1e3 for a string.
        except (TypeError, ValueError, OverflowError):
            raise self.error(key, f"{key} must be a number") from None
        if not above < number <= most:
            raise self.error(key, f"{key} must be above {above:g} and at most {most:g}")
        return number

    def error(self, key: str, cause: str) -> InputError:
        return self._root.error(self._holder(key)._path, cause)

    def _holder(self, key: str) -> "Settings":
        inherited = self._parent and self._values.get(key) is None
        return self._parent._holder(key) if self._parent and inherited else self


def with_constants(text: bytes, constants: Mapping[str, str]) -> bytes:
    """Fill in each ``{{name}}`` or ``{{name.variant}}`` that problem.yaml defines."""
    return re.sub(
        rb"\{\{([\w.]+)\}\}",
        lambda match: constants.get(match[1].decode(), match[0].decode()).encode(),
        text,
    )
