"""What advice adds to a plain wrong answer in C++: `python -m benchmarks.advice`."""

import os
import resource
import tempfile
from pathlib import Path

from upsolve.judging.advice import advise
from upsolve.judging.attempts import Submission
from upsolve.problems.opening import open_problem
from upsolve.problems.tools import Tools
from upsolve.running.programs import prepare
from upsolve.running.runner import Runner
from upsolve.running.setup import Setup

_PROGRAM = """#include <bits/stdc++.h>
int main() {{
  int cases, n, r, p, s;
  std::cin >> cases;
  for (int t = 1; t <= cases; t++) {{
    std::cin >> n >> r >> p >> s;
    std::vector<std::string> answers(n, "{answer}");
    std::sort(answers.begin(), answers.end());
    std::cout << "Case #" << t << ": " << answers[0] << "\\n";
  }}
}}
"""


def _cpu_seconds(source: Path, with_advice: bool) -> float:
    before = _cpu_with_children()
    with Runner() as runner, open_problem("showdown", Tools()) as problem:
        group = problem.groups()[0]
        submission = Submission(prepare(source, runner, Setup()), Setup())
        failure = submission.attempt(group.tests[0], group.limits)
        if with_advice:
            advise(submission, failure, group.limits)
    return _cpu_with_children() - before


def _cpu_with_children() -> float:
    uses = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(use.ru_utime + use.ru_stime for use in uses)


def main() -> None:
    print("| source | build and run | what advice adds |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        source = Path(folder, "wrong.cpp")
        for state, answer in ("new, with an empty cache", "R"), ("edited", "P"), ("unchanged", ""):
            if answer:
                source.write_text(_PROGRAM.format(answer=answer))
            plain = _cpu_seconds(source, with_advice=False)
            added = _cpu_seconds(source, with_advice=True) - _cpu_seconds(source, with_advice=False)
            print(f"| {state} | {plain:.2f} s | {added:.2f} s |")


if __name__ == "__main__":
    main()
