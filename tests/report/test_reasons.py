"""Explanations show why, agree with their own pictures, and define their words."""

import re
from itertools import combinations, pairwise, product
from random import Random
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tests.report import gallery
from tests.support import every_puzzle
from upsolve import committee, factory, gardener, judging, pipes, report, showdown
from upsolve.canvas.explainer import Explanation
from upsolve.cli.commands.explain import command as explain_command
from upsolve.committee.teaching import chart_data
from upsolve.core.puzzle import load_puzzle
from upsolve.factory.judging.building import tidy
from upsolve.factory.model import component_shapes
from upsolve.factory.teaching.figures import worst_case
from upsolve.factory.teaching.ways import MOST_WAYS, cheapest_ways, skills
from upsolve.report.documents import Document
from upsolve.showdown.solving.solver import possible_counts

SVG = "{http://www.w3.org/2000/svg}"


def words(result):
    return " ".join(report.text(result).split())


def every_way(shapes):
    """The sides of the blocks in each grouping that has no group which could be parted."""
    if not shapes:
        yield ()
        return

    def balanced(group):
        return sum(p - q for p, q in group) == 0

    for chosen in product((0, 1), repeat=len(shapes) - 1):
        group = [shapes[0], *(shape for shape, c in zip(shapes[1:], chosen, strict=True) if c)]
        parts = (part for size in range(1, len(group)) for part in combinations(group, size))
        if balanced(group) and not any(map(balanced, parts)):
            rest = [shape for shape, c in zip(shapes[1:], chosen, strict=True) if not c]
            for way in every_way(rest):
                yield tuple(sorted((sum(p for p, _ in group), *way), reverse=True))


def test_a_factory_s_table_has_the_cheapest_of_all_its_ways():
    rng, lengths = Random(1), set()
    for _ in range(40):
        sides = rng.choices(range(1, 9), k=rng.randint(1, 8))
        shapes = [(side, max(side + rng.choice([-2, -1, -1, 0, 1, 1, 2]), 1)) for side in sides]
        spare = sum(p - q for p, q in shapes)
        shapes += [(0, 1)] * spare + [(1, 0)] * -spare
        if len(shapes) <= 8:
            expected = sorted(set(every_way(shapes)), key=lambda way: (skills(way), way))
            assert cheapest_ways(tuple(shapes)) == expected[:MOST_WAYS]
            lengths.add(len(expected))
    assert min(lengths) == 1 < MOST_WAYS <= max(lengths)


def test_every_contest_factory_is_given_a_reason():
    worst = tidy([shape for copies, kinds in worst_case() for shape in kinds * copies])
    for result in [*gallery.from_families("factory"), factory.solve(worst)]:
        ways = cheapest_ways(tuple(component_shapes(result.case)))
        assert skills(ways[0]) - result.case.skill_count == result.answer
        assert ("No skill is ever lost" in words(result)) == (result.answer > 0)
        assert "too many to list" not in words(result)
    assert "too many to list" in words(gallery.extremes("factory")[-1])


def test_a_factory_shows_what_the_other_ways_cost():
    result = factory.solve(factory.Factory(["1000", "1000", "0110", "0000"]))
    assert "2,2 8 4 <- drawn 3,1 10 6" in words(result)
    assert "The ways to make blocks" in report.svg(result)


@pytest.mark.parametrize(
    ("rows", "sides"),
    [("10 01", ""), ("01 10", "columns"), ("101 010 100", "rows and columns"), ("11 01", "")],
)
def test_a_factory_says_when_it_is_reordered(rows, sides):
    result = factory.solve(factory.Factory(rows.split()))
    for shown in report.text(result), report.html([result]):
        assert "".join(re.findall("The ([a-z ]*) are reordered", shown)) == sides


@pytest.mark.parametrize("count", [4, 14, 60, 300, 30_000])
def test_a_committee_s_bars_are_the_members_that_its_text_names(count):
    rng = Random(count)
    chances = [rng.randrange(1, 20) / 20 for _ in range(count)]  # Many of them are equal.
    result = committee.solve(committee.Department(chances, 2 if count == 4 else 6))
    lists = re.findall(r"\(members? (.*?)\)", words(result))
    named = [int(number) for number in re.findall(r"\d+", " ".join(lists))]
    assert sorted(named) == [member + 1 for member in result.members]
    bars = re.findall(r"member +(\d+) +([\d.]+) ([#.])", report.text(result))
    assert [int(number) for number, _, mark in bars if mark == "#"] == named
    assert all(chances[int(number) - 1] == float(chance) for number, chance, _ in bars)
    panel = Explanation.of(result).panels()[0]
    assert re.findall(r"\(members? (.*?)\)", panel.note) == lists
    if count <= 16:
        labels = [getattr(mark, "escaped_text", "") for mark in panel.group.children]
        assert list(filter(str.isdigit, labels))[-count:] == [number for number, *_ in bars]


