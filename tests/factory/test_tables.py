"""Skills as callers hold them, and the names that results keep."""

import csv
import io
import pickle
import re
from math import nan

import numpy as np
import pytest

from upsolve import InputError, factory
from upsolve.factory import Factory

CASE = Factory(["110", "010", "001"])
WORKERS, MACHINES = ("Ann", "Bo", "Cy"), ("lathe", "drill", "saw")
CELLS = [[1, 1, 0], [0, 1, 0], [0, 0, 1]]
PAIRS = [("Ann", "lathe"), ("Ann", "drill"), ("Bo", "drill"), ("Cy", "saw")]
FLAGS = {w: dict(zip(MACHINES, row, strict=True)) for w, row in zip(WORKERS, CELLS, strict=True)}
FULL_CSV = "name,lathe,drill,saw\nAnn,1,1,0\nBo,0,1,0\nCy,0,0,1\n"
PAIRS_CSV = "Worker, Machine\nAnn,lathe\nAnn, drill\n\nBo,drill\nCy,saw\n"


def rows(text):
    return csv.reader(io.StringIO(text))


def check(case, workers=WORKERS, machines=MACHINES):
    assert (case, tuple(case.workers), tuple(case.machines)) == (CASE, workers, machines)
    result = pickle.loads(pickle.dumps(factory.solve(case)))
    assert list(result.lessons()) == [(1, 0)]
    assert list(result.named_lessons()) == [(workers[1], machines[0])]
    assert result.named_groups == ((workers[:2], machines[:2]), (workers[2:], machines[2:]))


def test_mappings_and_pairs_keep_their_names():
    for table in (
        PAIRS,
        iter(PAIRS),
        np.array(PAIRS),
        FLAGS,
        {"Ann": ["lathe", "drill"], "Bo": {"drill"}, "Cy": "saw"},
        [{"name": worker, **flags} for worker, flags in FLAGS.items()],
        rows(PAIRS_CSV),
        csv.DictReader(io.StringIO(PAIRS_CSV)),
        csv.DictReader(io.StringIO(FULL_CSV)),
    ):
        check(Factory(table))
    check(Factory.from_pairs(PAIRS))
    check(Factory.from_pairs(pairs=rows(PAIRS_CSV)))
    check(Factory.from_pairs(3, PAIRS))
    check(Factory.from_pairs(3, CASE.pairs(), workers=WORKERS, machines=MACHINES))
    check(Factory(CELLS, workers=WORKERS, machines=MACHINES))
    check(Factory(dict(zip(WORKERS, CELLS, strict=True)), machines=MACHINES))
    check(Factory(dict(zip(WORKERS, CASE.rows, strict=True))), machines=(0, 1, 2))
    check(Factory({"Ann": [7, 8], "Bo": [8], "Cy": [1]}), machines=(7, 8, 1))
    check(Factory([("Ann", 7), ("Ann", 8), ("Bo", 8), ("Cy", 1)]), machines=(7, 8, 1))
    check(Factory.from_pairs([(5, 7), (5, 8), (4, 8), (0, 1)]), (5, 4, 0), (7, 8, 1))
    check(Factory.from_pairs(3, rows("worker,machine\n0,0\n0, 1\n1,1\n2,2")), (0, 1, 2), (0, 1, 2))


@pytest.mark.parametrize(
    ("text", "workers", "machines"),
    [
        (FULL_CSV, WORKERS, MACHINES),
        (FULL_CSV.replace("name", ""), WORKERS, MACHINES),
        (FULL_CSV.replace("name,", ""), WORKERS, MACHINES),
        (FULL_CSV.replace("\n", ",\r\n"), WORKERS, MACHINES),
        (FULL_CSV.replace("1", "TRUE").replace("0", "FALSE"), WORKERS, MACHINES),
        ("\ufeff1, 1 ,0\r\n\r\n0,1,0\r\n,,\r\n0,0,1", (0, 1, 2), (0, 1, 2)),
        ("110\n010\n001\n", (0, 1, 2), (0, 1, 2)),
        ("\ufefflathe, drill, saw\n1,1,0\n0,1,0\n0,0,1", (0, 1, 2), MACHINES),
        ("\ufeffAnn,1,1,0\nBo,0,1,0\nCy,0,0,1", WORKERS, (0, 1, 2)),
        (",0,1,2\n0,1,1,0\n1,0,1,0\n2,0,0,1", ("0", "1", "2"), ("0", "1", "2")),
        ("id,lathe,drill,saw\n1,1,1,0\n2,0,1,0\n3,0,0,1", ("1", "2", "3"), MACHINES),
        ("name,7,8,9\nAnn,1,1,0\nBo,0,1,0\nCy,0,0,1", WORKERS, ("7", "8", "9")),
    ],
)
def test_csv_rows_work_as_they_are(text, workers, machines):
    check(Factory(rows(text)), workers, machines)


def test_the_smallest_tables_are_not_taken_for_pairs():
    for text in ("name,lathe\nAnn,1", "Ann,1", "lathe\n1", "Ann,lathe"):
        assert Factory(rows(text)) == Factory(["1"]), text
    for text in ("lathe,drill\n1,0\n1,1", "Ann,1,0\nBo,1,1", "Ann,lathe\nBo,lathe\nBo,drill"):
        assert Factory(rows(text)) == Factory(["10", "11"]), text


