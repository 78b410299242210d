"""Reads a problem package: legacy, the 2023-07 draft, 2025-09, DOMjudge's or Google's archive."""

import re
from pathlib import Path

from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.text import read_text
from upsolve.core.wording import plural, printable, series
from upsolve.problems.folders.contents import Bound, Contents, Root, TimeRule, entries, subfolders
from upsolve.problems.packages import DOMJUDGE_INI, archive, is_polygon, scoring, submissions
from upsolve.problems.packages.data import DataReader, TestGroup, is_legal_name
from upsolve.problems.packages.grading import Accepts, Grader, NoPoints
from upsolve.problems.packages.polygon import read_polygon
from upsolve.problems.packages.settings import Settings

_MOST_SECONDS = 1e6
_MOST_MB = 1 << 24
_MOST_PASSES = 1000
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")
_INI_LINE = re.compile(r"""^[ \t]*([\w-]+)[ \t]*=[ \t]*(?:"(.*)"|'(.*)'|([^;\n]*))""", re.MULTILINE)
# Any other file may be a program, and a validator in an unknown language must not be passed over.
_NOT_A_PROGRAM = re.compile(
    r"(readme|licen[cs]e|copying|notice|makefile)(\.\w+)?|.*(\.(ya?ml|md|rst|txt|pdf|h|hpp|bak)|~)",
    re.IGNORECASE,
)


def read_package(root: Root) -> Contents:
    if is_polygon(root.path) and not (root.path / "data").is_dir():
        return read_polygon(root)
    return _Package(root).contents()


