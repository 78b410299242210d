"""Statements, starters, hints and editorials."""

import io
import os
import pty
import re
import runpy
import shlex
import subprocess
from contextlib import redirect_stdout
from itertools import product

import pytest
from markdown_it import MarkdownIt

from tests.support import FORKED, ROOT, UPSOLVE, every_puzzle, solutions, tool, upsolve
from upsolve import PUZZLES, InputError, committee, factory, gardener, judging, report, showdown
from upsolve.core.contest import load_contest
from upsolve.factory.teaching.figures import worst_case, worst_subsets
from upsolve.gardener.teaching.figures import post_heights
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.report.documents import Document, load_document, sample_files
from upsolve.report.latex import latex
from upsolve.report.worked import WorkedCases

SPOILERS = re.compile(
    r"block|component|two ends|lowest|split\b(?!\()|linear|plateau|theorem|grid line|nest|hug\b"
    r"|crossing|champion's|three line-ups|third-lineup|route|shape|subsets of",
    re.I,
)


def words_of(page):
    return re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.S)


@every_puzzle
def test_a_statement_has_the_sets_and_the_sample_that_the_judge_runs(name):
    text, contest = report.statement(name), load_contest(name)
    (sample,) = next(iter(PuzzleProblem(contest).groups())).tests
    assert f"```\n{sample.input.decode()}```" in text
    assert f"```\n{sample.answer.decode()}```" in text
    for limits in contest.sets:
        size = f"({limits.size}|{limits.size**2})"
        row = rf"{limits.name} +\| T ≤ {limits.cases} .*≤ {size} +\| {limits.points} +\| "
        assert re.search(f"{row}{limits.seconds:g} s", text)


@every_puzzle
def test_nothing_gives_the_solution_away_before_a_hint(name):
    starters = (ROOT / "src" / "upsolve" / name / "teaching" / "starters").glob("main.*")
    page = words_of(report.statement_html(name))
    assert "function game" in page  # The scripts are read too.
    texts = report.statement(name), page, upsolve("list", name).stdout
    assert SPOILERS.findall("".join([*texts, *(path.read_text() for path in starters)])) == []
    assert SPOILERS.search(report.editorial(name))


@every_puzzle
def test_a_package_s_statement_has_no_game(name):
    game = re.compile("<script|script-src|<button|>Play<")
    assert not game.search(report.statement_html(name, scoring=False))
    assert len(set(game.findall(report.statement_html(name)))) == 4


@every_puzzle
def test_list_hides_only_families_that_exist(name):
    contest = load_contest(name)
    names = {family.name for family in contest.families}
    assert names - set(upsolve("list", name).stdout.split()) == set(contest.spoiling_families)


def test_the_claims_about_the_samples_hold():
    assert showdown.play("PRSS").tie.round == showdown.play("PPSS").tie.round == 0
    assert showdown.play("PSPS").tie.round == 1
    first = committee.solve(load_contest("committee").sample[0])
    assert list(first.case.chances.take(first.members)) == [0.88, 0.06]
    assert first.answer == pytest.approx(0.88 * 0.94 + 0.12 * 0.06)
    maze = gardener.solve(load_contest("gardener").sample[2]).answer
    assert (maze[0][0], gardener.trace(maze)[0] + 1) == ("\\", 10)
    unsafe = load_contest("factory").sample[1]
    assert not factory.is_safe(unsafe)
    assert factory.is_safe(unsafe.taught([(1, 2)]))


@every_puzzle
@pytest.mark.parametrize("kind", ["statement", "editorial"])
def test_text_and_page_say_the_same(name, kind):
    document = load_document(name, kind, package=False, scoring=True)
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    assert parser.render(document.text()).split() == parser.render(document.markdown).split()
    assert max(map(len, document.text().splitlines())) <= 80
    page = document.html()
    assert page.count("<svg") == sum(len(figure.panels) for figure in document.figures) > 0
    assert not re.search(r"\*\*|`|\{[{%]", words_of(page))


