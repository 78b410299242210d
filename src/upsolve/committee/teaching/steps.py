"""The steps of each method that solves committee. A chance is a float or a Decimal."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from upsolve.canvas.excerpts import cropped, spread
from upsolve.canvas.steps import StepLog
from upsolve.canvas.tables import Row, Table
from upsolve.committee.model import Department, Result
from upsolve.committee.solving import PUZZLE, methods
from upsolve.committee.solving.methods import Voter
from upsolve.committee.solving.votes import tie_curve
from upsolve.committee.teaching import chart_data, explain
from upsolve.core.wording import plural, series, some

_MOST_TABLES = 9
_MOST_ROWS = 13
_WHOLE_TABLE = 8  # The table of a larger committee is cropped to its last rows.
_LAST_ROWS = 4


class _YesCounts:
    """Keeps the last rows of the table that the method is filling."""

    def __init__(self, seats: int) -> None:
        self._seats = seats
        most = seats if seats <= _WHOLE_TABLE else _LAST_ROWS
        self._rows: deque[tuple[Any, int, list[Any]]] = deque(maxlen=most)

    def on_row(self, yes: Any, fewest: int, chances: list[Any]) -> None:
        self._rows.append((yes, fewest, chances))

    def table(self, split: int) -> Table:
        counts, rows = range(self._rows[0][1], self._seats // 2 + 1), []
        for voted, (yes, fewest, chances) in enumerate(self._rows, self._seats - len(self._rows)):
            known = dict(enumerate(chances, fewest))
            cells = [_chance(known[count], 3) if count in known else "" for count in counts]
            tie = "tie" if voted + 1 == self._seats else ""
            rows.append(Row([voted + 1, _chance(yes, 3), *cells], tie))
        heading = ["voter", "p", *(f"{count} yes" for count in counts)]
        return Table(f"Yes counts, M = {split}", heading, rows, self._note())

    def _note(self) -> str:
        crop = cropped(rows=(len(self._rows), self._seats))
        return f"Only the counts that can still end in a tie are kept. {crop}".strip()


def scan(case: Department, log: StepLog) -> Result:
    counts, curve = _YesCounts(case.seats), list[Any]()
    unshown: dict[int, Table] = {}

    def on_split(split: int, chance: Any) -> None:
        record = not curve or chance > max(curve)
        curve.append(chance)
        if log.admits("split", most=_MOST_TABLES):
            rule = "" if split else "an entry is (1 - p) times the one above, plus p times the one "
            log.add(
                f"split M = {split} seats {_ends(case, split)}",
                rule and f"{rule}above and to the left",
                f"the chance of a tie is {_chance(chance)}",
                picture=counts.table(split),
            )
        elif record:
            unshown.clear()
            unshown[split] = counts.table(split)

    log.add(_sorted(case), f"fill a table for each of the {case.seats + 1} splits")
    result = methods.scan(case, counts.on_row, on_split)
    if table := unshown.get(result.split):
        log.add(f"split M = {result.split} seats {_ends(case, result.split)}", picture=table)
    splits, best = sorted({*spread(len(curve), _MOST_ROWS), result.split}), curve[result.split]
    rows = [
        Row(
            [m, _chance(curve[m])],
            "best" if m == result.split else "",
            False,
            _share(curve[m], best),
        )
        for m in splits
    ]
    note = cropped(splits=(len(splits), len(curve)))
    log.add(
        f"compare the splits: the first of the best is M = {result.split}, with {result.chance}",
        picture=Table("The chance for each split", ["M", "tie"], rows, note),
    )
    return result


def search(case: Department, log: StepLog) -> Result:
    half, counts, left = case.seats // 2, _YesCounts(case.seats), range(case.seats + 1)

    def on_test(split: int, one_short: Any, enough: Any, past: bool) -> None:
        nonlocal left
        left = range(left.start, split + 1) if past else range(split + 1, left.stop)
        rows = [
            Row([yes, _chance(chance)], share=_share(chance, max(one_short, enough)))
            for yes, chance in ((half - 1, one_short), (half, enough))
        ]
        if one_short or enough:
            why = f"{half - 1} yes among them is {'at least as' if past else 'less'} likely"
            why = f"a count of {why} {'as' if past else 'than'} {half}"
        else:
            why = f"neither count can happen, as too {'few' if past else 'many'} of them say yes"
        log.add(
            f"splits {split} and {split + 1} share {plural(case.seats - 1, 'member')}",
            f"{why}, so the peak is {'at or before' if past else 'after'} M = {split}",
            f"that leaves M = {left[0]}" + (f" to {left[-1]}" if len(left) > 1 else ""),
            picture=Table(f"Those shared by {split} and {split + 1}", ["yes", "chance"], rows),
        )

    log.add(_sorted(case), f"bisect on the split M, from 0 to {case.seats}")
    result = methods.search(case, counts.on_row, on_test)
    log.add(
        f"split M = {result.split} seats {_ends(case, result.split)}",
        f"its table gives a tie the chance {result.chance}",
        picture=counts.table(result.split),
    )
    return result


def brute(case: Department, log: StepLog) -> Result:
    tries, records = 0, list[tuple[int, Sequence[Voter], Any]]()

    def on_committee(voters: Sequence[Voter], chance: Any) -> None:
        nonlocal tries
        tries += 1
        if not records or chance > records[-1][2] + records[-1][2] / 10**12:
            records.append((tries, voters, chance))

    result = methods.brute(case, on_committee)
    log.add(
        f"list every way to choose {case.seats} of the {len(case.chances)} members",
        "for each, add up the chances of all the votes that tie",
    )
    for number, voters, chance in records:
        if number == records[-1][0] or log.admits("improvement", most=_MOST_TABLES):
            chances = some((_chance(yes) for yes, _ in voters), len(voters), 16, noun="member")
            best = "" if number == 1 else ", the best so far"
            log.add(f"committee {number} is {chances}", f"it ties with {_chance(chance)}{best}")
    shown = records[-_MOST_ROWS:]
    rows = [Row([n, _chance(tie)], share=_share(tie, shown[-1][2])) for n, _, tie in shown]
    rows[-1] = rows[-1]._replace(mark="best")
    note = cropped(improvements=(len(shown), len(records)))
    log.add(
        f"after {plural(tries, 'committee')} in all, the best chance is {result.chance}",
        picture=Table("The best so far", ["committee", "tie"], rows, note),
    )
    return result


def fast(case: Department, log: StepLog) -> Result:
    result = PUZZLE.solve(case)
    mean, _ = chart_data.moments(result)
    log.add(_sorted(case))
    log.add(
        "the likeliest count of yes votes is within 1 of the mean, so the best split has a mean "
        f"near {case.seats // 2}, or as near as the members allow",
        f"the search ends at M = {result.split}, which seats {_ends(case, result.split)}",
        f"its mean is {mean:.8g}, and its chance of a tie is {result.chance}",
    )
    splits = range(max(result.split - 1, 0), min(result.split + 1, case.seats) + 1)
    rows = [
        Row([m, _from_log(log10)], "best" if m == result.split else "")
        for m, log10 in zip(splits, tie_curve(case, splits, log10=True), strict=True)
    ]
    log.add(
        "the method needs no other split's chance, but those next to it confirm the peak",
        picture=Table("Round the peak", ["M", "tie"], rows),
    )
    return result


def _sorted(case: Department) -> str:
    return f"sort the {len(case.chances)} members by their chance p of a yes"


def _ends(case: Department, split: int) -> str:
    ends = (split, "lowest"), (case.seats - split, "highest")
    return series(f"the {count} {end}" for count, end in ends if count)


def _chance(chance: Any, digits: int = 6) -> str:
    """A few digits of a chance. One that is only close to 1 is not shown as 1."""
    if 0 < chance < 1e-300:
        return f"{chance:.{digits - 1}e}"
    text = f"{float(chance):.{digits}g}"
    return explain.rounded(float(chance), digits) if text == "1" != str(int(chance)) else text


def _from_log(log10: float) -> str:
    return f"10^{log10:.4f}" if -1e300 < log10 < -300 else f"{10**log10:.9g}"


def _share(chance: Any, most: Any) -> float:
    return float(chance / most) if most else 0.0
