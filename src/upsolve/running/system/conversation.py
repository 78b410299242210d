"""Carries a conversation between a program and an interactor, and sees who fails first.

Which of two processes ends first depends on the machine's load, so the order is kept by cause and
not by the clock. Neither side ever finds a closed pipe when it writes. The interactor learns that
the program has gone only once it has read all that was said and waits for more. So a rejection that
comes before then is about what the program said.
"""

import fcntl
import os
import select
import sys
import termios
import time
from collections.abc import Collection
from contextlib import ExitStack, suppress
from itertools import permutations
from typing import Any

from upsolve.running.runs import Limits, Sender, Stop
from upsolve.running.system import launcher, processes
from upsolve.running.transcript import Transcript

_CHUNK_BYTES = 1 << 16
# A run is cut short before this much is recorded, so the relay's own room changes no verdict.
_PIPE_BYTES = 1 << 20
_LOOK_SECONDS = 0.04
_QUICK_LOOK_SECONDS = 0.001  # This serves while only the end of the conversation is awaited.
_DOUBT_SECONDS = 1.0  # A side that may wake by itself is stuck only after this long.
_LAST_WORDS_SECONDS = 0.3
_KEPT_STDERR_BYTES = 1 << 17


class Channel:
    """One direction of the conversation: a named pipe, or two if what passes is recorded."""

    def __init__(self, folder: str, sender: Sender, is_relayed: bool, stack: ExitStack) -> None:
        self.sender, self.is_relayed = sender, is_relayed
        self.entrance = f"{folder}/{sender}"
        self.exit = f"{self.entrance}-relayed" if is_relayed else self.entrance
        self.pending = b""
        self.delivered = 0
        self.is_open = True  # Someone may still write to its entrance.
        self._writers: dict[str, int] = {}
        self._readers: dict[str, int] = {}
        stack.callback(self._close)
        for path in {self.entrance, self.exit}:
            os.mkfifo(path)
            self._readers[path] = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            self._writers[path] = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
        self.reader, self.writer = self._readers[self.entrance], self._writers[self.exit]
        with suppress(AttributeError, PermissionError):  # Only Linux can, and it has a quota.
            fcntl.fcntl(self.writer, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    @property
    def is_held(self) -> bool:
        """Whether its listener is being kept from the end of its input."""
        return self.exit in self._writers

    def release(self, path: str) -> None:
        """Stop holding a pipe open, so that its reader may come to the end of it."""
        if path in self._writers:
            os.close(self._writers.pop(path))

    def unread(self, path: str) -> int:
        count = fcntl.ioctl(self._readers[path], termios.FIONREAD, bytes(4))
        return int.from_bytes(count, sys.byteorder)

    @property
    def is_empty(self) -> bool:
        return not (self.pending or self.unread(self.entrance) or self.unread(self.exit))

    def pass_on(self) -> None:
        try:
            written = os.write(self.writer, self.pending) if self.pending else 0
        except BlockingIOError:
            return
        self.pending, self.delivered = self.pending[written:], self.delivered + written

    def _close(self) -> None:
        for descriptor in (*self._writers.values(), *self._readers.values()):
            os.close(descriptor)


class Side:
    """One of the two, as its launcher runs it."""

    def __init__(
        self, pid: int, orders: int, replies: int, limits: Limits, inlet: str, outlet: str
    ) -> None:
        self.pid, self.orders, self.replies, self.limits = pid, orders, replies, limits
        self._pipes = inlet, outlet
        self.has_ended = False
        self.reply: Any = None
        self.sleep = processes.Sleep([], *self._pipes)  # It slept so when both were last at rest.
        self.still_seconds = 0.0  # It has slept in that way for this long.
        self.idle_seconds = 0.0  # It has slept for this long in all when it was its turn.

    def end(self, reply: Any) -> None:
        self.has_ended, self.reply = True, reply

    @property
    def status(self) -> int | None:
        """Its exit status, if it has exited by itself and within its limits."""
        exited = isinstance(self.reply, tuple) and self.reply[0] == Stop.EXITED
        return self.reply[1] if exited else None

    def stop(self, reason: Stop) -> None:
        if not self.has_ended:
            launcher.send(self.orders, str(reason))
            self.end(launcher.receive(self.replies))

    def look(self) -> processes.Sleep | None:
        return None if self.has_ended else processes.sleep_below(self.pid, *self._pipes)

    def cpu_seconds(self) -> float:
        return processes.survey(processes.children(self.pid))[0]

    def note(self, sleep: processes.Sleep, seconds: float) -> None:
        """It was seen asleep, ``seconds`` after the last look."""
        self.still_seconds = self.still_seconds + seconds if sleep == self.sleep else 0.0
        self.sleep = sleep

    @property
    def waits(self) -> bool:
        """Whether it waits for its partner: to be told something, or to be listened to."""
        return not self.has_ended and bool(self.sleep.readers or self.sleep.writers)

    def stirs_beside(self, partner: "Side") -> bool:
        """Whether it wakes by itself, now or later, while its partner goes on waiting."""
        lag = partner.still_seconds - self.still_seconds
        is_left_alone = partner.still_seconds > 0 or partner.sleep.has_timer
        return (self.sleep.has_timer and is_left_alone) or lag > _DOUBT_SECONDS


class Host:
    """Sits between the two sides. It records what passes, unless ``chunks`` is 0.

    With ``ends_line``, it adds a line break if the program leaves its last line without one.
    """

    def __init__(self, folder: str, chunks: float, ends_line: bool, stack: ExitStack) -> None:
        self.queries = Channel(folder, Sender.PROGRAM, chunks > 0, stack)
        self.replies = Channel(folder, Sender.INTERACTOR, chunks > 0, stack)
        self.debug = Channel(folder, Sender.DEBUG, False, stack) if chunks else None
        self.transcript, self.stderr = Transcript(), b""
        self.is_cut_short = False  # There was more to record than ``chunks`` allows.
        self.told_the_end = self.is_deadlocked = False
        self.spoke_late: set[Sender] = set()
        self._chunks, self._chunks_left, self._ends_line = chunks, chunks, ends_line
        self._doubt_seconds = 0.0  # The interactor may have been waiting for more for this long.

    @property
    def was_heard(self) -> bool:
        """Whether the interactor has read anything, or come to the end of its input."""
        queries = self.queries
        has_read = not queries.is_relayed or queries.delivered > queries.unread(queries.exit)
        return has_read or not queries.is_held

    @property
    def is_clogged(self) -> bool:
        """Whether both were writing when the deadlock was found."""
        return self.is_deadlocked and bool(self._program.sleep.writers)

    def conduct(self, program: Side, interactor: Side, passing: Collection[int]) -> None:
        """Return when both have ended. The interactor must have started before the program."""
        self._program, self._interactor = program, interactor
        self.replies.release(self.replies.entrance)
        looked = time.monotonic()
        while not (program.has_ended and interactor.has_ended):
            is_closing = program.has_ended and self.queries.is_held
            pause = _QUICK_LOOK_SECONDS if is_closing else _LOOK_SECONDS
            self._step(pause)
            if interactor.has_ended and interactor.status not in passing:
                program.stop(Stop.PARTNER)
            if self._chunks_left < 0 and not (program.has_ended or interactor.has_ended):
                self.is_cut_short = True
                program.stop(Stop.PARTNER)
                interactor.stop(Stop.PARTNER)
            if (passed := time.monotonic() - looked) >= pause:
                looked += passed
                # If this process was itself kept waiting, it does not know what happened meanwhile.
                self._look(min(passed, 3 * _LOOK_SECONDS))
        while self._step(0):
            pass

    def _step(self, timeout: float) -> bool:
        """Pass on what has been said, and note who has ended. Return whether anything was said."""
        listeners = {self.debug: None, self.queries: self._interactor, self.replies: self._program}
        sides = [side for side in (self._interactor, self._program) if not side.has_ended]
        heard, spoken = [], []
        for channel, listener in listeners.items():
            if channel is None:
                continue
            is_unheard = not listener or listener.has_ended or self.is_deadlocked
            if is_unheard:
                channel.pending = b""
            if channel.pending:
                spoken.append(channel)
            elif channel.is_open and (channel.is_relayed or is_unheard):
                heard.append(channel)
        waited = [*(channel.reader for channel in heard), *(side.replies for side in sides)]
        ready = select.select(waited, [channel.writer for channel in spoken], [], timeout)[0]
        for channel in spoken:
            channel.pass_on()
        heard = [channel for channel in heard if channel.reader in ready]
        for channel in heard:
            self._hear(channel)
        for side in sides:
            if side.replies in ready:
                side.end(launcher.receive(side.replies))
        return bool(heard)

    def _hear(self, channel: Channel) -> None:
        try:
            chunk = os.read(channel.reader, _CHUNK_BYTES)
        except BlockingIOError:  # The other side has read it first.
            return
        if not chunk:
            channel.is_open = False
            channel.release(channel.exit)
        elif self.is_deadlocked:
            if not self.is_clogged:
                self.spoke_late.add(channel.sender)
        elif self._chunks:
            self._relay(channel, chunk)

    def _relay(self, channel: Channel, chunk: bytes) -> None:
        self.transcript.add(channel.sender, chunk)
        self._chunks_left -= 1 + len(chunk) // 512
        if channel is self.debug:
            self.stderr = (self.stderr + chunk)[-_KEPT_STDERR_BYTES:]
        else:
            channel.pending = chunk
            channel.pass_on()

    def _look(self, seconds: float) -> None:
        """If neither side is at work, find out who waits for whom, and charge the other."""
        program, interactor = self._program, self._interactor
        has_read_all = self.queries.is_empty
        living = [side for side in (program, interactor) if not side.has_ended]
        sleeps = {}
        for side in living:
            if not (sleep := side.look()):
                return
            sleeps[side] = sleep
        if not sleeps:
            return
        for side, sleep in sleeps.items():
            side.note(sleep, seconds)
        if program.has_ended and has_read_all and self.queries.is_held:
            self._tell_the_end(seconds)
        if not (program.waits and interactor.waits):
            is_our_turn = interactor.has_ended or (interactor.waits and not program.has_ended)
            self._charge(program if is_our_turn else interactor, seconds)
        elif self._is_stuck:
            self._end_deadlock()
        elif restless := [side for side, other in permutations(living) if side.stirs_beside(other)]:
            self._charge(restless[-1], seconds)  # If both are, it is the interactor.

    def _charge(self, side: Side, seconds: float) -> None:
        program = self._program
        side.idle_seconds += seconds
        if side.idle_seconds <= side.limits.wall_seconds:
            return
        side.idle_seconds = 0.0
        if program.waits and self._interactor.waits:
            self._end_deadlock()
        else:  # Where the system does not show who waits for whom, it is the program's turn.
            (side if program.has_ended or program.waits else program).stop(Stop.WALL)

    def _tell_the_end(self, seconds: float) -> None:
        """The program has gone and all was read. End the interactor's input if it wants more."""
        sleep, queries = self._interactor.sleep, self.queries
        if self._ends_line and Sender.PROGRAM in self.transcript.mid_line:
            self._relay(queries, b"\n")
            return
        if sleep.is_unnamed or (sleep.readers and sleep.has_timer):  # Only time can tell.
            self._doubt_seconds += seconds
            self.told_the_end = self._doubt_seconds > _DOUBT_SECONDS
        else:  # Threads that take turns can all seem asleep in one look, so it takes two.
            self.told_the_end = bool(sleep.readers and self._interactor.still_seconds)
        # After a clean exit, certainty is not worth a second on every test.
        if self.told_the_end or (self._program.status == 0 and not processes.shows_waiting()):
            queries.release(queries.exit)

    @property
    def _is_stuck(self) -> bool:
        sides = self._interactor, self._program
        enough = 2 * _LOOK_SECONDS if all(side.sleep.is_sure for side in sides) else _DOUBT_SECONDS
        return all(side.still_seconds >= enough and not side.sleep.has_timer for side in sides)

    def _end_deadlock(self) -> None:
        """End the input of both. Whoever then says something may have held it in a buffer."""
        self.is_deadlocked = True
        for channel in self.queries, self.replies:
            channel.release(channel.exit)
        used = {side: side.cpu_seconds() for side in (self._program, self._interactor)}
        deadline = time.monotonic() + _LAST_WORDS_SECONDS
        while not all(side.has_ended for side in used):
            self._step(_LOOK_SECONDS)
            for side in used if time.monotonic() > deadline else ():
                # One that is only waiting for a core has not had its turn yet.
                if side.look() or side.cpu_seconds() > used[side] + _LAST_WORDS_SECONDS:
                    side.stop(Stop.DEADLOCK)
