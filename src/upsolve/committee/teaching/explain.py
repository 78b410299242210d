"""A committee in words and in ASCII."""

from collections.abc import Iterator

from upsolve.canvas.sketch import columns
from upsolve.committee.model import Department, Result
from upsolve.committee.solving.votes import MAX_DISTRIBUTION_VOTERS
from upsolve.committee.teaching import chart_data
from upsolve.core.wording import series

_NAMED_MEMBERS = 8
_SKETCHED_MEMBERS = 12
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
        yield "some best committee comes from the two ends of the order by chance of a yes"
        ends = (split, "lowest"), (seats - split, "highest")
        chosen = series(f"the {count} {end}" for count, end in ends if count)
        if seats <= _NAMED_MEMBERS:
            chosen += f": members {series(member + 1 for member in result.members)}"
        yield f"no split beats {chosen}"
    mean, _ = chart_data.moments(result)
    if result.chance:
        yield (
            f"on average {round(mean, 2) or float(f'{mean:.2g}'):.12g} of them say yes, "
            f"and the chance of exactly {seats // 2} is {result.chance}"
        )
    else:
        side = "yes" if mean > seats / 2 else "no"
        yield f"over half of any committee is certain to vote {side}, so no vote can tie"


def sketch(result: Result) -> Iterator[str]:
    count, half = len(result.case.chances), result.case.seats // 2
    shown = chart_data.members(result, _SKETCHED_MEMBERS)
    yield "members by chance of a yes (# is chosen)"
    for line, member in zip(columns([[rounded(m.chance, 4)] for m in shown]), shown, strict=True):
        mark = "#" if member.chosen else "."
        yield f"{line} {mark * (1 + round(member.chance * _LONGEST_BAR))}"
    if len(shown) < count:
        yield f"Summarised: {len(shown)} of {count} members, evenly spaced."
    yield ""
    votes = chart_data.votes(result, _SKETCHED_RUNS)
    yield "chance of each count of yes votes"
    lines = columns([[run_name(run), rounded(chance, 4)] for run, chance in votes.items()])
    for line, (run, chance) in zip(lines, votes.items(), strict=True):
        bar = "=" * round(chance / max(votes.values()) * _LONGEST_BAR)
        yield f"{line} {bar} <- a tie" if half in run else f"{line} {bar}"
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
        "Summarised: a bar is the likeliest count of its run.": max(map(len, votes)) > 1,
        "Unlikely counts are cropped.": sum(map(len, votes)) <= result.case.seats,
        "This is the normal approximation.": result.case.seats > MAX_DISTRIBUTION_VOTERS,
    }
    return [note for note, applies in notes.items() if applies]
