"""The programs that stand on the judge's side: reference, validator, checker and generator."""

from dataclasses import dataclass

from upsolve.running.programs import Program


@dataclass(frozen=True, kw_only=True)
class Tools:
    """What the user brings to a problem. Each takes the place of the problem's own."""

    reference: Program | None = None
    validator: Program | None = None
    checker: Program | None = None
    generator: Program | None = None
    tolerance: float | None = None
