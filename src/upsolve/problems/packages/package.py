"""Reads a problem package: legacy, 2025-09, DOMjudge's, or one of Google's archive."""

import re
from dataclasses import replace
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.notes import Note, Topic
from upsolve.core.text import read_text
from upsolve.problems.folders.comparison import Comparison
from upsolve.problems.folders.contents import (
    Contents,
    Root,
    Rules,
    TestFiles,
    TestSet,
    TimeRule,
    entries,
    subfolders,
)
from upsolve.problems.folders.layouts import tests_in
from upsolve.problems.packages import archive, scoring
from upsolve.problems.packages.polygon import is_polygon, read_polygon
from upsolve.problems.packages.scoring import TestGroup
from upsolve.problems.packages.settings import Settings, with_constants

_MOST_SECONDS = 1e6
_MOST_MB = 1 << 24
_MOST_PASSES = 1000


def is_package(folder: Path) -> bool:
    """Old packages with nothing to set leave out problem.yaml."""
    marks = ("problem.yaml", "domjudge-problem.ini")
    is_marked = any((folder / mark).is_file() for mark in marks)
    return is_marked or (folder / "data/secret").is_dir() or is_polygon(folder)


def read_package(root: Root) -> Contents:
    if is_polygon(root.path) and not (root.path / "data").is_dir():
        return read_polygon(root)
    return _Package(root).contents()


