"""Skills as callers hold them, and the names that results keep."""

import csv
import io
import pickle
import re
from contextlib import suppress
from math import nan
from random import Random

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
    turned = "\n".join(f"{m},{w}" for w, m in [("Employee Name", "Equipment"), *PAIRS])
    for table in (
        PAIRS,
        iter(PAIRS),
        np.array(PAIRS),
        [*map(list, PAIRS)],
        [("worker", "machine"), *PAIRS],
        {"Ann": ["lathe", "drill"], "Bo": {"drill"}, "Cy": "saw"},
        [{"name": worker, **flags} for worker, flags in FLAGS.items()],
        rows(PAIRS_CSV),
        rows(PAIRS_CSV.replace("Worker, Machine", "Employee Name,Equipment")),
        rows(turned),
        csv.DictReader(io.StringIO(turned)),
        csv.DictReader(io.StringIO(PAIRS_CSV)),
        csv.DictReader(io.StringIO(FULL_CSV)),
        np.array([*rows(FULL_CSV)]),
        rows(PAIRS_CSV + PAIRS_CSV),
    ):
        check(Factory(table))
    check(Factory.from_pairs(PAIRS))
    check(Factory.from_pairs(pairs=rows(turned)))
    check(Factory.from_pairs(3, PAIRS))
    check(Factory.from_pairs(3, CASE.pairs(), workers=WORKERS, machines=MACHINES))
    check(Factory(CELLS, workers=iter(WORKERS), machines=np.array(MACHINES)))
    check(Factory(dict(zip(WORKERS, CASE.rows, strict=True))), machines=(0, 1, 2))
    check(Factory({"Ann": [7, 8], "Bo": [8], "Cy": [1]}), machines=(7, 8, 1))
    check(Factory([("Ann", 7), ("Ann", 8), ("Bo", 8), ("Cy", 1)]), machines=(7, 8, 1))
    check(Factory.from_pairs([(5, 7), (5, 8), (4, 8), (0, 1)]), (5, 4, 0), (7, 8, 1))
    check(Factory.from_pairs(3, rows("worker,machine\n0,0\n0, 1\n1,1\n2,2")), (0, 1, 2), (0, 1, 2))


def test_a_word_of_a_title_is_heeded_unless_it_is_numbered():
    for worker in ("Worker 1", "worker_b", "Stafford"):
        assert Factory([(worker, "paint station")]).workers == (worker,)
    with pytest.raises(InputError, match="cannot tell the columns"):
        Factory.from_pairs([{"Machine type": "saw", "Technician": "Ann"}])


def test_the_caller_can_say_what_a_table_is():
    wide = "\n".join(f"{m},2026,{w}" for w, m in PAIRS)
    check(Factory(rows(f"Gerät,Jahr,Wer\n{wide}"), columns=("Wer", "Gerät")))
    check(Factory(csv.DictReader(io.StringIO(f"a,b,c\n{wide}")), columns=("c", "a")))
    check(Factory.from_pairs(rows(wide), columns=(2, 0)))
    check(Factory(rows('name,skills\nAnn,"lathe, drill"\nBo,drill\nCy,saw'), separator=","))
    check(Factory({"Ann": "lathe;drill", "Bo": "drill", "Cy": "saw;"}, separator=";"))
    machines = ("drill, big", "Drill", "drill")
    table = {"Ann": machines[:2], "Bo": "Drill", "Cy": "drill"}
    check(Factory(table, machines=machines), machines=machines)