class _Package:
    def __init__(self, root: Root) -> None:
        self._root = root
        self._notes: list[Note] = []
        self._is_archive = archive.is_archive(root)
        rewrite = archive.quote_names if self._is_archive else bytes
        self._problem = problem = Settings.read(root, root.path / "problem.yaml", None, rewrite)
        self._version = str(problem.get("problem_format_version") or "legacy")
        self._is_legacy = self._version.startswith("legacy")
        self._limits = problem.section("limits")
        self._ini = self._read_ini()
        if not {*problem.words("type")} <= {*_TYPES}:
            raise problem.error("type", f"each word of type must be {series(_TYPES, 'or')}")
        self._type = {*problem.words("type"), *problem.words("validation")}
        if self._ini.get("special_run") not in (None, "run"):
            self._type.add("interactive")
        self._output_validators = [] if self._is_archive else self._find_output_validators()

    def contents(self) -> Contents:
        root, limits = self._root, self._limits
        if "submit-answer" in self._type:
            cause = "this problem takes answers in place of a program, which upsolve cannot judge"
            raise root.error(root.path, cause)
        if entries(root.path / "static_validator"):
            self._note("The package's static validator is not run.")
        constants = self._constants()
        data = self._data(constants)
        rules = None if self._is_archive else self._scoring(data)
        sets = rules.sets() if isinstance(rules, Grader) else data.sets()
        seconds = self._time_limit()
        passes = limits.number("validation_passes", 0, _MOST_PASSES) or 2
        contents = Contents(
            root=root,
            title=self._title(),
            sets=[s._replace(seconds=seconds) for s in sets],
            scoring=rules,
            memory_mb=limits.number("memory", 0, _MOST_MB),
            output_mb=limits.number("output", 0, _MOST_MB),
            time_rule=None if seconds else self._time_rule(data),
            input_validators=self._programs("input_validators", "input_format_validators"),
            output_validators=self._output_validators,
            solutions=self._programs("submissions/accepted"),
            constants=constants,
            is_interactive="interactive" in self._type,
            passes=int(passes) if "multi-pass" in self._type else 1,
            has_foreign_judge=self._has_foreign_judge(),
            include=root.path / "include" if entries(root.path / "include") else None,
            notes=self._notes,
        )
        return archive.complete(contents, data) if self._is_archive else contents

    def _note(self, text: str) -> None:
        self._notes.append(Note(Topic.PROBLEM, text))

    def _title(self) -> str:
        name = self._problem.get("name") or self._ini.get("name")
        if isinstance(name, dict):
            name = name.get("en") or next(iter(name.values()))
        return str(name) if isinstance(name, str | int) else ""

    def _read_ini(self) -> Settings:
        path = self._root.path / DOMJUDGE_INI
        lines = _INI_LINE.findall(read_text(path) if path.is_file() else "")
        return Settings(
            self._root, path, {k.lower(): "".join(v).strip() or None for k, *v in lines}
        )

    def _constants(self) -> dict[str, str]:
        """A constant may be a map of its ``value`` and other spellings, such as ``name.tex``."""
        section = self._problem.section("constants")
        constants: dict[str, str] = {}
        for name in section.names():
            if isinstance(section.get(name), dict):
                variants = section.section(name)
                constants |= {f"{name}.{key}": variants.text(key) for key in variants.names()}
                constants[name] = variants.text("value")
            else:
                constants[name] = constants[f"{name}.value"] = section.text(name)
        return constants

    def _data(self, constants: dict[str, str]) -> TestGroup:
        reader = DataReader(
            root=self._root,
            problem=self._problem,
            constants=constants,
            is_legacy=self._is_legacy,
            has_output_validator=bool(self._output_validators),
            exact_integers=self._is_archive,
        )
        data = reader.read()
        if ignored := reader.ignored:
            others = f" and {plural(len(ignored) - 1, 'other')}" if ignored[1:] else ""
            self._note(
                f"The format leaves out {printable(self._root.show(ignored[0]))}{others}: a name "
                "may hold only ASCII letters, digits, '_', '.' and '-'."
            )
        return data

    def _scoring(self, data: TestGroup) -> Grader | NoPoints | None:
        if "scoring" not in self._type:
            if any(group.settings.get("grading") == "custom" for group in data.all_groups()):
                self._note("The package's own grader is not run, so every test must pass.")
            points = self._ini.number("points", above=-1)
            return scoring.all_or_nothing(data, points) if points else None
        if not any(group.name == "secret" for group in data.groups):
            return None
        if obstacle := scoring.obstacle(self._problem, data):
            self._note(f"There are verdicts but no points, since {obstacle}.")
            return NoPoints()
        gives_scores = "score" in self._type
        if scoring.has_legacy_rules(data, self._is_legacy):
            may_give_scores = not self._is_legacy and bool(self._output_validators)
            tree = scoring.LegacyRules(self._problem, gives_scores, may_give_scores).tree(data)
        else:
            tree = scoring.ModernRules(data, self._version.startswith("2023")).tree()
        if group := next((group for group in tree.groups() if group.is_overfull), None):
            text = (
                "Warning: the tests of a group are worth more than its highest score of "
                f"{group.most:g}, which the format forbids. Its score is cut to that."
            )
            self._notes.append(Note(Topic.PROBLEM, text, Severity.WARNING))
        grader = scoring.grader(tree, data)
        has_parts = sum(bool(each.points) for each in grader.sets()) > 1
        if has_parts and all(group.accepts == Accepts.IF_ALL for group in tree.groups()):
            self._note(
                "By the package's rules, a program that fails in one set has no points at all: "
                "no grader_flags say always_accept or accept_if_any_accepted."
            )
        return grader

    def _has_foreign_judge(self) -> bool:
        if self._is_archive:
            return "custom" in self._type
        # DOMjudge's ini file may name a checker that only the contest's server has.
        is_special = self._ini.get("special_compare") not in (None, "compare")
        return is_special and not self._output_validators

    def _time_limit(self) -> float | None:
        path = self._root.path / ".timelimit"
        text = read_text(path).strip() if path.is_file() else ""
        file = Settings(self._root, path, {"the time limit": text or None})
        return (
            self._limits.number("time_limit", 0, _MOST_SECONDS)
            or self._ini.number("timelimit", 0, _MOST_SECONDS)
            or file.number("the time limit", 0, _MOST_SECONDS)
        )

    def _time_rule(self, data: TestGroup) -> TimeRule:
        limits, root = self._limits, self._root
        if self._is_legacy:
            tests = list(data.all_tests())
            bounds = [Bound(path, tests) for path in self._programs("submissions/accepted")]
            return TimeRule(limits.number("time_multiplier", 0, 1000) or 5, 1, bounds)
        folders = (f"submissions/{path.name}" for path in subfolders(root.path / "submissions"))
        return TimeRule(
            limits.section("time_multipliers").number("ac_to_time_limit", 0, 1000) or 2,
            limits.number("time_resolution", 0, 1000) or 1,
            list(submissions.bounds(root, self._programs(*folders), data.tests_by_path())),
        )

    def _programs(self, *folders: str) -> list[Path]:
        paths = (path for folder in folders for path in entries(self._root.path / folder))
        return [
            path
            for path in paths
            if (self._is_legacy or is_legal_name(path)) and _may_be_program(path)
        ]

    def _find_output_validators(self) -> list[Path]:
        is_asked_for = bool(self._type & {"custom", "interactive", "multi-pass"})
        found = [
            *self._validators_in("output_validator"),
            *self._validators_in("output_validators"),
        ]
        # DOMjudge takes any validator that it finds, and problemtools only one that is asked for.
        if self._is_legacy and not is_asked_for and not self._ini.exists:
            if found:
                self._note(
                    "The output validator is not run: problem.yaml lacks 'validation: custom'."
                )
            return []
        if "custom" in self._type and not found and "interactive" not in self._type:
            cause = "it asks for custom validation, but output_validators holds no program"
            raise self._problem.error("validation", cause)
        return found

    def _validators_in(self, name: str) -> list[Path]:
        """The folder may itself be the one program, or hold programs."""
        folder, inside = self._root.path / name, self._programs(name)
        if len(inside) == 1 and inside[0].is_dir():
            return inside
        has_script = any((folder / script).is_file() for script in ("build", "run"))
        is_program = name == "output_validator" or has_script or self._ini.exists
        return [folder] if inside and is_program else inside


def _may_be_program(path: Path) -> bool:
    if path.is_dir():
        return any(not _NOT_A_PROGRAM.fullmatch(file.name) for file in entries(path))
    return not _NOT_A_PROGRAM.fullmatch(path.name)
