"""Reads the folder data/ of a package: its tree of test groups, and the rules of each test."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.problems.folders.comparison import Comparison
from upsolve.problems.folders.contents import Root, Rules, TestFiles, TestSet, subfolders
from upsolve.problems.folders.layouts import tests_in
from upsolve.problems.packages.settings import Settings, with_constants

_LEGAL_NAME = re.compile(r"\w[\w.-]{0,254}", re.ASCII)


@dataclass(frozen=True)
class TestGroup:
    """A folder with at least one test in or below it."""

    folder: Path
    settings: Settings
    parts: Sequence["TestFiles | TestGroup"]  # These are in the order in which they are judged.

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def groups(self) -> list["TestGroup"]:
        return [part for part in self.parts if isinstance(part, TestGroup)]

    def all_groups(self) -> Iterator["TestGroup"]:
        yield self
        for group in self.groups:
            yield from group.all_groups()

    def all_tests(self) -> Iterator[TestFiles]:
        for part in self.parts:
            yield from part.all_tests() if isinstance(part, TestGroup) else [part]

    def tests_by_path(self) -> dict[str, TestFiles]:
        """Each test under the name that the format gives it, such as secret/small/01."""
        tests = self.all_tests()
        return {t.input[0].relative_to(self.folder).with_suffix("").as_posix(): t for t in tests}

    def sets(self, splits_secret: bool = True) -> list[TestSet]:
        """The sets of the top group: the sample, and then secret or each of its folders."""
        sets = []
        for group in self.groups or [self]:
            below = group.groups if splits_secret and group.name == "secret" else []
            own = [part for part in group.parts if not isinstance(part, TestGroup)]
            tests = own if below else list(group.all_tests())
            sets += [TestSet(group.name if self.groups else "tests", tests)] if tests else []
            for each in below:
                is_taken = each.name in ("sample", "secret")
                sets.append(TestSet("secret/" * is_taken + each.name, list(each.all_tests())))
        return sets


@dataclass(kw_only=True)
class DataReader:
    root: Root
    problem: Settings  # This is problem.yaml.
    constants: Mapping[str, str]
    is_legacy: bool
    has_output_validator: bool
    exact_integers: bool
    ignored: list[Path] = field(default_factory=list)  # The format rules out these names.

    def read(self) -> TestGroup:
        folder = self.root.path / "data"
        settings = self._settings(folder, None)
        # DOMjudge's oldest zips have their tests at the top.
        if not folder.is_dir() and (tests := self._tests(self.root.path, settings)):
            return TestGroup(self.root.path, settings, tests)
        groups = [self._group(folder / name, settings) for name in ("sample", "secret")]
        if not any(groups):
            raise self.root.error(folder, "there is no .in file in its sample or secret folder")
        return TestGroup(folder, settings, [group for group in groups if group])

    def _group(self, folder: Path, parent: Settings) -> TestGroup | None:
        settings = self._settings(folder, parent)
        below = (self._group(path, settings) for path in subfolders(folder) if self._counts(path))
        parts: list[TestFiles | TestGroup] = [*self._tests(folder, settings), *filter(None, below)]
        parts.sort(
            key=lambda part: part.name if isinstance(part, TestGroup) else part.input[0].stem
        )
        return TestGroup(folder, settings, parts) if parts else None

    def _counts(self, path: Path) -> bool:
        if self.is_legacy or is_legal_name(path):
            return True
        self.ignored.append(path)
        return False

    def _settings(self, folder: Path, parent: Settings | None) -> Settings:
        path = folder / "test_group.yaml"
        path = path if path.is_file() else folder / "testdata.yaml"
        return Settings.read(
            self.root, path, parent, lambda text: with_constants(text, self.constants)
        )

    def _tests(self, folder: Path, group: Settings) -> list[TestFiles]:
        tests = [
            t for t in tests_in(folder, self.root, self._rules(group)) if self._counts(t.input[0])
        ]
        return tests if self.is_legacy else [self._configured(test, group) for test in tests]

    def _configured(self, test: TestFiles, group: Settings) -> TestFiles:
        """Since the legacy version, a test may have a YAML file of its own."""
        path = test.input[0]
        settings = Settings.read(self.root, path.with_suffix(".yaml"), group)
        if settings.words("args") or path.with_suffix(".files").is_dir():
            cause = "this test gives the program arguments or files, which upsolve cannot do"
            raise self.root.error(path, cause)
        return test._replace(rules=self._rules(settings)) if settings.names() else test

    def _rules(self, settings: Settings) -> Rules:
        sources = [
            (self.problem, "validator_flags"),
            (self.problem, "output_validator_flags"),  # Only Google's archive has it here.
            (settings, "output_validator_flags"),
            (settings, "output_validator_args"),
        ]
        flags: list[str] = []
        comparison = Comparison()
        for source, key in sources:
            is_map = isinstance(source.get(key), dict)
            flags += source.section(key).words("flags") if is_map else source.words(key)
            try:
                comparison = comparison if self.has_output_validator else Comparison.of(flags)
            except InputError as error:
                raise source.error(key, error.cause) from None
            if (comparison.relative or 0) >= 1:
                raise source.error(key, "a relative tolerance must be below 1, or 0 would pass")
        return Rules(
            comparison=replace(comparison, exact_integers=self.exact_integers),
            output_arguments=flags,
            input_arguments=_input_arguments(settings),
        )


def is_legal_name(path: Path) -> bool:
    """Since the legacy version, a judge must act as if a file with any other name were absent."""
    return bool(_LEGAL_NAME.fullmatch(path.name))


def _input_arguments(settings: Settings) -> list[str] | dict[str, list[str]]:
    is_modern = settings.get("input_validator_args") is not None
    key = "input_validator_" + ("args" if is_modern else "flags")
    if not isinstance(settings.get(key), dict):
        return settings.words(key)
    named = settings.section(key)
    if sorted(named.names()) == ["flags", "name"]:
        return {str(named.get("name")): named.words("flags")}
    return {name: named.words(name) for name in named.names()}
