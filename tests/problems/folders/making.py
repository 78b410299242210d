"""Small problems for the tests. Most programs are functions or shell scripts, which start fast."""

from contextlib import contextmanager

from upsolve import judging

CAT = ["cat"]
MODERN = "problem_format_version: 2025-09\n"
ARCHIVE = (
    "# This is a best-effort conversion to problemtools format.\nname: It's: A\ntype: scoring\n"
)


def write(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return folder


def pairs(*stems, input="1\n", answer="1\n"):
    return {f"{s}.{kind}": text for s in stems for kind, text in (("in", input), ("ans", answer))}


def package(folder, yaml="", files=None):
    return write(folder, {"problem.yaml": yaml, **pairs("data/secret/1"), **(files or {})})


def judge(folder, program=CAT, **options):
    return judging.judge(folder, program, **{"shrink": False, **options})


def prints(text):
    return ["printf", "%s", text]


@contextmanager
def opened(folder, **tools):
    with judging.Session(folder, judging.Options(**tools)) as session:
        session.problem.prepare()
        yield session.problem


def groups(folder):
    """Each set's name, with its number of tests and its points."""
    with opened(folder) as problem:
        return {group.name: (len(group.tests), group.points) for group in problem.groups()}


def limits(folder):
    with opened(folder) as problem:
        return [group.limits for group in problem.groups()]