def test_the_bar_of_a_tie_is_the_answer():
    lopsided = committee.solve(committee.Department([0.45] * 200, 200))
    for result in [lopsided, *gallery.from_families("committee"), *gallery.extremes("committee")]:
        half, votes = result.case.seats // 2, chart_data.votes(result, 13)
        assert votes[range(half, half + 1)] == result.answer
        assert all(one.stop == other.start for one, other in pairwise(votes))
        figure, exact = re.search(
            rf" {half} +(\S+) =* <- a tie: (.*)", report.text(result)
        ).groups()
        assert exact == str(result.chance)
        assert (figure == "0.0000") == (not result.chance)
        assert float(figure.lstrip("<>")) == pytest.approx(result.answer, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "term"),
    [("committee", "split"), ("showdown", "block"), ("factory", "block"), ("factory", "component")],
)
def test_a_term_is_defined_wherever_it_is_used(name, term):
    defined, used = re.compile(rf"A {term} (is|seats) |it is a {term}"), 0
    for result in gallery.from_families(name)[::3] + gallery.walkthroughs(name)[::4]:
        if re.search(rf"\b{term}", text := words(result), re.I):
            used += 1
            assert defined.search(text)
    assert used
    before = re.split(rf"\*\*{term}", report.editorial(name))
    assert len(before) > 1
    assert not re.search(rf"\b{term}", before[0])


def drawn_paths(result):
    """The points of each pair's path, and the garden's box."""
    root = ElementTree.fromstring(report.svg(result))

    def points(path):
        return [tuple(map(float, xy)) for xy in re.findall(r"([\d.]+),([\d.]+)", path.get("d"))]

    xs, ys = zip(*points(root.find(f".//*[@class='panel']//{SVG}path")), strict=True)
    paths = [points(part.find(f"{SVG}path")) for part in root.iterfind(".//*[@tabindex]")]
    return paths, (min(xs), min(ys), max(xs), max(ys))


def cross(one, other):
    def turn(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    return any(
        turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
        for (a, b), (c, d) in product(pairwise(one), pairwise(other))
    )


def test_an_impossible_garden_shows_its_paths_collide_inside_it():
    results = list(map(gardener.solve, gardener.read(judging.generate("gardener", set="large"))))
    assert all(results[number - 1].reason for number in (35, 43, 52))
    for result in filter(lambda result: result.reason, results):
        paths, (left, top, right, bottom) = drawn_paths(result)
        middles = [path[len(path) // 2] for path in paths]
        assert len(paths) == len(result.reason.pairs)
        assert not any(cross(*two) for two in combinations(paths, 2))
        clear = min(min(x - left, right - x, y - top, bottom - y) for x, y in middles)
        if result.reason.kind == "crossing":
            assert (len(set(middles)), clear >= 11) == (1, True)
            assert "----X----" in report.text(result)
        else:
            gaps = (abs(complex(*a) - complex(*b)) for a, b in combinations(middles, 2))
            assert min(clear, *gaps) >= 6
            assert report.text(result).count("----:----") == len(paths)


@every_puzzle
def test_every_case_of_an_editorial_can_be_pasted_into_the_command(name):
    tokens, worked, pasted = Document(report.editorial(name)).tokens(), 0, 0
    for before, block in zip(tokens, tokens[2:], strict=False):
        named = re.search(r"`upsolve explain (.*?)`\s+on\b", " ".join(before.content.split()))
        if block.type == "fence" and (named or block.content.startswith("1\n")):
            arguments = named[1].split() if named else [name]
            done = CliRunner().invoke(explain_command, arguments, input=block.content)
            assert (done.exit_code, done.stdout[:9]) == (0, "Case #1: "), block.content
            worked, pasted = worked + bool(named), pasted + 1
    assert worked == report.editorial(name).count("**Worked case.**") >= 3
    assert pasted - worked == len(re.findall(r"^\w+\.py\b", report.editorial(name), re.M)) >= 4


@every_puzzle
def test_what_is_left_out_of_a_list_has_a_noun(name):
    results = gallery.from_families(name) + gallery.extremes(name) + gallery.walkthroughs(name)[::3]
    for result in results:
        assert not re.search(r"\d+ more(?! [a-z])|\d+ more (and|to|is)\b", words(result))


def test_a_tally_that_is_cut_short_still_adds_up():
    letters = "ABCDEFGHIJKL"
    result = pipes.solve(pipes.Board(f"{letter}|||{letter}" for letter in letters))
    assert "3 for H and 12 for 4 more pairs." in words(result)
    result = factory.solve(tidy([(side, side) for side in [*range(1, 11), 1, 1]]))
    assert "1 block of 3 x 3 and 4 smaller blocks." in words(result)


def test_every_answer_of_the_contest_is_given_as_text():
    tournaments = [showdown.Tournament(n, *possible_counts(n)[0]) for n in (4, 5, 6, 12)]
    gardens = [gallery.nested_garden(*shape) for shape in ((3, 4), (10, 10), (1, 100), (100, 1))]
    for name, case in [*product(["showdown"], tournaments), *product(["gardener"], gardens)]:
        result = load_puzzle(name).solve(case)
        for shown in report.text(result), report.html([result]):
            if name == "showdown":
                assert result.answer in shown.replace("\n", "")
            else:
                assert "\n".join(result.answer) in shown
    for name in "showdown", "gardener":
        assert f"`upsolve solve {name}` prints it" in report.text(gallery.extremes(name)[6])
