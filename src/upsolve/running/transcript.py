"""Records a conversation in bounded memory."""

from collections import deque

from upsolve.running.runs import Said, Sender

_FIRST_LINES, _LAST_LINES, _LINE_BYTES = 2000, 8000, 1000


class Transcript:
    """The first and the last lines of a conversation, each cut to a length."""

    def __init__(self) -> None:
        self._first: list[tuple[Sender, bytearray]] = []
        self._last: deque[tuple[Sender, bytearray]] = deque(maxlen=_LAST_LINES)
        self._open: dict[Sender, bytearray] = {}  # These lines have not ended yet.
        self._count = 0

    def add(self, sender: Sender, chunk: bytes) -> None:
        *whole, rest = chunk.split(b"\n")
        for piece in whole:
            self._extend(sender, piece)
            del self._open[sender]
        if rest:
            self._extend(sender, rest)

    def _extend(self, sender: Sender, piece: bytes) -> None:
        if (line := self._open.get(sender)) is None:
            line = self._open[sender] = bytearray()
            (self._first if self._count < _FIRST_LINES else self._last).append((sender, line))
            self._count += 1
        line += piece[: _LINE_BYTES + 1 - len(line)]

    @property
    def mid_line(self) -> set[Sender]:
        """The sides that have begun a line and not ended it."""
        return self._open.keys() - {Sender.DEBUG}

    def lines(self) -> list[Said]:
        def said(sender: Sender, line: bytearray) -> Said:
            text = line[:_LINE_BYTES].decode(errors="backslashreplace").removesuffix("\r")
            return Said(sender, text + " ..." * (len(line) > _LINE_BYTES))

        lines = [said(*each) for each in (*self._first, *self._last)]
        if missing := self._count - len(lines):
            lines.insert(_FIRST_LINES, Said(Sender.JUDGE, f"{missing:,} lines are left out here."))
        return lines
