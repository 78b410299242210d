"""Tables as people hold them: names are kept, and a message names the member or cell at fault."""

import csv
import io

import pytest

from tests.support import every_puzzle, upsolve
from upsolve import InputError, committee, gardener, pipes

CHANCES = {"Ada": 0.9, "Bo": 0.5, "Cy": 0.2, "Di": 0.6}
CSV = "Ada,0.9\r\nBo, 0.5\r\n\r\nCy,0.2\r\n,\r\nDi,.6\r\n"


def rows(text):
    return csv.reader(io.StringIO(text))


def pandas():
    return pytest.importorskip("pandas")


@pytest.mark.parametrize(
    "table",
    [
        lambda: CHANCES,
        lambda: CHANCES.items(),
        lambda: rows(CSV),
        lambda: rows("\ufeff" + CSV),
        lambda: rows("\ufeffname,chance of a yes\n" + CSV),
        lambda: csv.DictReader(io.StringIO("name,chance\n" + CSV)),
        lambda: rows(pandas().Series(CHANCES).to_csv()),
        lambda: rows(pandas().Series(CHANCES).rename_axis("name").to_csv()),
        lambda: pandas().read_csv(io.StringIO(pandas().Series(CHANCES).to_csv())),
        lambda: pandas().Series(CHANCES),
        lambda: pandas().Series(CHANCES).to_frame(),
        lambda: pandas().DataFrame([CHANCES]),
        lambda: pandas().DataFrame({"name": list(CHANCES), "p": CHANCES.values()}),
        lambda: pandas().DataFrame({"p": CHANCES.values(), "name": list(CHANCES)}),
    ],
)
def test_a_committee_keeps_its_names(table):
    result = committee.solve(committee.Department(table(), 2))
    assert (result.members, result.names) == ((0, 2), ("Ada", "Cy"))
    assert result.case == committee.Department(CHANCES.values(), 2)


def test_a_title_tells_numbers_that_are_names_from_chances():
    case = committee.Department(rows("chance,id\n1,0\n0,1"), 2)
    assert (case.names, list(case.chances)) == (("0", "1"), [1, 0])


@pytest.mark.parametrize("text", ["0.9\n0.5\n", "\ufeffchance\n0.9\n\n0.5\n", "0.9,0.5\n"])
def test_chances_alone_have_no_names(text):
    case = committee.Department(rows(text), 2)
    assert (list(case.chances), committee.solve(case).names) == ([0.9, 0.5], None)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (lambda: {"Ada": 0.5, "Bo": float("nan")}, "chance of 'Bo': .*'nan'"),
        (lambda: pandas().Series({"Ada": 0.5, "Bo": None}), "chance of 'Bo': .*'nan'"),
        (lambda: [0.5, 2], "chance of member 2: .*from 0 to 1"),
        (lambda: rows("Ada,n/a\nBo,0.5\nCy,0.5\n"), "chance of 'Ada': .*'n/a'"),
        (lambda: rows("Ada,50%\nBo,0.5\nCy,0.5\n"), "chance of 'Ada': .*percentage"),
        (lambda: rows("Ada,0.5\nBo,0.1\nAda,0.2\n"), "two members have the name 'Ada'"),
        (lambda: rows("Ada,0.5\nBo,0.1\nADA,0.2\n"), "'Ada' and 'ADA' differ only in case"),
        (lambda: {"Ada": 0.5, "ada ": 0.1}, "differ only in case or spaces"),
        (lambda: rows("Ada,unknown\nBo,0.5\nCy,0.5\n"), "chance of 'Ada': .*'unknown'"),
        (lambda: rows("name,chance of a no\n" + CSV), "may not hold chances of a yes"),
        (lambda: rows("name,yes %\nAda,1\nBo,0.5"), "may not hold chances of a yes"),
        (lambda: rows("0.5,1\n0.25,0\n"), "a name for member 1"),
        (lambda: csv.DictReader(io.StringIO(CSV)), "'0.9', which may be the first member's"),
        (lambda: pandas().read_csv(io.StringIO(CSV)), "may be the first member's"),
        (lambda: pandas().read_csv(io.StringIO("0.9\n0.5\n0.2")), "may be the first member's"),
        (lambda: csv.DictReader(["Ada,1", "Bo,0", "Cy,0.5"]), "may be the first member's"),
        (lambda: csv.DictReader(["Ada,0", "Bo,1", "Cy,0.5"]), "may be the first member's"),
        (lambda: rows("chance\n0,1\n1,0\n"), "a chance for member 1"),
        (lambda: rows("Ada,0.5\n,0.1\n"), "a name for member 2"),
        (lambda: rows("Ada,0.5\nBo,0,1\n"), "a name and a chance for member 2"),
        (lambda: rows("0.1,0.5\n0.2,0.3\n"), "a name for member 1"),
    ],
)
def test_the_member_at_fault_is_named(table, message):
    with pytest.raises(InputError, match=message):
        committee.Department(table(), 2)


def test_a_repeated_label_stops_only_the_names():
    result = committee.solve(committee.Department(pandas().Series([0, 1], index=["Ada"] * 2), 2))
    assert result.answer == 1
    with pytest.raises(InputError, match="two members have the name 'Ada'"):
        _ = result.names


@pytest.mark.parametrize("header", ["", "\ufeff", "\ufeffleft,middle,right\n", "0,1,2\n"])
def test_a_board_from_csv(header):
    assert pipes.Board(rows(header + "A,|, A\n\n-,-,b\n")) == pipes.Board(["A|A", "--b"])
    with pytest.raises(InputError, match="row 2, column 3 holds ''"):
        pipes.Board(rows(header + "A,|,A\n-,-,\n"))


@pytest.mark.parametrize("header", ["", "\ufeff", "\ufeffone,other\n", "0,1\n"])
def test_a_garden_from_csv(header):
    assert gardener.Garden(1, 1, rows(header + "0,1\n\n2, 3\n")).pairs == ((0, 1), (2, 3))
    with pytest.raises(InputError, match=r"pair 2 is \['2', 'x'\]"):
        gardener.Garden(1, 1, rows(header + "0,1\n2,x\n"))


@every_puzzle
def test_solve_shows_the_way_in_for_a_csv_file(name):
    done = upsolve("solve", name, stdin="name,chance\n" + CSV)
    assert done.returncode == 2
    assert f"rows = csv.reader(open(FILE)); {name}.solve({name}." in done.stderr
