"""Seeded random legacy packages, and a judge that needs no program."""

import json

from tests.problems.folders.making import pairs, write
from upsolve.problems.folders.contents import Root
from upsolve.problems.interface import Outcome
from upsolve.problems.packages.package import read_package

VERDICT_FLAGS = ["", "first_error", "always_accept", *["accept_if_any_accepted"] * 3]


def read(folder):
    return read_package(Root(folder, folder))


def points(contents, outcome_of, skips=True):
    """Each set's points, when the judge runs only the tests that are needed, or else all."""
    outcomes = {}
    for test in (test for test_set in contents.sets for test in test_set.tests):
        if not skips or contents.scoring.needs(test.name, outcomes):
            outcomes[test.name] = outcome_of(test.input[0])
    return contents.scoring.points(outcomes)


def fails(*stems, **given):
    """Outcomes in which the tests with these stems fail, and the others get what is given."""
    return lambda path: Outcome("WA") if path.stem in stems else Outcome("AC", **given)


def random_package(folder, rng):
    """Write one, and return the number of its tests. Each input is that test's own number."""
    files, stems = {}, []

    def group(path, depth, root_flags=""):
        flags = f"{rng.choice(['', 'sum', 'min', 'max', 'avg'])} {rng.choice(VERDICT_FLAGS)}"
        keys = {
            "on_reject": rng.choice(["break", "continue", "continue"]),
            "accept_score": rng.choice([0, 6, 12, 60]),
            "reject_score": rng.choice([0, 0, 0, 1]),
        }
        keys = {key: value for key, value in keys.items() if rng.random() < 0.7}
        if depth > 1 or rng.random() < 0.7:  # Only the top group may have ignore_sample.
            keys["grader_flags"] = f"{flags} {root_flags}"
        files[f"{path}/testdata.yaml"] = json.dumps(keys)
        for name in rng.sample(["1", "10", "9", "a"], rng.randint(1, 3)) if depth < 3 else ():
            if depth and rng.random() < 0.6 and "sample" not in path:
                group(f"{path}/{name}", depth - 1)
            else:
                stems.append(f"{path}/{name}")

    group("data", 3, rng.choice(["", "ignore_sample"]))
    group("data/sample", 2)
    group("data/secret", 2)
    for number, stem in enumerate(stems):
        files |= pairs(stem, input=f"{number}\n", answer=f"{number}\n")
    older = rng.choice([{}, {}, {}, {"on_reject": "grade"}, {"accept_score": 18}])
    files["problem.yaml"] = json.dumps({"type": "scoring", "name": "Echo", "grading": older})
    write(folder, files)
    return len(stems)
