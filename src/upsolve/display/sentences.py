"""What is said of a failing case, in the same words in the terminal and on a page."""

import os
from pathlib import Path

from upsolve.core.wording import plural, printable
from upsolve.diagnosis.suspects import can_locate
from upsolve.formats.structures import Kind, Structure
from upsolve.judging import Counterexample, Judgement, Verdict
from upsolve.problems.interface import Basis

_MOST_STRUCTURES = 4
_UNITS = {
    Kind.TREE: "node",
    Kind.GRAPH: "node",
    Kind.GRID: "cell",
    Kind.POINTS: "point",
    Kind.POLYGON: "corner",
    Kind.INTERVALS: "interval",
    Kind.PERMUTATION: "value",
}
_BASES = {
    Basis.OFFICIAL: "is validated: it is official data, or it has passed the problem's rules.",
    Basis.VALIDATOR: "is validated: it has passed the problem's validator.",
    Basis.FORMAT: "keeps to format.txt.",
    Basis.GENERATOR: "is like those that the generator prints.",
    Basis.STATEMENT: "keeps to the limits that were read from the statement.",
    Basis.SAMPLES: "keeps only to what the samples have in common.",
}
_DOUBT = "This input is not validated: check that it keeps to the problem's rules."


def is_doubtful(example: Counterexample) -> bool:
    """Whether the input may break the problem's rules, so that a right program could fail on it."""
    return bool(example.assumptions) or _has_no_basis(example)


def _has_no_basis(example: Counterexample) -> bool:
    return not example.validated and example.basis in (Basis.OFFICIAL, Basis.VALIDATOR)


def basis(example: Counterexample) -> str:
    """Why the input should be legal."""
    reason = _BASES[example.basis]
    if example.basis == Basis.GENERATOR and not example.shrunk:
        reason = "is as the generator printed it."
    if _has_no_basis(example):
        return _DOUBT
    return f"{_DOUBT} It {reason}" if is_doubtful(example) else f"This input {reason}"


def difference(example: Counterexample) -> str:
    """Where the outputs part. It is empty if that is unknown, or if each is one short word."""
    if not (found := example.difference) or not example.output.strip():
        return ""
    theirs, ours = found.output, found.expected
    if not found.alike and all(
        len(t.split(None, 1)) < 2 for t in (example.output, example.expected)
    ):
        return ""
    place = f"line {theirs.line}, word {theirs.word}"
    place += f", character {found.alike + 1}" if found.alike else ""
    if (ours.line, ours.word) != (theirs.line, theirs.word) and ours.length and theirs.length:
        place += f" (in the right output, line {ours.line}, word {ours.word})"
    if not found.is_wrong:
        return (
            f"The outputs first differ at {place}. That need not be the fault, "
            "since a checker decides, and other outputs may be right too."
        )
    return f"The first {'wrong' if theirs.length else 'missing'} word is at {place}."


def has_answer(example: Counterexample) -> bool:
    """A crash can be found with no reference, and then no right output is known."""
    return bool(example.expected) or example.case is not None


def suspects_note(example: Counterexample) -> str:
    return example.suspects_note or ("" if example.suspects else "No line stands out.")


def could_locate(judgement: Judgement) -> bool:
    """Whether ``--locate`` was not given, and would serve this failure."""
    example, source = judgement.counterexample, Path(judgement.program)
    return (
        example is not None
        and example.suspects is None
        and judgement.verdict in (Verdict.WA, Verdict.RTE)
        and os.path.isfile(source)  # It may be a command, or the name of a function.
        and can_locate(source)
    )


def shown_structures(example: Counterexample) -> list[Structure]:
    """Those of the case at fault, or else the first few."""
    # A first case at fault says nothing, since an output that is checked whole counts as one case.
    shown = [s for s in example.structures if not example.case or s.case in (None, example.case)]
    return shown[:_MOST_STRUCTURES]


def title(structure: Structure) -> str:
    name = f" ({printable(structure.name)})" if structure.name else ""
    case = "" if structure.case is None else f" of case {structure.case + 1}"
    return f"The {structure.kind}{name}{case}"


def too_large(structure: Structure) -> str:
    size = plural(structure.size, _UNITS[structure.kind])
    return f"{title(structure)}: not drawn, since a picture would be too crowded to read ({size})."
