"""Describes the public surface of the installed upsolve, as JSON.

To record a release, run `python -m tests.release.surface > tests/release/recorded/COMMIT.json`
with that release installed. This module uses only what is public, so it runs on every release.
"""

import hashlib
import inspect
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path

import upsolve
from upsolve import judging
from upsolve.export import export

RECORDED = Path(__file__).with_name("recorded")
PUZZLES = ("pipes", "showdown", "committee", "gardener", "factory")
PACKAGES = ("upsolve", *(f"upsolve.{name}" for name in (*PUZZLES, "judging", "report", "export")))
PROTOCOLS = {"__bool__", "__len__", "__iter__", "__getitem__", "__float__", "_repr_svg_"}

FILES = {
    "one.in": "1\n2 1 1 2\n",
    "right.out": "Case #1: PSRS\n",
    "wrong.out": "Case #1: RSPS\n",
    "bad.in": "1\nx\n",
    "broken.py": "oops oops (\n",
    "data/1.in": "1\n2 1 1 2\n",
}
# Each line is a command. One that ends in a file's name after ">" writes that file.
RUNS = [
    "gen factory --size 600 --family distinct-shapes > hard.in",
    *(f"gen {name} --set large --cases 60 > {name}.in" for name in PUZZLES),
    *(f"solve {name} {name}.in --json" for name in PUZZLES),
    "--version",
    "list",
    "list nothing",
    "solve showdown one.in",
    "solve showdown bad.in",
    "solve showdown absent.in",
    "solve factory hard.in --time-limit 1e-9 --json",
    "check showdown one.in right.out --json",
    "check showdown one.in wrong.out --json",
    "check showdown one.in right.out wrong.out",
    "validate showdown one.in",
    "validate showdown bad.in",
    "explain showdown one.in --case 1 -o one.svg",
    "explain factory hard.in --time-limit 1e-9",
    "export showdown package",
    "export showdown data",
    "judge showdown --data data --json -- cat right.out",
    "judge showdown --data data --json -- cat wrong.out",
    "judge showdown broken.py --json",
    "judge showdown absent.py",
    "stress showdown --seed 1 --json -- cat wrong.out",
]


def output_of(*words, cwd=None):
    command = [sys.executable, "-m", "upsolve", *words]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def parameters(function):
    """Each parameter's place and default. A parameter with no default is marked as required."""
    described = {}
    for place, p in enumerate(inspect.signature(function).parameters.values()):
        required = p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        described[p.name] = {
            "place": "keyword" if p.kind == p.KEYWORD_ONLY else place,
            "default": "required" if required else repr(p.default),
        }
    return described


def describe(thing):
    if isinstance(thing, tuple):
        return dict.fromkeys(thing, "item")
    if not inspect.isclass(thing):
        return {"parameters": parameters(thing)} if callable(thing) else type(thing).__name__
    ours = [kind for kind in thing.__mro__ if kind.__module__.startswith("upsolve")]
    members = {name: member for kind in reversed(ours) for name, member in vars(kind).items()}
    members |= {field.name: None for field in (fields(thing) if is_dataclass(thing) else ())}
    described = {
        name: describe(member) if inspect.isfunction(member) else "attribute"
        for name, member in members.items()
        if not name.startswith("_") or name in PROTOCOLS
    }
    if "__init__" in members or hasattr(thing, "_fields"):
        described["parameters"] = parameters(thing)
    if hasattr(thing, "_fields"):
        described["tuple length"] = len(thing._fields)
    public = [k for k in thing.__mro__ if k.__module__ == "builtins" or k is upsolve.UpsolveError]
    return described | {"bases": {kind.__name__: "class" for kind in public}}


def library():
    modules = map(import_module, PACKAGES)
    return {m.__name__: {name: describe(getattr(m, name)) for name in m.__all__} for m in modules}


def commands():
    """Each command's flags, with whether each takes a value."""
    described = {}
    for command in re.findall(r"^  ([a-z]+)  ", output_of("--help").stdout, re.M):
        rows = re.findall(r"^  ((?:-\w, )?--\S+)( \S)?", output_of(command, "-h").stdout, re.M)
        described[command] = {
            flag: "value" if value else "switch"
            for flags, value in rows
            for flag in flags.split(", ")
        }
    return described


def key_paths(value, path=""):
    """Every path through a JSON value, with the type of what is at its end."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from key_paths(item, f"{path}.{key}={item}" if key == "kind" else f"{path}.{key}")
    elif isinstance(value, list) and value:
        for item in value:
            yield from key_paths(item, f"{path}[]")
    else:
        yield path, "number" if type(value) in (int, float) else type(value).__name__


def runs():
    """The exit code of each command in RUNS, and the keys of the JSON that it prints."""
    described = {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data").mkdir()
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        for line in RUNS:
            command, _, target = line.partition(" > ")
            done = output_of(*command.split(), cwd=folder)
            if target:
                Path(folder, target).write_text(done.stdout)
            described[line] = {"exit code": done.returncode}
            for record in map(json.loads, done.stdout.splitlines() if "--json" in line else ()):
                described[line] |= {f"{path}: {kind}": "key" for path, kind in key_paths(record)}
    return described


def listed(name):
    """The names of all of a puzzle's methods and families, as `upsolve list` gives them."""
    # The first release has no --spoilers, and always lists everything.
    text = output_of("list", name, "--spoilers").stdout or output_of("list", name).stdout
    sections = re.findall(r"^  (\w+).*:\n((?:    .*\n)+)", text, re.M)
    return {title: [row.split()[0] for row in rows.splitlines()] for title, rows in sections}


def generated(name):
    """Hashes of what `gen` prints and of the tests that `export` writes."""
    names = listed(name)
    described = {f"method {method}": "name" for method in names["methods"]}
    choices = [{"seed": seed, "set": set} for seed in (0, 1, 2, -7) for set in ("small", "large")]
    choices += [{"family": family, "seed": 3, "cases": 5} for family in names["families"]]
    choices += [{"family": family, "seed": 4, "size": 30} for family in names["families"]]
    for choice in choices:
        flags = " ".join(f"--{flag} {value}" for flag, value in choice.items())
        described[f"gen {flags}"] = digest(judging.generate(name, **choice))
    with tempfile.TemporaryDirectory() as folder:
        export(name, folder)
        for path in sorted(Path(folder).glob("data/*/*.in")):
            described[f"export {path.relative_to(folder)}"] = digest(path.read_text())
    return described


PARTS = {"library": library, "commands": commands, "runs": runs}
PARTS |= {name: lambda name=name: generated(name) for name in PUZZLES}

if __name__ == "__main__":
    print(json.dumps({part: survey() for part, survey in PARTS.items()}, indent=1))
