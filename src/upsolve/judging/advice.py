"""Sentences on the cause of a failure. Each needs evidence."""

import linecache
import re
import signal
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path

from upsolve.core.errors import UpsolveError
from upsolve.core.notes import Note, Topic
from upsolve.core.wording import printable
from upsolve.diagnosis.crashes import Crash, sanitizer_finding, trace
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.verdicts import Verdict
from upsolve.problems.interface import Test
from upsolve.running.building import CompileError
from upsolve.running.mentions import is_output
from upsolve.running.runs import MB, Limits, Run, Sender

_MOST_WARNINGS = 3
_MOST_FILES = 4
_FLUSH = {
    Sender.PROGRAM: (
        "The program holds its output in a buffer. Flush after each line: with cout << endl, "
        "fflush(stdout), print(..., flush=True) or your writer's own flush."
    ),
    Sender.INTERACTOR: (
        "The interactor printed more only once its input had ended. If that was its reply, the "
        "fault is not your program's: the interactor must flush each line."
    ),
}
_WARNING = re.compile(r"(?m)^(.+?):(\d+):\d+: warning: (.*) \[-W([\w-]+)=?\]$")
_FORMAT_TYPES = re.compile(r"of type .([^'’]+)., but argument \d+ has type .*?([^'‘’]+).}?$")  # noqa: RUF001

# No sanitizer sees what these warn of. The first kind is a mistake wherever it is reached.
_SURE_WARNINGS = ("uninitialized", "format", "overflow", "sequence-point", "unsequenced")
_DOUBTFUL_WARNINGS = ("maybe-uninitialized", "sometimes-uninitialized", "return-type")


def advise(submission: Submission, failure: Attempt, limits: Limits) -> list[Note]:
    """``failure`` is the shrunk one, and ``limits`` are the problem's."""
    run, build, sources = failure.run, submission.program.build, submission.program.sources
    has_crashed = failure.verdict in (Verdict.RTE, Verdict.MLE) and run.status != -signal.SIGKILL
    # In a conversation, a program may crash just because it was rejected.
    is_cut_off = failure.test.is_interactive and not has_crashed
    crash = None if is_cut_off else trace(run.long_stderr, sources, has_crashed)
    checked = sanitized_run(submission, failure, limits)
    finding = checked and sanitizer_finding(checked.long_stderr, sources)
    advice = []
    if found := finding or crash:
        lead = "The program crashed" if has_crashed else "A thread crashed"
        # If the program has said as much itself, the sanitizer only adds the line.
        if finding and not (has_crashed and crash and crash.cause == finding.cause):
            lead = "A sanitizer found an error"
        # A confined program could name any file in a false trace, to have it quoted.
        may_quote = not build.sandbox or Path(found.file or "") in sources
        advice.append(Note(Topic.CRASH, _sentence(lead, found, may_quote)))
    elif not failure.test.is_interactive:
        advice += (Note(Topic.OUTPUT, text) for text in _about_streams(failure))
    if run.unflushed:
        advice.append(Note(Topic.OUTPUT, _FLUSH[run.unflushed]))
    if failure.verdict == Verdict.WA and not failure.test.is_interactive:
        advice += (Note(Topic.FILES, text) for text in _about_files(failure))
    # Undefined behaviour that no sanitizer sees often changes with the build.
    is_steady = checked is not None and (
        checked.status == -signal.SIGKILL
        or (checked.status, checked.output) == (run.status, run.output)
    )
    advice += (
        Note(Topic.COMPILER, w) for w in _warnings(build.warnings, sources, finding, is_steady)
    )
    if failure.verdict in (Verdict.TLE, Verdict.MLE, Verdict.RTE) and failure.test.case_count:
        advice += (Note(Topic.OUTPUT, text) for text in _wrong_already(failure.test, run.output))
    return advice


def _sentence(lead: str, crash: Crash, quote: bool = True) -> str:
    linecache.checkcache(crash.file)
    code = linecache.getline(crash.file, crash.line).strip() if crash.file else ""
    place = f" at {crash.place}" if crash.file else ""
    quoted = f" That line is: {code}" if quote and 1 < len(code) <= 100 else ""
    return printable(f"{lead}{place}: {crash.cause.strip()[:300].rstrip('.')}.{quoted}")