def test_latex_escapes_what_it_would_act_on():
    text = latex(Document("# a_b\n\n5% & $ `#\\{--~^` 2^N ≤ 10^−6 <b>"))
    assert text == (
        "\\problemname{a\\_b}\n\n5\\% \\& \\$ \\texttt{\\#\\textbackslash{}\\{-{}-{}\\~{}\\^{}} "
        "2$^{N}$ $\\le$ 10$^{-6}$ $<$b$>$\n"
    )


@every_puzzle
def test_latex_is_ascii_and_has_points_only_with_scoring(name):
    plain, scored = report.statement_latex(name), report.statement_latex(name, scoring=True)
    assert (plain + scored).isascii()
    assert "tabular" not in plain
    assert all(f"& {limits.points} \\\\" in scored for limits in load_contest(name).sets)
    assert sample_files(name)[0] not in scored  # The contest tools add the sample themselves.


@every_puzzle
@pytest.mark.parametrize(
    ("language", "command"),
    [
        ("python", "python3 main.py"),
        ("cpp", "g++ -Wall -Werror main.cpp && ./a.out"),
        ("java", "java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC main.java"),
    ],
    ids=["python", "cpp", "java"],
)
def test_a_starter_reads_the_sample_and_is_wrong_in_the_right_format(
    tmp_path, name, language, command
):
    tool(command.split()[0])
    report.start(name, tmp_path, language=language)
    output = subprocess.check_output(f"{command} < sample.in", shell=True, cwd=tmp_path, text=True)
    assert not judging.check(name, tmp_path / "sample.in", output)
    assert judging.check(name, tmp_path / "sample.in", tmp_path / "sample.ans")
    contest = load_contest(name)
    count = len(contest.sample)
    labels = [f"Case #{n}:" if contest.labelled else "" for n in range(1, count + 1)]
    assert re.fullmatch("".join(f"{x}({contest.answer_pattern})\n" for x in labels), output)


@pytest.mark.parametrize("folder", [(), ("it's my $HOME/a b",), ("--", "-x")])
def test_start_prints_a_command_that_works(tmp_path, folder):
    done = upsolve("start", "showdown", *folder, cwd=tmp_path)
    command = done.stdout.splitlines()[-1].replace("upsolve", shlex.quote(str(FORKED)), 1)
    judged = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert "WA: wrong answer" in judged.stdout
    assert (tmp_path / (folder[-1] if folder else "showdown") / "main.py").is_file()


def test_start_overwrites_nothing(tmp_path):
    (tmp_path / "main.py").write_text("mine")
    (tmp_path / "sample.in").symlink_to(tmp_path / "absent")
    done = upsolve("start", "pipes", tmp_path)
    assert "Kept your main.py and sample.in" in done.stdout
    assert (tmp_path / "main.py").read_text() == "mine"
    assert not (tmp_path / "absent").exists()
    assert (tmp_path / "statement.md").read_text("utf-8") == report.statement("pipes")
    with pytest.raises(InputError, match="is not a folder"):
        report.start("pipes", tmp_path / "main.py")