class _Package:
    def __init__(self, root: Root) -> None:
        self._root = root
        self._is_archive = archive.is_archive(root)
        rewrite = archive.quote_names if self._is_archive else bytes
        self._problem = problem = Settings.read(root, root.path / "problem.yaml", None, rewrite)
        self._is_legacy = str(problem.get("problem_format_version") or "legacy").startswith(
            "legacy"
        )
        self._type = [*problem.words("type"), *problem.words("validation")]
        constants = problem.section("constants")
        self._constants = {key: " ".join(constants.words(key)) for key in constants.names()}
        self._ini = self._read_ini()
        if self._ini.get("special_run") not in (None, "run"):
            self._type += ["interactive"]
        self._output_validators = [] if self._is_archive else self._find_output_validators()

    def contents(self) -> Contents:
        root, limits = self._root, self._problem.section("limits")
        if "submit-answer" in self._type:
            cause = "this problem takes answers in place of a program, which upsolve cannot judge"
            raise root.error(root.path, cause)
        passes = limits.number("validation_passes", 0, _MOST_PASSES) or 2
        seconds = self._time_limit(limits)
        contents = Contents(
            root=root,
            title=self._title(),
            sets=[test_set._replace(seconds=seconds) for test_set in self._sets()],
            memory_mb=limits.number("memory", 0, _MOST_MB),
            output_mb=limits.number("output", 0, _MOST_MB),
            time_rule=self._time_rule(limits),
            input_validators=self._programs("input_validators", "input_format_validators"),
            output_validators=self._output_validators,
            solutions=self._programs("submissions/accepted"),
            constants=self._constants,
            is_interactive="interactive" in self._type,
            passes=int(passes) if "multi-pass" in self._type else 1,
            has_foreign_judge=self._is_archive and "custom" in self._type,
            include=root.path / "include" if entries(root.path / "include") else None,
            notes=[Note(Topic.PROBLEM, note) for note in self._notes()],
        )
        return archive.complete(contents) if self._is_archive else contents

    def _title(self) -> str:
        name = self._problem.get("name") or self._ini.get("name")
        if isinstance(name, dict):
            name = name.get("en") or next(iter(name.values()))
        return str(name) if isinstance(name, str | int) else ""

    def _notes(self) -> list[str]:
        notes = []
        if entries(self._root.path / "static_validator"):
            notes.append("The package's static validator is not run.")
        if entries(self._root.path / "graders") or "score" in self._type:
            notes.append(
                "The package's own scoring is not run: a set that passes gets its full points."
            )
        return notes

    def _read_ini(self) -> Settings:
        path = self._root.path / "domjudge-problem.ini"
        text = read_text(path) if path.is_file() else ""
        pairs = re.findall(r"^[ \t]*([\w-]+)[ \t]*=(.*)", text, re.MULTILINE)
        return Settings(self._root, path, {k: v.strip().strip("'\"") or None for k, v in pairs})

    def _time_limit(self, limits: Settings) -> float | None:
        path = self._root.path / ".timelimit"
        text = read_text(path).strip() if path.is_file() else ""
        file = Settings(self._root, path, {"the time limit": text or None})
        return (
            limits.number("time_limit", 0, _MOST_SECONDS)
            or file.number("the time limit", 0, _MOST_SECONDS)
            or self._ini.number("timelimit", 0, _MOST_SECONDS)
        )

    def _time_rule(self, limits: Settings) -> TimeRule:
        if self._is_legacy:
            return TimeRule(limits.number("time_multiplier", 0, 1000) or 5, 1)
        multiplier = limits.section("time_multipliers").number("ac_to_time_limit", 0, 1000)
        return TimeRule(multiplier or 2, limits.number("time_resolution", 0, 1000) or 1)

    def _programs(self, *folders: str) -> list[Path]:
        paths = (path for folder in folders for path in entries(self._root.path / folder))
        return [path for path in paths if path.suffix not in (".yaml", ".md", ".txt", ".h", ".hpp")]

    def _find_output_validators(self) -> list[Path]:
        asks = {"custom", "interactive", "multi-pass"}.intersection(self._type)
        if self._is_legacy and not asks and not self._ini.names():
            return []
        found = self._programs("output_validators")
        if inside := entries(self._root.path / "output_validator"):
            # The folder is itself the program, but drafts of the format put one folder in it.
            found = inside if len(inside) == 1 and inside[0].is_dir() else [inside[0].parent]
        if "custom" in self._type and not found and "interactive" not in self._type:
            cause = "it asks for custom validation, but output_validators holds no program"
            raise self._problem.error("validation", cause)
        return found

    def _sets(self) -> list[TestSet]:
        folder = self._root.path / "data"
        data = self._settings(folder, None)
        sample, secret = self._group(folder / "sample", data), self._group(folder / "secret", data)
        if not (sample or secret):
            raise self._root.error(folder, "there is no .in file in its sample or secret folder")
        if secret and self._is_archive:
            return scoring.archive_sets(sample, secret)
        if not secret or "scoring" not in self._type:
            return scoring.unscored(sample, secret)
        if self._is_legacy:
            return scoring.legacy_sets(data, sample, secret)
        return scoring.modern_sets(sample, secret)

    def _settings(self, folder: Path, parent: Settings | None) -> Settings:
        path = folder / "test_group.yaml"
        path = path if path.is_file() else folder / "testdata.yaml"
        return Settings.read(
            self._root, path, parent, lambda text: with_constants(text, self._constants)
        )

    def _group(self, folder: Path, parent: Settings) -> TestGroup | None:
        settings = self._settings(folder, parent)
        tests = tests_in(folder, self._root, self._rules(settings))
        if not self._is_legacy:
            tests = [self._configured(test, settings) for test in tests]
        below = (self._group(path, settings) for path in subfolders(folder))
        groups = [group for group in below if group]
        return TestGroup(folder.name, settings, tests, groups) if tests or groups else None

    def _configured(self, test: TestFiles, group: Settings) -> TestFiles:
        """In 2025-09, a test may have a YAML file of its own."""
        path = test.input[0]
        settings = Settings.read(self._root, path.with_suffix(".yaml"), group)
        if settings.words("args") or path.with_suffix(".files").is_dir():
            cause = "this test gives the program arguments or files, which upsolve cannot do"
            raise self._root.error(path, cause)
        return test._replace(rules=self._rules(settings)) if settings.names() else test

    def _rules(self, settings: Settings) -> Rules:
        sources = [
            (self._problem, "validator_flags"),
            (self._problem, "output_validator_flags"),  # Only Google's archive has it here.
            (settings, "output_validator_flags"),
            (settings, "output_validator_args"),
        ]
        flags: list[str] = []
        comparison = Comparison()
        for source, key in sources:
            is_map = isinstance(source.get(key), dict)
            flags += source.section(key).words("flags") if is_map else source.words(key)
            try:
                comparison = comparison if self._output_validators else Comparison.of(flags)
            except InputError as error:
                raise source.error(key, error.cause) from None
            if (comparison.relative or 0) >= 1:
                raise source.error(key, "a relative tolerance must be below 1, or 0 would pass")
        return Rules(
            comparison=replace(comparison, exact_integers=self._is_archive),
            output_arguments=flags,
            input_arguments=_input_arguments(settings),
        )


def _input_arguments(settings: Settings) -> list[str] | dict[str, list[str]]:
    key = "input_validator_" + ("args" if settings.get("input_validator_args") else "flags")
    if not isinstance(settings.get(key), dict):
        return settings.words(key)
    named = settings.section(key)
    if sorted(named.names()) == ["flags", "name"]:
        return {str(named.get("name")): named.words("flags")}
    return {name: named.words(name) for name in named.names()}