@pytest.mark.parametrize(
    ("text", "workers", "machines"),
    [
        (FULL_CSV, WORKERS, MACHINES),
        (FULL_CSV.replace("name", ""), WORKERS, MACHINES),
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
    for text in ("name,lathe\nAnn,1", "Ann,1", "lathe\n1", "name,tool\nAnn,lathe"):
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
        pd.read_csv(io.StringIO(frame.to_csv())),
        pd.DataFrame(PAIRS),
        pairs.set_axis(["worker", "machine"], axis=1)[["machine", "worker"]],
        pairs.set_index("w")["m"],
        pairs.groupby("w")["m"].apply(list),
        pairs.groupby("w")["m"].unique(),
    ):
        check(Factory(table))
    check(Factory.from_pairs(pairs))
    check(Factory(frame.set_axis([7, 5, 3]).reset_index()), (7, 5, 3))
    check(Factory(pd.Series(CASE.rows, WORKERS)), machines=(0, 1, 2))
    check(Factory(pairs, columns=("w", "m")))
    for table, message in [
        (pairs, "give columns="),
        (frame.T.rename_axis("machine"), "transpose the table"),
        (frame.to_dict("list"), "may be flags or machines"),
        (frame.mask(frame > 0), r"worker 'Ann', .* machine 'lathe' holds nan"),
        (frame.astype("Int64").mask(frame < 1), r"worker 'Ann', .* machine 'saw' holds <NA>"),
        (frame.rename({"Cy": "Bo"}), "two workers have the name 'Bo'"),
        (frame.rename(columns={"saw": "drill"}), "two machines have the name 'drill'"),
        (frame.rename({"Cy": nan}), "the name of worker 3, not nan"),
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
    assert case.taught([["Bo", "lathe"], ["Cy", "drill"]]).skill_count == 6
    with pytest.raises(InputError, match="there is no machine named 'press'"):
        case.knows("Bo", "press")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (rows(FULL_CSV.replace("Bo,0", "Bo,O")), {}, "worker 'Bo', .* machine 'lathe' holds 'O'"),
        (rows(FULL_CSV.replace("Bo,0", "Bo,")), {}, "worker 'Bo', .* machine 'lathe' holds ''"),
        (rows(FULL_CSV.replace("Bo,0,", "Bo,")), {}, r"and \['Bo', '1', '0'\] differ in length"),
        (rows(FULL_CSV.replace("Cy", "Bo")), {}, "two workers have the name 'Bo'"),
        (rows(FULL_CSV.replace("Cy", "")), {}, "the name of worker 3, not ''"),
        (rows("lathe,drill,saw\n1,1,0\n0,1,0"), {}, "not square: it has 2 rows .* 3 columns"),
        (rows("0,2\n2,0"), {}, "row 1 .* column 2 holds '2'"),
        (rows("1,x,0\n0,1,0\n0,0,1"), {}, "row 1 .* column 2 holds 'x'"),
        ([[1, 0], [nan, 1]], {}, r"row 2 .* column 1 holds nan"),
        (rows("Ann,1,0\nBo,0,1\nCy,1,1"), {}, "not square: it has 3 rows .* 2 columns"),
        (rows(",1,0\n1,1,0\n0,0,1"), {}, "row 1 .* column 1 holds ''"),
        (rows('name,skills\nAnn,"lathe, drill"\nBo,drill'), {}, "'lathe, drill' .* separator="),
        ({"Ann": "lathe, drill", "Bo": "drill"}, {}, "'lathe, drill' may not be one machine"),
        ({"Ann": "lathe drill", "Bo": "drill"}, {}, "'lathe drill' may not be one machine"),
        ({"Ann": "lathe", "Bo": "none"}, {}, "'none' may not be one machine"),
        (rows("Wer,Gerät\nAnn,lathe\nBo,lathe\nBo,saw"), {}, "cannot tell the columns"),
        ([("Name", "Gerät"), *PAIRS], {}, "cannot tell the columns"),
        ([("Full Name", "Trained On"), *PAIRS], {}, "cannot tell the columns"),
        ({"Ann": "lathe", "Bo": "None "}, {}, "'None ' may not be one machine"),
        ({"Ann": "['lathe']", "Bo": "[]"}, {}, "may not be one machine"),
        (rows(PAIRS_CSV), {"columns": ("Worker", "Tool")}, "are not two of the columns"),
        (rows(FULL_CSV.replace("name", "machine")), {}, "transpose the table"),
        ({"worker": ["Ann"], "machine": ["saw"]}, {}, "'worker' may be a column's title"),
        ({"Ann": ["saw"], "Bo": ["Saw "]}, {}, "'saw' and 'Saw ' differ only in case or spaces"),
        ([("Ann Lee", "a"), ("ann  lee", "b")], {}, "differ only in case or spaces"),
        ([(0, 0), (1, 2), (2, 1)], {}, "not square.* give columns="),
        (PAIRS[:2], {}, "not square: the names are of 1 worker and 2 machines; .* workers="),
        (PAIRS, {"machines": MACHINES[:2]}, "machine 'saw' is not among"),
        ([*PAIRS, ("Di", None)], {}, "a machine of 'Di', not None"),
        ([*PAIRS, ("Di",)], {}, "differ in length"),
        (FLAGS, {}, "may be flags or machines"),
        ({"Ann": [0, 1], "Bo": [0, 1]}, {}, "may be flags or machines"),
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


def test_any_table_is_read_rightly_or_refused():
    rng, read = Random(1), 0
    for _ in range(3000):
        workers = rng.choice([WORKERS, ("7", "8", "9"), ("Ann Lee", "Lee, Bo", "Cy")])
        workers, machines = workers[: rng.randint(1, 3)], MACHINES[: rng.randint(1, 3)]
        known = {w: [m for m in machines if rng.random() < 0.6] for w in workers}
        title = rng.choice([["name", "skills"], ["Wer", "Gerät"], ["Staff ID", "Kit"]])
        glue, step = rng.choice([", ", ";", " / ", "\n", " and "]), rng.choice([1, -1])
        pairs = [[w, m] for w in workers for m in known[w]]
        grid = [[w, *(str(int(m in known[w])) for m in machines)] for w in workers]
        table = rng.choice(
            [
                [row[::step] for row in [title, *pairs]],
                [row[::step] for row in [title, *([w, glue.join(known[w])] for w in workers)]],
                [[title[0], *machines], *grid],
                [[w, *known[w]] for w in workers],
            ]
        )
        with suppress(InputError):
            case = Factory(table)
            assert sorted([case.workers[w], case.machines[m]] for w, m in case.pairs()) == sorted(
                pairs
            ), table
            read += 1
    assert read > 300
