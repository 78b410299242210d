"""Keeps a class's judgements small, however many students fail on the same large test."""

import hashlib
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from upsolve.core.files import write_whole
from upsolve.judging.grading.scoreboard import Cell
from upsolve.judging.verdicts import Verdict

_MOST_OUTPUT = 1 << 16
_SHARED_FIELDS = ("input", "expected", "original", "original_expected", "slow_case")


class SharedTexts:
    """A worker leaves each input and answer in a folder, from which the parent reads it once.

    So no copy of a text waits in the queue of results, and all the cells share one.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: dict[str, str] = {}

    def packed(self, cell: Cell) -> Cell:
        """The cell with digests for those texts, and with a long output compressed."""
        if not (judgement := cell.judgement):
            return cell
        sets = []
        for result in judgement.sets:
            tests = (replace(t, stderr="") if t.verdict == Verdict.AC else t for t in result.tests)
            sets.append(replace(result, tests=tuple(tests)))
        if (example := judgement.counterexample) and len(example.output) > _MOST_OUTPUT:
            whole = zlib.compress(example.output.encode(errors="surrogatepass"), level=1)
            cell = replace(cell, long_output=whole)
            example = replace(example, output=example.output[:_MOST_OUTPUT])
        judgement = replace(judgement, sets=tuple(sets), counterexample=example)
        return _with_texts(replace(cell, judgement=judgement), self._store)

    def unpacked(self, cell: Cell) -> Cell:
        return _with_texts(cell, self._load)

    def _store(self, text: str) -> str:
        data = text.encode(errors="surrogatepass")
        path = self._folder / hashlib.sha256(data).hexdigest()
        if not path.exists():
            write_whole(path, data)
        return path.name

    def _load(self, digest: str) -> str:
        if digest not in self._loaded:
            data = (self._folder / digest).read_bytes()
            self._loaded[digest] = data.decode(errors="surrogatepass")
        return self._loaded[digest]


def _with_texts(cell: Cell, change: Callable[[str], str]) -> Cell:
    if not cell.judgement or not (example := cell.judgement.counterexample):
        return cell
    texts = {name: getattr(example, name) for name in _SHARED_FIELDS}
    changed: dict[str, Any] = {name: change(text) for name, text in texts.items() if text}
    judgement = replace(cell.judgement, counterexample=replace(example, **changed))
    return replace(cell, judgement=judgement)
