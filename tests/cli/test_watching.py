import signal
import subprocess
import sys


def test_each_save_is_judged_and_a_compile_error_does_not_end_the_watch(tmp_path):
    files = {"1.in": "1 2\n", "1.out": "3\n", "main.py": "import helper\nprint(helper.ANSWER)"}
    for name, text in {**files, "helper.py": "ANSWER = 4"}.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "upsolve", "judge", "main.py", "--watch", "--no-shrink"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watcher:

        def next_report():
            lines = []
            while (line := watcher.stdout.readline()) and "watching for a save" not in line:
                lines.append(line)
            return "".join(lines)

        try:
            assert "WA: wrong answer" in next_report()
            for name, text, words in [
                ("helper.py", "ANSWER = 1 + 2", "AC: accepted"),
                ("1.out", "4", "WA: wrong answer"),
                ("main.py", "print(", "CE: compile error"),
                ("upsolve.toml", "time = 1", "is not a key"),
            ]:
                (tmp_path / "saved").write_text(text)
                (tmp_path / "saved").replace(tmp_path / name)  # Many editors save like this.
                assert words in next_report()
        finally:
            watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 130
