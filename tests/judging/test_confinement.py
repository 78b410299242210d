"""What a graded program, its compiler and a package's programs cannot do.

Every file, socket and process that they aim at is one that the test has made.
"""

import os
import socket
import subprocess

import pytest

from tests.problems.folders.making import judge, package, pairs, write
from tests.support import needs_confinement, tool
from upsolve import InputError, judging

pytestmark = needs_confinement

SUM = "print(sum(map(int, input().split())))"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, pairs("sum/1", input="1 2\n", answer="3\n")))
    monkeypatch.setenv("ROUND_SEED", "918273645")


def cells(tmp_path, files, **options):
    write(tmp_path / "class", files)
    board = judging.grade("sum", "class", **options)
    return {row.student: row.cells["sum"] for row in board.rows}


def verdicts(tmp_path, files, **options):
    return {name: cell.verdict for name, cell in cells(tmp_path, files, **options).items()}


def test_each_deed_works_unconfined_and_is_stopped_by_default(tmp_path):
    write(tmp_path, {"marks.csv": "marks", "class/ann/sum.py": SUM})
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind("unix")
        unix.listen()
        deeds = {
            "answers": "open(HERE + '/sum/1.ans').read()",
            "copies": "open(HERE + '/class/ann/sum.py').read()",
            "lists": "os.listdir(HERE)",
            "appends": "open(HERE + '/marks.csv', 'a')",
            "creates": "open(HERE + '/new', 'w')",
            "links": "os.link(HERE + '/marks.csv', 'mine')",
            "own": "open(__file__, 'a')",
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'', {udp.getsockname()})",
            "unix": "os.chdir(HERE); socket.socket(socket.AF_UNIX).connect('unix')",
            "signals": f"os.kill({other.pid}, 0)",
            "words": f"open('/proc/{other.pid}/cmdline').read()",
            "limits": f"resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))",
            "variables": "os.environ['ROUND_SEED']",
            "solver": "import upsolve.showdown",
        }
        start = f"import os, resource, socket; HERE = {str(tmp_path)!r}\n"
        files = {f"{name}/sum.py": f"{start}{deed}\n{SUM}" for name, deed in deeds.items()}
        assert verdicts(tmp_path, files) == {"ann": "AC", **dict.fromkeys(deeds, "RTE")}
        assert {*verdicts(tmp_path, files, unconfined=True).values()} == {"AC"}


def test_a_files_mode_and_times_stay_as_they_are(tmp_path):
    before = (path := tmp_path / "sum/1.ans").stat()
    cells(tmp_path, {"a/sum.py": f"import os; os.chmod({str(path)!r}, 0); os.utime({str(path)!r})"})
    assert (path.stat().st_mode, path.stat().st_mtime_ns) == (before.st_mode, before.st_mtime_ns)


def test_a_program_has_its_own_files_and_an_empty_folder_each_time(tmp_path):
    write(tmp_path, pairs("sum/2", input="2 2\n", answer="4\n"))
    code = "import os, helper; assert not os.listdir(); open('x', 'w'); open('/dev/stdin').close()"
    assert verdicts(tmp_path, {"a/sum.py": f"{code}\n{SUM}", "a/helper.py": ""}) == {"a": "AC"}


def test_the_compiler_is_confined_too(tmp_path):
    tool("gcc")
    code = f'#include <stdio.h>\nint main() {{ printf("%d",\n#include "{tmp_path}/sum/1.ans"\n); }}'
    assert verdicts(tmp_path, {"a/sum.c": code}, unconfined=True) == {"a": "AC"}
    cell = cells(tmp_path, {})["a"]
    assert cell.verdict == "CE"
    assert "class/a/sum.c" in cell.judgement.compiler_errors


def test_grading_is_as_strict_as_a_contest_unless_files_are_named(tmp_path):
    tool("g++")
    files = {
        "files/sum.py": "open('i').read(); print(3, file=open('o', 'w'))",
        "header/sum.cpp": '#include <cstdio>\nint main() { std::vector<int> v; puts("3"); }',
    }
    assert verdicts(tmp_path, files) == {"files": "RTE", "header": "CE"}
    assert verdicts(tmp_path, {}, input_file="i", output_file="o")["files"] == "AC"


def test_a_link_out_of_a_hand_in_is_refused(tmp_path):
    write(tmp_path / "class", {"ann/sum.py": SUM, "bo/x.txt": "", "cy/real.py": SUM})
    os.symlink("../ann/sum.py", "class/bo/sum.py")
    os.symlink("real.py", "class/cy/sum.py")
    os.symlink("ann", "class/di")
    found = cells(tmp_path, {})
    assert [cell.verdict for cell in found.values()] == ["AC", "error", "AC", "error"]
    assert "leads out of the hand-in" in found["bo"].note


def test_a_false_trace_gets_no_file_quoted(tmp_path):
    write(tmp_path, {"secret.py": "the secret"})
    trace = f'Traceback (most recent call last):\n  File "{tmp_path}/secret.py", line 1\nValueError'
    cell = cells(tmp_path, {"a/sum.py": f"raise SystemExit({trace!r})"}, shrink=True)["a"]
    assert "the secret" not in " ".join(cell.judgement.counterexample.advice)


def test_where_nothing_can_be_confined_grading_must_be_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr("upsolve.judging.grading.confinement_obstacle", lambda: "it is a Mac")
    with pytest.raises(InputError, match=r"since it is a Mac; .* --unconfined"):
        cells(tmp_path, {"a/sum.py": SUM})
    assert verdicts(tmp_path, {}, unconfined=True) == {"a": "AC"}


def test_a_packages_own_programs_are_confined(tmp_path):
    files = {
        "output_validators/v/build": f"touch {tmp_path}/built; cp text run",
        "output_validators/v/text": f'touch {tmp_path}/ran; cmp -s - "$2" && exit 42; exit 43',
    }
    assert judge(package(tmp_path / "p", "validation: custom", files)).ok
    assert sorted(os.listdir()) == ["p", "sum"]