def sanitized_run(submission: Submission, failure: Attempt, limits: Limits) -> Run | None:
    """The failing test again under the sanitizers, if the language and this machine have them."""
    if submission.program.build.language not in ("c", "cpp"):
        return None
    # A run that was stopped at a limit is given only a moment to show an error on its way there.
    has_ended = failure.verdict in (Verdict.WA, Verdict.RTE)
    seconds = 1 + 2 * failure.run.seconds if has_ended else 0.25
    try:
        sanitized = submission if submission.is_sanitized else submission.counterpart
        limits = limits._replace(seconds=seconds)
        return sanitized.run_sanitized(failure.test, limits, with_lines=True).run
    except (CompileError, UpsolveError):
        return None


def _about_streams(failure: Attempt) -> Iterator[str]:
    run, test = failure.run, failure.test
    if run.read_input is False and test.input.strip():
        if failure.verdict == Verdict.WA:
            yield (
                "The program ended without reading its input. If it opens files, give their names "
                "as --input-file and --output-file."
            )
        else:
            yield "The program had not yet read any of its input."
    elif failure.verdict == Verdict.WA and not run.output.strip():
        if run.stderr.strip() and test.check(run.long_stderr.encode()):
            yield "The right answer went to standard error, and nothing to standard output."
        else:
            yield "Nothing was printed, though the program ended normally."


def _about_files(failure: Attempt) -> Iterator[str]:
    """A file never stands in for the output, but one that looks like it is pointed out."""
    files = [*failure.run.files.items()][:_MOST_FILES]
    likely = [name for name, text in files if is_output(name) or failure.test.check(text)]
    for name in map(printable, likely[:1]):
        yield (
            f"The program also wrote {name}, which was not judged. If that is meant to be its "
            f"output, give --output-file {name}"
        )


def _warnings(
    messages: str, sources: Sequence[Path], finding: Crash | None, is_steady: bool
) -> list[str]:
    """The compiler's warnings that may explain the failure."""
    names = {source.name: str(source) for source in sources}
    warnings = [
        (Crash(text, names[Path(file).name], int(line)), kind)
        for file, line, text, kind in dict.fromkeys(_WARNING.findall(messages))
        if Path(file).name in names and (kind != "format" or _changes_the_value(text))
    ]
    if finding and "without returning a value" in finding.cause:
        # The sanitizer names the function's first line, and the compiler its last.
        later = [w for w, kind in warnings if kind == "return-type" and w.line >= finding.line]
        chosen = sorted(later, key=lambda warning: warning.line)[:1]
    elif finding:
        chosen = [w for w, kind in warnings if w.place == finding.place and kind != "unused-result"]
    else:
        kinds = _SURE_WARNINGS if is_steady else _SURE_WARNINGS + _DOUBTFUL_WARNINGS
        chosen = [warning for warning, kind in warnings if kind in kinds]
    return [_sentence("The compiler warns", each, not finding) for each in chosen[:_MOST_WARNINGS]]


def _changes_the_value(warning: str) -> bool:
    """Many mismatched formats are harmless, such as %d for a size or %lld for a long."""
    if not (types := _FORMAT_TYPES.search(warning)):
        return "expects a matching" in warning
    wanted, given = (re.sub(r"unsigned |long (?=long)", "", each) for each in types.groups())
    return wanted != given and "char (*)" not in given and types[2] != "long unsigned int"


def _wrong_already(test: Test, output: bytes) -> Iterator[str]:
    """Check the answers that an unfinished run has completed, with the right ones after them."""
    lines = output[: output.rfind(b"\n", 0, MB) + 1].splitlines(keepends=True)
    if not (complete := test.answered(b"".join(lines))):
        return
    right = test.answer.splitlines(keepends=True)
    # The last answer may have more lines to come, unless every answer is a single line.
    if len(right) != test.case_count or lines[-1].rstrip().endswith(b":"):
        complete -= 1

    def end_of_complete(text: list[bytes]) -> int:
        ends = range(1, len(text) + 1)
        return bisect_right(ends, complete, key=lambda end: test.answered(b"".join(text[:end])))

    mended = b"".join(lines[: end_of_complete(lines)] + right[end_of_complete(right) :])
    if complete and (faults := test.check(mended).faults) and faults[0].case < complete:
        case, reason = faults[0]
        yield f"Before it stopped, its answer to case {case + 1} was already wrong: {reason}."