@pytest.mark.parametrize(
    ("command", "choices"),
    [
        *((f"{verb} pipe", "pipes, showdown") for verb in ("statement", "start", "hint", "list")),
        ("editorial Pipes", "pipes, showdown"),
        *((f"hint pipes {number}", "1, 2, 3") for number in ("0", "-1", "9", "two")),
        ("start pipes --language cobol", "python, cpp, java"),
        ("statement pipes -o pipes.pdf", ".html"),
    ],
)
def test_an_unknown_name_gets_one_line_with_the_choices(tmp_path, command, choices):
    done = upsolve(*command.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert choices in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_hints_come_one_at_a_time():
    assert min(len(report.hints(name)) for name in PUZZLES) >= 3
    hints = report.hints("factory")
    first, last = upsolve("hint", "factory").stdout, upsolve("hint", "factory", len(hints)).stdout
    assert [hint for hint in hints if hint in first] == [hints[0]]
    assert "upsolve hint factory 2" in first
    assert hints[-1] in last
    assert "upsolve editorial factory" in last


def test_a_terminal_gets_styles_in_place_of_markdown():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([*UPSOLVE, "hint", "pipes"], stdout=theirs, env=environment, check=True)
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    assert "\x1b[" in shown
    assert "Hint 1 of" in shown
    assert not re.search("[`#]", shown)


@every_puzzle
def test_an_editorial_has_every_method(name):
    headings = "".join(re.findall("^## .*", report.editorial(name), re.M))
    assert [
        m.name for m in load_contest(name).puzzle.methods if f"`{m.name}`" not in headings
    ] == []


@every_puzzle
def test_each_wrong_turn_prints_what_the_editorial_says(name, monkeypatch):
    claims = []
    monkeypatch.setattr(WorkedCases, "counterexample", lambda _, *claim: claims.append(claim))
    report.editorial(name)
    assert len(claims) >= 4
    programs = {path.stem: path for path in solutions(name, "wrong_answer")}
    for solution, case, printed in claims:
        given = f"1\n{case}\n"
        assert judging.validate(name, given) is None
        monkeypatch.setattr("sys.stdin", io.StringIO(given))
        with redirect_stdout(io.StringIO()) as output:
            runpy.run_path(str(programs[solution]), run_name="__main__")
        assert not judging.check(name, given, output.getvalue())
        found = output.getvalue().removeprefix("Case #1:").strip()
        assert found == printed or float(found) == pytest.approx(float(printed)), solution


def test_a_showdown_is_possible_exactly_when_its_counts_differ_by_at_most_one():
    for rounds in range(1, 5):
        for rock, paper in product(range(2**rounds + 1), repeat=2):
            counts = rock, paper, 2**rounds - rock - paper
            if min(counts) >= 0:
                result = showdown.solve(showdown.Tournament(rounds, *counts), "forward")
                assert (result.answer is not None) == (max(counts) - min(counts) <= 1)


def test_the_heights_of_the_proof_give_the_closed_form_s_hedges():
    for garden in gardener.read(judging.generate("gardener", family="solvable", cases=30)):
        height, maze = post_heights(garden), gardener.solve(garden).answer
        for i, j in product(range(garden.rows), range(garden.columns)):
            highest = max(height[i + down, j + right] for down, right in product((0, 1), repeat=2))
            assert (maze[i][j] == "\\") == (height[i, j] == highest - 1)


def test_no_factory_of_25_has_more_subsets_than_the_editorial_s():
    most = {(0, 0): 1}  # by the workers and the machines used
    for p, q in [(0, 1), (1, 0), *product(range(1, 26), repeat=2)]:
        for (workers, machines), subsets in list(most.items()):
            copies = 1
            while max(used := (workers + copies * p, machines + copies * q)) <= 25:
                copies += 1
                most[used] = max(most.get(used, 0), subsets * copies)
    assert most[25, 25] == worst_subsets() == 7 * 6 * 4 * 2**8
    shapes = [shape for copies, kinds in worst_case() for shape in kinds * copies]
    assert list(map(sum, zip(*shapes, strict=True))) == [25, 25]


def test_the_factory_s_wrong_turns_have_the_shapes_and_sums_that_are_claimed():
    padded = "1000000 1000000 1000000 0111000 0000110 0000000 0000000"
    greedy = "1000000 1000000 1000000 0111000 0000100 0000100 0000000"
    for rows, others in (padded, [(1, 0), (1, 2)]), (greedy, [(0, 1), (2, 1)]):
        assert rows.replace(" ", "\\n") in (
            ROOT / "src/upsolve/factory/teaching/editorial.md"
        ).read_text("utf-8")
        case = factory.Factory(rows.split())
        shapes = [part.shape for part in factory.components(case)]
        assert sorted(shapes) == sorted([(3, 1), (1, 3), (1, 0), (0, 1), *others])
        assert factory.solve(case).answer + case.skill_count == 4**2 + 2**2 + 1**2
        assert 17 + case.skill_count == 3**2 + 4**2
