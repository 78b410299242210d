"""A package's own output validators, which may talk to the program, score it, or run it again."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePath

from upsolve.core.wording import quote
from upsolve.problems.folders.checkers import (
    JUNK,
    Checker,
    one_line,
    passes_anything,
    place_of,
    rejection,
    trial_outputs,
)
from upsolve.problems.folders.contents import Contents, Rules
from upsolve.problems.folders.conversing import converse
from upsolve.problems.folders.programs import PackagePrograms
from upsolve.problems.interface import Checked, Result, Test
from upsolve.problems.tools import TOOL_LIMITS, Tool, ToolError, error_summary
from upsolve.running.programs import Launch
from upsolve.running.runs import FolderName, Run, Said, Sender, Stop

_ACCEPTED, _WRONG = 42, 43
_LIMITS = TOOL_LIMITS._replace(seconds=60)  # This is the format's default.
_PLACES = PurePath("input"), PurePath("answer"), FolderName("feedback")
_MOST_LINES = 4
_NEXT_PASS = "feedback/nextpass.in"

_Files = Mapping[str, bytes | None]


class OutputValidators(Checker):
    """Each runs as VALIDATOR INPUT ANSWER FEEDBACK_DIR, and reads what the program prints."""

    def __init__(self, contents: Contents, programs: PackagePrograms) -> None:
        self._paths, self._programs = contents.output_validators, programs
        self._passes, self.is_interactive = contents.passes, contents.is_interactive
        self.needs_answer = not self.is_interactive or any(
            piece.stat().st_size > 1 for s in contents.sets for t in s.tests for piece in t.answer
        )
        self._is_tried = False

    def check(self, test: Test, output: bytes, rules: Rules) -> Checked:
        self._try_out(test, rules)
        return self._validate(test, rules, _files(test), output)[0]

    def run(self, test: Test, rules: Rules, launch: Launch) -> Result:
        """Run the program once for each pass. The feedback folder is kept from one to the next."""
        self._try_out(test, rules)
        files, total = _files(test), None
        for number in range(1, self._passes + 1):
            run, checked, feedback = self._one_pass(test, rules, launch, files)
            total = _with_pass(total, run, number)
            if not checked or not run.ok or self._passes == 1 or _NEXT_PASS not in feedback:
                return Result(total, checked)
            files = {**files, **feedback}
            files["input"] = files.pop(_NEXT_PASS)
        title = next(self._ways(self._paths[0])).title
        raise ToolError(f"{title} asks for more than {self._passes} passes on {place_of(test)}")

    def _one_pass(
        self, test: Test, rules: Rules, launch: Launch, files: _Files
    ) -> tuple[Run, Checked | None, Mapping[str, bytes]]:
        if not self.is_interactive:
            run = launch.run(files["input"] or b"")
            return (
                (run, *self._validate(test, rules, files, run.output))
                if run.ok
                else (run, None, {})
            )
        failures = []
        arguments: list[str | PurePath] = [*_PLACES, *rules.output_arguments]
        for tool in self._ways(self._paths[0]):
            talk = converse(launch, tool, arguments, files, (_ACCEPTED,), test, _LIMITS)
            if talk.program_failed_first:
                return talk.program, None, {}
            if (checked := _verdict(tool, talk.interactor, test)) is not None:
                return talk.program, checked, talk.interactor.files
            failures.append(tool.failure(talk.interactor, place_of(test)))
        raise _misbehaves(failures[0])

    def _validate(
        self, test: Test, rules: Rules, files: _Files, output: bytes
    ) -> tuple[Checked, Mapping[str, bytes]]:
        """Every validator must accept. The last one's score counts."""
        checked = Checked(0, ())
        for path in self._paths:
            failures = []
            for tool in self._ways(path):
                run = tool.run(output, [*_PLACES, *rules.output_arguments], _LIMITS, files)
                if (verdict := _verdict(tool, run, test)) is not None:
                    checked = verdict
                    break
                failures.append(tool.failure(run, place_of(test)))
            else:
                raise _misbehaves(failures[0])
            if not checked:
                break
        return checked, run.files

    def _try_out(self, test: Test, rules: Rules) -> None:
        """The format lets an answer file hold anything, so only wrong outputs are tried."""
        if self._is_tried:
            return
        passed = {}
        for output in [JUNK, b""] if self.is_interactive else [*trial_outputs(test.answer), b""]:
            with suppress(ToolError):  # A crash is neither a pass nor a rejection.
                checked, feedback = self._validate(test, rules, _files(test), output)
                is_final = self._passes == 1 or _NEXT_PASS not in feedback
                # In a problem that is scored, any output may be worth something.
                is_weighed = checked.score is not None or checked.multiplier not in (None, 1)
                passed[output] = checked and is_final and not is_weighed
        if passed and all(passed.values()):
            tool = next(self._ways(self._paths[0]))
            raise ToolError(passes_anything(tool, next(iter(passed)), test))
        self._is_tried = True

    def _ways(self, path: Path) -> Iterator[Tool]:
        return self._programs.tools("output validator", path)


def _files(test: Test) -> dict[str, bytes | None]:
    return {"input": test.input, "answer": test.answer, "feedback": None}


def _verdict(tool: Tool, run: Run, test: Test) -> Checked | None:
    """What a validator's run has decided, or None if it has not ended as the format says."""
    if run.stop != Stop.EXITED or run.status not in (_ACCEPTED, _WRONG):
        return None
    if run.status == _WRONG:
        messages = (run.files.get(f"feedback/{to}message.txt", b"") for to in ("judge", "team"))
        words = next(filter(None, map(_gist, messages)), "") or error_summary(run)
        return rejection("the output validator rejects it" + (f": {words}" if words else ""))

    def number(name: str) -> float | None:
        if (text := run.files.get(f"feedback/{name}")) is None:
            return None
        with suppress(ValueError):
            if math.isfinite(value := float(text)):
                return value
        written = quote(one_line(text))
        raise ToolError(f"{tool.title} writes {written} to {name} on {place_of(test)}: no number")

    return Checked(0, (), number("score.txt"), number("score_multiplier.txt"))


def _gist(message: bytes) -> str:
    """A long message is a log of the conversation, which ends with the reason."""
    lines = message.strip().splitlines()
    return one_line(message if len(lines) <= _MOST_LINES else lines[-1])


def _misbehaves(failure: ToolError) -> ToolError:
    return ToolError(f"{failure}; it must exit with {_ACCEPTED} or {_WRONG}")


def _with_pass(earlier: Run | None, run: Run, number: int) -> Run:
    """Each pass has the whole limits, so the slowest and the largest count."""
    if earlier is None:
        return run
    heading = Said(Sender.JUDGE, f"The program is started again, for pass {number}.")
    return run._replace(
        seconds=max(earlier.seconds, run.seconds),
        memory=max(earlier.memory, run.memory),
        transcript=(*earlier.transcript, heading, *run.transcript) if earlier.transcript else (),
    )
