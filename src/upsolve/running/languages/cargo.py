"""Building through Cargo, for a Rust source that uses a crate of its project."""

import json
import re
import shutil
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from upsolve.core.text import read_text
from upsolve.core.wording import printable
from upsolve.running.languages.toolchain import (
    COMPILER_LIMITS,
    CompileError,
    ToolchainError,
    Workshop,
)
from upsolve.running.runs import Request, Run

_LIMITS = COMPILER_LIMITS._replace(seconds=600)  # The first build compiles every dependency.


def manifest_for(files: Sequence[Path]) -> Path | None:
    """The project's Cargo.toml, if the program needs Cargo. Plain rustc is quicker otherwise."""
    if not (manifest := _nearest_manifest(files[0])):
        return None
    table = _table(manifest)
    crates = [*table.get("dependencies", ())]
    if "lib" in table or (manifest.parent / "src/lib.rs").is_file():
        crates.append(table.get("lib", {}).get("name") or table.get("package", {}).get("name", ""))
    code = "\n".join(map(read_text, files))
    names = (re.escape(crate.replace("-", "_")) for crate in crates if crate)
    is_used = any(re.search(rf"\b{name}\s*::|\b(crate|use)\s+{name}\b", code) for name in names)
    return manifest if is_used else None


def other_roots(source: Path) -> Iterator[Path]:
    """The manifests and the libraries' first files, of the project and of its local crates."""
    if manifest := _nearest_manifest(source):
        needed = _table(manifest).get("dependencies", {}).values()
        local = [each["path"] for each in needed if isinstance(each, dict) and "path" in each]
        folders = [manifest.parent, *(manifest.parent / str(path) for path in local)]
        paths = (folder / name for folder in folders for name in ("Cargo.toml", "src/lib.rs"))
        yield from filter(Path.is_file, paths)


def build(source: Path, manifest: Path, flags: Sequence[str], shop: Workshop) -> Path:
    """A private copy of the executable. Cargo keeps its own files in the project, as usual."""

    def cargo(*words: str) -> Run:
        if not (path := shutil.which("cargo")):
            raise ToolchainError(printable(f"{manifest} needs cargo, which is not on the PATH"))
        return shop.runner.run(Request([path, *words], _LIMITS, folder=manifest.parent))

    run = cargo("metadata", "--no-deps", "--format-version=1")
    if run.ok:
        packages = json.loads(run.output)["packages"]
        targets = (target for package in packages for target in package["targets"])
        target = {Path(each["src_path"]).resolve(): each for each in targets}.get(source.resolve())
        if not target or target["kind"] not in (["bin"], ["example"]):
            cause = f"{manifest} has no [[bin]] for {source.name}; add one, or move it to src/bin"
            raise ToolchainError(printable(cause))
        chosen = f"--{target['kind'][0]}={target['name']}"
        run = cargo("rustc", "--release", "--message-format=json", chosen, "--", *flags)
    records = [json.loads(line) for line in run.output.splitlines() if line.startswith(b'{"reason')]
    if run.ok:
        made = [record["executable"] for record in records if record.get("executable")]
        return Path(shutil.copy(made[-1], shop.new_folder() / "program"))
    said = [record["message"] for record in records if record["reason"] == "compiler-message"]
    errors = [message for message in said if message["level"] == "error"]
    if any(error["spans"] for error in errors):
        raise CompileError("".join(error["rendered"] for error in errors).strip())
    cause = " ".join(run.stderr[max(0, run.stderr.find("error")) :].split()) or run.ending
    raise ToolchainError(printable(f"cargo cannot build {source.name}: {cause[:400]}"))


def _nearest_manifest(source: Path) -> Path | None:
    return next(filter(Path.is_file, (folder / "Cargo.toml" for folder in source.parents)), None)


def _table(manifest: Path) -> dict[str, Any]:
    """Its tables. A manifest that cannot be read has none, and the source is built alone."""
    try:
        values = tomllib.loads(read_text(manifest))
    except (OSError, tomllib.TOMLDecodeError):
        return {}
    return {key: value for key, value in values.items() if isinstance(value, dict)}
