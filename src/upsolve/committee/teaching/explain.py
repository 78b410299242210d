"""A committee in words and in ASCII."""

from collections.abc import Iterator

from upsolve.canvas.sketch import columns
from upsolve.committee.model import Department, Result
from upsolve.committee.solving.votes import MAX_DISTRIBUTION_VOTERS
from upsolve.committee.teaching import chart_data
from upsolve.core.wording import series

_SKETCHED_MEMBERS = 16
_SKETCHED_RUNS = 13
_LONGEST_BAR = 30


def subject(case: Department) -> str:
    return f"{len(case.chances)} members, {case.seats} seats"


def answer(result: Result) -> str:
    return f"a tie has chance {result.chance}"


def sentences(result: Result) -> Iterator[str]:
    chances, seats, split = result.case.chances, result.case.seats, result.split
    if seats == len(chances):
        yield f"all {seats} members must sit, so there is nothing to choose"
    else:
        yield "put the members in order of their chance of a yes"
        yield "a split seats some number M from the low end, and the rest from the high end"
        yield f"some best committee is a split, and none beats M = {split}"
        yield f"that seats {ends(result)}"
    mean, _ = chart_data.moments(result)
    if result.chance:
        yield (
            f"on average {round(mean, 2) or float(f'{mean:.2g}'):.12g} of them say yes, "
            f"and the chance of exactly {seats // 2} is {result.chance}"
        )
    else:
        side = "yes" if mean > seats / 2 else "no"
        yield f"over half of any committee is certain to vote {side}, so no vote can tie"


def ends(result: Result) -> str:
    """Who sits from each end. A small committee's members are named, in the order of their bars."""
    seats, split = result.case.seats, result.split
    small = seats <= chart_data.NAMED_MEMBERS
    named = [one.number for one in chart_data.members(result, 2) if one.chosen] if small else []
    both = (split, "lowest", named[:split]), (seats - split, "highest", named[split:])
    return series(
        f"the {count} {end}" + (f" (member{'s' * (count > 1)} {series(who)})" if who else "")
        for count, end, who in both
        if count
    )


def sketch(result: Result) -> Iterator[str]:
    count, half = len(result.case.chances), result.case.seats // 2
    shown = chart_data.members(result, _SKETCHED_MEMBERS)
    yield "members by chance of a yes (# is chosen)"
    lines = columns([["member", member.number, rounded(member.chance, 4)] for member in shown])
    for line, member in zip(lines, shown, strict=True):
        mark = "#" if member.chosen else "."
        yield f"{line} {mark * (1 + round(member.chance * _LONGEST_BAR))}"
    if len(shown) < count:
        yield f"Summarised: {len(shown)} of {count} members are shown."
    yield ""
    votes = chart_data.votes(result, _SKETCHED_RUNS)
    yield "chance of each count of yes votes"
    names, top = columns([[run_name(run)] for run in votes]), max(votes.values())
    for name, (run, chance) in zip(names, votes.items(), strict=True):
        bar = "=" * round(chance / top * _LONGEST_BAR)
        if half in run:  # The answer may be too small for a float.
            figure = rounded(max(chance, 1e-300) if result.chance else 0, 4)
            yield f"{name}  {figure} {bar} <- a tie: {result.chance}"
        else:
            yield f"{name}  {rounded(chance, 4)} {bar}"
    yield from votes_notes(result, votes)


def rounded(chance: float, places: int) -> str:
    """Round a chance, but never show it as 0 or 1 when it is only close.

    >>> rounded(0.25, 2), rounded(1e-9, 2), rounded(0.999, 2), rounded(0, 2)
    ('0.25', '<.01', '>.99', '0.00')
    """
    text = f"{chance:.{places}f}"
    if chance in (0, 1) or float(text) not in (0, 1):
        return text
    return "<." + "1".zfill(places) if chance < 0.5 else ">." + "9" * places


def run_name(run: range) -> str:
    return f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0])


def votes_notes(result: Result, votes: dict[range, float]) -> list[str]:
    notes = {
        "Summarised: each bar but the tie is the likeliest count of a run.": max(map(len, votes))
        > 1,
        "Unlikely counts are cropped.": sum(map(len, votes)) <= result.case.seats,
        "All but the tie is the normal approximation.": result.case.seats > MAX_DISTRIBUTION_VOTERS,
    }
    return [note for note, applies in notes.items() if applies]
