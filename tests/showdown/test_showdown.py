from itertools import product

import numpy as np
import pytest

from tests.support import check_answer
from upsolve import InputError, LimitError, showdown
from upsolve.core.contest import WrongAnswer
from upsolve.showdown import Tournament, text
from upsolve.showdown.judging import CONTEST
from upsolve.showdown.solving.solver import possible_counts


def possible(rounds):
    return [Tournament(rounds, *counts) for counts in possible_counts(rounds)]


@pytest.mark.parametrize("rounds", [10, 17, 18, 19])
def test_streamed_lineups_match_the_published_method_on_both_sides_of_the_chunk_size(rounds):
    for case in possible(rounds):
        fast, slow = showdown.solve(case), showdown.solve(case, "backward")
        assert (fast.answer, fast.rounds, fast.champion) == (
            slow.answer,
            slow.rounds,
            slow.champion,
        )


def test_every_position_matches_the_spelled_lineup():
    for case in possible(7):
        answer = showdown.solve(case, "forward").answer
        assert "".join(showdown.player_at(case, i) for i in range(-128, 128)) == answer * 2
        with pytest.raises(IndexError):
            showdown.player_at(case, 128)


def test_a_lineup_slices_as_its_string_does():
    ends = [None, 0, 3, -1, -5, 8, 10**30, -(10**30), np.int8(2)]
    for case in possible(3):
        lineup, answer = showdown.solve(case).lineup, showdown.solve(case, "brute").answer
        for cut in product(ends, ends, [None, 2, 3, -1, -3, 10**30]):
            assert lineup[slice(*cut)] == answer[slice(*cut)]


@pytest.mark.parametrize("step", [1, 7, -1, -1000, 2**17 + 1])
def test_a_slice_may_span_chunks(step):
    case = possible(19)[1]
    cut = slice(100_001, -5, step) if step > 0 else slice(-5, 100_001, step)
    assert showdown.solve(case).lineup[cut] == showdown.solve(case, "backward").answer[cut]


def test_a_huge_lineup_slices_to_a_limit():
    lineup, start = showdown.solve(possible(4096)[2]).lineup, 3**2000
    for step in (1, -(5**1000)):
        expected = "".join(lineup[start + i * step] for i in range(50))
        assert lineup[start : start + 50 * step : step] == expected
    for cut in (slice(None), slice(None, None, -3), slice(2**26 + 1)):
        with pytest.raises(LimitError, match="slice"):
            lineup[cut]


def test_numpy_integers_do_not_overflow():
    case = Tournament(*np.array([8, 85, 86, 85], np.uint8))
    assert showdown.player_at(case, np.int8(-1)) == showdown.solve(case, "backward").answer[-1]


@pytest.mark.parametrize(("place", "sign"), list(product(range(4), (1, -1))))
@pytest.mark.parametrize("digits", [3000, 5000])
def test_an_absurd_value_gets_a_short_error(place, sign, digits):
    values = [2, 2, 1, 1]
    values[place] = sign * 10**digits
    with pytest.raises(InputError, match=r"^.{,100}$"):
        Tournament(*values)


def test_a_stretch_of_a_huge_lineup_is_a_first_lineup_itself():
    start = 3**2000 * 64
    for case in possible(4096):
        stretch = "".join(showdown.player_at(case, start + i) for i in range(8))
        assert stretch in [showdown.solve(small, "brute").answer for small in possible(3)]


def test_huge_cases_are_decided_but_not_spelled():
    assert showdown.solve(Tournament(4096, 2**4096, 0, 0)).answer is None
    with pytest.raises(LimitError, match="limit for spelling one out is 32"):
        text.write_result(1, showdown.solve(possible(33)[0]))
    with pytest.raises(LimitError, match="JSON"):
        text.write_json(showdown.solve(possible(27)[0]))
    with pytest.raises(LimitError, match="4096"):
        Tournament(10**30, 1, 1, 0)


@pytest.mark.parametrize("values", [(0, 1, 0, 0), (1, 3, -1, 0), (1, 1, 1, 1), (1, 1.0, 1, 0)])
def test_tournaments_validate_on_construction(values):
    with pytest.raises(InputError):
        Tournament(*values)


@pytest.mark.parametrize("lineup", ["", "RPS", "RX", "rp"])
def test_play_refuses_what_is_no_lineup(lineup):
    with pytest.raises(InputError):
        showdown.play(lineup)


@pytest.mark.parametrize(
    ("case", "claim", "reason"),
    [
        ((2, 1, 1, 2), "RSPS", "valid, but PSRS comes earlier"),
        ((3, 3, 3, 2), "PRPSRRPS", "players 5 and 6 tie in round 1"),
        ((2, 2, 2, 0), "PRRP", "players 1 and 4 tie in round 2"),
        ((2, 1, 1, 2), "PRPS", "the line-up has 2 paper players, not 1"),
        ((2, 1, 1, 2), "PS", "the line-up has 2 players, not 4"),
        ((2, 1, 1, 2), "psr\u017f", "expected IMPOSSIBLE or a line-up"),
        ((2, 1, 1, 2), "PSRSxx", "found 'xx' after 4 players"),
        ((2, 1, 1, 2), "IMPOSSIBLE", "it is possible: PSRS has no tie"),
        ((5, 11, 11, 10), "IMPOSSIBLE", "it is possible: [PRS]{32} has no tie"),
        ((6, 22, 21, 21), "IMPOSSIBLE", r"it is possible: [PRS]{32}\.\.\. has no tie"),
        ((2, 4, 0, 0), "None", "expected IMPOSSIBLE or a line-up"),
    ],
)
def test_the_checker_gives_reasons(case, claim, reason):
    with pytest.raises(WrongAnswer, match=reason):
        check_answer(CONTEST, Tournament(*case), [claim])


def test_a_long_lineup_that_comes_late_is_faulted_at_its_first_difference():
    case = possible(6)[0]
    right = showdown.solve(case).answer
    claim = right[:40] + right[41] + right[40] + right[42:]
    with pytest.raises(WrongAnswer, match=f"with {right[40]}, not {right[41]}, at 41 comes"):
        check_answer(CONTEST, case, [claim])