def test_pandas_tables_keep_their_names():
    pd = pytest.importorskip("pandas")
    frame, pairs = pd.DataFrame(CELLS, WORKERS, MACHINES), pd.DataFrame(PAIRS, columns=["w", "m"])
    for table in (
        *(frame.astype(dtype) for dtype in (int, bool, float, str, "Int64", "boolean")),
        frame.astype({"lathe": bool}),
        frame.reset_index(),
        frame.to_dict("index"),
        dict(frame.iterrows()),
        pairs,
        pairs.set_index("w")["m"],
        pairs.groupby("w")["m"].apply(list),
        pairs.groupby("w")["m"].unique(),
    ):
        check(Factory(table))
    check(Factory.from_pairs(pairs))
    check(Factory(frame.set_axis([7, 5, 3]).reset_index()), (7, 5, 3))
    check(Factory(pd.Series(CASE.rows, WORKERS)), machines=(0, 1, 2))
    for table, message in [
        (frame.mask(frame > 0), r"worker 'Ann', .* machine 'lathe' is missing \(NaN\)"),
        (frame.astype("Int64").mask(frame < 1), r"worker 'Ann', .* machine 'saw' is missing"),
        (frame.rename({"Cy": "Bo"}), "2 workers have the name 'Bo'"),
        (frame.rename(columns={"saw": "drill"}), "2 machines have the name 'drill'"),
        (frame.rename({"Cy": nan}), "the name of worker 3 is missing"),
        (frame[:2], "not square: it has 2 rows of workers and 3 columns of machines"),
        (frame[["lathe", "saw"]], "not square: it has 3 rows of workers and 2 columns"),
        (frame[:0], "N must be at least 1"),
    ]:
        with pytest.raises(InputError, match=message):
            Factory(table)


def test_those_with_no_skill_can_be_added():
    result = factory.solve(Factory({"Ann": ["saw"], "Bo": []}, machines=["lathe", "saw"]))
    assert list(result.named_lessons()) == [("Bo", "lathe")]
    result = factory.solve(Factory.from_pairs(2, [("Ann", "saw")]))
    assert list(result.named_lessons()) == [("unnamed worker 2", "unnamed machine 2")]


def test_names_work_in_questions_and_lessons():
    case = Factory(PAIRS)
    assert (case.knows("Bo", "drill"), case.knows("Bo", 0)) == (True, False)
    trained = case.taught(factory.solve(case).named_lessons())
    assert (factory.is_safe(trained), trained.workers) == (True, WORKERS)
    with pytest.raises(InputError, match="there is no machine named 'press'"):
        case.knows("Bo", "press")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (rows(FULL_CSV.replace("Bo,0", "Bo,O")), {}, "worker 'Bo', .* machine 'lathe' holds 'O'"),
        (rows(FULL_CSV.replace("Bo,0", "Bo,")), {}, "worker 'Bo', .* machine 'lathe' is blank"),
        (rows(FULL_CSV.replace("Bo,0,", "Bo,")), {}, "worker 'Bo', row 2 has 2 digits, but N is 3"),
        (rows(FULL_CSV.replace("Cy", "Bo")), {}, "2 workers have the name 'Bo'"),
        (rows(FULL_CSV.replace("Cy", "")), {}, "the name of worker 3 is blank"),
        (rows("lathe,drill,saw\n1,1,0\n0,1,0"), {}, "not square: it has 2 rows .* 3 columns"),
        (rows("0,2\n2,0"), {}, "row 1 .* column 2 holds '2'"),
        (rows("1,x,0\n0,1,0\n0,0,1"), {}, "row 1 .* column 2 holds 'x'"),
        ([[1, 0], [nan, 1]], {}, r"row 2 .* column 1 is missing \(NaN\)"),
        (["101", "010"], {}, "the matrix is not square"),
        ([(0, 0), (1, 2), (2, 1)], {}, "not square.* go to Factory.from_pairs"),
        (PAIRS[:2], {}, "not square: the names are of 1 worker and 2 machines; .* workers="),
        (PAIRS, {"machines": MACHINES[:2]}, "worker 'Cy', machine 'saw' is not among"),
        ([*PAIRS, ("Di", None)], {}, "worker 'Di', the name of a machine is missing"),
        ([*PAIRS, ("Di",)], {}, r"expected a \(worker, machine\) pair"),
        ({"Ann": {"saw": 2}}, {}, "worker 'Ann' and machine 'saw', but the cell holds '2'"),
        ({"Ann": [0, 1], "Bo": [0, 1]}, {}, "could be a row of flags or a list of machines"),
        (CELLS, {"workers": ["Ann"]}, "there are names for 1 worker, but N is 3"),
    ],
)
def test_a_message_names_the_fault(table, options, message):
    with pytest.raises(InputError, match=message):
        Factory(table, **options)


@pytest.mark.parametrize("delimiter", [";", "\t"])
def test_rows_split_at_the_wrong_delimiter_say_which_to_pass(delimiter):
    lines = [line.replace(",", delimiter) for line in ["name,lathe,saw", "Ann,1,1", "Bo,0,1"]]
    with pytest.raises(InputError, match=re.escape(f"pass delimiter={delimiter!r}")):
        Factory(csv.reader(lines))
    assert Factory(csv.reader(lines, delimiter=delimiter)).machines == ("lathe", "saw")
