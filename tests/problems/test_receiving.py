"""``upsolve receive``, against a listener of the tests' own on a free port."""

import json
import re
import socket
import subprocess
import sys
import threading
import tomllib
from http.client import HTTPConnection

import pytest

from tests.problems.folders.making import judge, prints, write
from upsolve.core.errors import InputError
from upsolve.problems.receiving.listener import MOST_MB, Listener
from upsolve.problems.receiving.message import parse
from upsolve.problems.receiving.saving import save

MESSAGE = {
    "name": "A. Two Sums",
    "group": "Judge - Round 1",
    "url": "https://judge.example/1/A",
    "interactive": False,
    "memoryLimit": 256,
    "timeLimit": 1500,
    "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "3 0\n", "output": "3\n"}],
    "testType": "single",
    "input": {"type": "stdin"},
    "output": {"type": "stdout"},
    "languages": {"java": {"mainClass": "Main", "taskClass": "ATwoSums"}},
    "batch": {"id": "123e67c8-03c6-44a4-a3f9-5918533f9fb2", "size": 1},
}
BODY = json.dumps(MESSAGE)
HEADERS = {"Content-Type": "application/json", "Origin": "chrome-extension://abcdefgh"}


def post(port, body=BODY, **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("POST", "/", body, {k: v for k, v in (HEADERS | headers).items() if v})
        return connection.getresponse().status
    finally:
        connection.close()


def saved(folder, template=None, **changes):
    return save(parse(json.dumps(MESSAGE | changes).encode()), folder, template)


def settings(result):
    return tomllib.loads((result.folder / "upsolve.toml").read_text("utf-8"))


@pytest.fixture
def listening():
    taken, refused = [], []
    with Listener(0, taken.append, refused.append) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        yield listener.server_address[1], taken, refused
        listener.shutdown()


def test_the_command_makes_a_folder_that_can_be_judged(tmp_path):
    write(tmp_path, {"template.py": "print(3)\n"})
    start = "from upsolve.cli.commands.receive import command; command()"
    words = [sys.executable, "-c", start, "--port", "0"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert post(int(re.search(r"port (\d+)", process.stdout.readline())[1])) == 200
        finally:
            process.terminate()
        assert "upsolve judge A-Two-Sums/main.py" in process.stdout.read()
    folder = tmp_path / "A-Two-Sums"
    assert judge(folder, folder / "main.py").ok
    assert not judge(folder, prints("4")).ok


@pytest.mark.parametrize("origin", ["", "moz-extension://0b1c-2d", "chrome-extension://abcdefgh"])
def test_an_extension_or_a_local_tool_is_heard_past_an_idle_connection(listening, origin):
    port, taken, _ = listening
    with socket.create_connection(("127.0.0.1", port)):
        assert post(port, Origin=origin, Host=f"localhost:{port}") == 200
    assert [message.name for message in taken] == ["A. Two Sums"]


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (BODY, {"Origin": "https://judge.example"}, 403),
        (BODY, {"Origin": "null"}, 403),
        (BODY, {"Host": "judge.example"}, 403),
        (BODY, {"Content-Type": "text/plain"}, 415),
        ("", {"Content-Length": "-1"}, 411),
        ("", {"Content-Length": str((MOST_MB << 20) + 1)}, 413),
        (BODY[:-1], {}, 400),
        ('{"name": "A", "tests": [{"input": 1}]}', {}, 400),
    ],
)
def test_a_refusal_is_reported_and_the_listener_goes_on(listening, body, headers, status):
    port, taken, refused = listening
    assert (post(port, body, **headers), taken, len(refused)) == (status, [], 1)
    assert post(port) == 200


def test_a_port_in_use_is_named(listening):
    with pytest.raises(InputError, match=f"port {listening[0]}: it is in use"):
        Listener(listening[0], print, print)


def test_the_settings(tmp_path):
    files = {"input": {"type": "file", "fileName": "a.in"}, "output": {"type": "stdout"}}
    url = 'https://judge.example/"a"\\😀'
    assert settings(saved(tmp_path, name="x\nflags = 1", url=url, **files)) == {
        "time-limit": 1.5,
        "memory-limit": 256,
        "input-file": "a.in",
        "url": url,
    }


def test_unfit_settings_are_left_out(tmp_path):
    outside = {"type": "file", "fileName": "../a.out"}
    result = saved(tmp_path, timeLimit=None, memoryLimit=0, output=outside)
    assert [*settings(result)] == ["url"]
    assert result.unused == ["time-limit", "memory-limit", "output-file"]


def test_a_conversation_is_no_test(tmp_path):
    result = saved(tmp_path, interactive=True)
    assert settings(result)["interactive"] is True
    assert "3 0" in (result.folder / "conversation-2.txt").read_text()
    assert not (result.folder / "tests").exists()


@pytest.mark.parametrize("name", ["../../up", "/top", "..", "", "-rf", "猪" * 300, "a\0b\x1b"])
def test_every_name_stays_inside(tmp_path, name):
    folder = saved(tmp_path, name=name).folder
    assert [*tmp_path.iterdir()] == [folder]
    assert re.fullmatch(r"\w[\w-]*", folder.name)


def test_nothing_is_overwritten(tmp_path):
    template = write(tmp_path, {"template.cpp": "new"}) / "template.cpp"
    first = saved(tmp_path, template)
    write(first.folder, {"main.cpp": "mine", "tests/sample-1.ans": "mended"})
    (first.folder / "tests/sample-2.in").unlink()
    again = saved(tmp_path, template)
    assert (again.folder, again.kept) == (first.folder, ["tests/sample-1.ans", "main.cpp"])
    assert again.program.read_text() == "mine"
    assert (first.folder / "tests/sample-2.in").read_text() == "3 0\n"
    assert saved(tmp_path, url="https://judge.example/2/A").folder.name == "A-Two-Sums-2"
