"""Reading a package of Polygon."""

import pytest

from tests.problems.folders.making import judge, write
from tests.problems.packages.random_packages import fails, points, read
from upsolve.core.errors import InputError
from upsolve.problems.interface import Outcome

XML = """<problem short-name="echo">
<names><name language="russian" value="Эхо"/><name language="english" value="Echo"/></names>
<judging input-file="in.txt" output-file="">
  <testset name="pretests"><test-count>9</test-count></testset>
  <testset name="tests">
    <time-limit>2500</time-limit><memory-limit>67108864</memory-limit><test-count>5</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern>
    <answer-path-pattern>tests/%02d.a</answer-path-pattern>
    {tests}
  </testset>
</judging>
<assets>{assets}</assets>
</problem>"""
GROUPS = """<tests>
  <test sample="true" group="0"/>
  <test group="easy" points="10"/><test group="easy" points="20"/>
  <test group="hard"/><test group="hard"/>
</tests><groups>
  <group name="easy" points-policy="each-test">
    <dependencies><dependency group="0"/></dependencies>
  </group>
  <group name="hard" points="70" points-policy="complete-group">
    <dependencies><dependency group="easy"/></dependencies>
  </group>
</groups>"""


def polygon(folder, tests="", assets="", change=("", "")):
    files = {f"tests/0{n}{suffix}": f"{n}\r\n" for n in range(1, 6) for suffix in ("", ".a")}
    xml = XML.format(tests=tests, assets=assets).replace(*change)
    return write(folder, {"problem.xml": xml, **files})


def test_limits_files_and_tools(tmp_path):
    assets = """<checker><source path="files/check.cpp"/></checker>
    <interactor><source path="files/talk.cpp"/></interactor>
    <validators><validator><source path="files/val.cpp"/></validator></validators>
    <solutions>
      <solution tag="accepted"><source path="solutions/b.py"/></solution>
      <solution tag="wrong-answer"><source path="solutions/wrong.py"/></solution>
      <solution tag="main"><source path="solutions/a.py"/></solution>
    </solutions>"""
    contents = read(polygon(tmp_path, assets=assets))
    assert [(s.name, len(s.tests), s.seconds) for s in contents.sets] == [("tests", 5, 2.5)]
    assert (contents.title, contents.memory_mb, contents.scoring) == ("Echo", 64, None)
    assert (contents.input_file, contents.output_file) == ("in.txt", None)
    tools = [contents.checker, contents.interactor, *contents.input_validators, *contents.solutions]
    assert [tool.stem for tool in tools] == ["check", "talk", "val", "a", "b"]
    assert contents.is_interactive


def test_groups_and_their_dependencies(tmp_path):
    contents = read(polygon(tmp_path, GROUPS))
    assert {each.name: each.points for each in contents.sets} == {"0": 0, "easy": 30, "hard": 70}
    earned = [sum(points(contents, fails(f"0{n}")).values()) for n in range(6)]
    assert earned == [100, 0, 20, 10, 30, 30]
    assert points(contents, fails(score=5)) == {"0": 0, "easy": 10, "hard": 5}
    partly = points(
        contents, lambda path: Outcome("WA", 9) if path.name == "04" else Outcome("AC", 7)
    )
    assert partly["hard"] == 7


def test_a_program_and_the_packages_solution_use_the_named_files(tmp_path):
    assets = '<solutions><solution tag="main"><source path="s/a.py"/></solution></solutions>'
    write(polygon(tmp_path, GROUPS, assets), {"s/a.py": "print(open('in.txt').read())"})
    (tmp_path / "tests/03.a").unlink()
    assert judge(tmp_path, tmp_path / "s/a.py").points == 100
    wrong = write(tmp_path, {"b.py": "print(open('in.txt').read().replace('3', '4'))"}) / "b.py"
    assert judge(tmp_path, wrong).points == 10


def test_a_checkers_points_as_percentages(tmp_path):
    change = "<judging", '<judging treat-points-from-checker-as-percent="true"'
    contents = read(polygon(tmp_path, GROUPS, change=change))
    given = {"02": Outcome("WA", 50), "03": Outcome("AC", 100), "04": Outcome("WA", 80)}
    earned = points(contents, lambda path: given.get(path.name, Outcome("AC")))
    assert earned == {"0": 0, "easy": 25, "hard": 35}


def test_a_complete_group_whose_tests_have_the_points(tmp_path):
    contents = read(polygon(tmp_path, GROUPS, change=("each-test", "complete-group")))
    assert [points(contents, fails(stem))["easy"] for stem in ("", "02", "03")] == [30, 0, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("</problem>", ""), "not valid XML"),
        (("2500", "soon"), "time-limit must be a number"),
        ((">5<", ">99999999999<"), "06: this test is missing; download the full package"),
        (("tests/%02d<", "../%02d<"), "not inside the package"),
        (("tests/%02d<", "%s%s<"), "must be a path such as"),
        (("in.txt", "../in.txt"), "must be a file's name"),
    ],
)
def test_a_bad_package_is_named(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        read(polygon(tmp_path, change=change))
