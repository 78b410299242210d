"""Problem packages: the Kattis format in each version, Polygon, and the archive of Google.

Telling a package from a plain folder loads none of their readers.
"""

from pathlib import Path

DOMJUDGE_INI = "domjudge-problem.ini"


def is_package(folder: Path) -> bool:
    """Old packages with nothing to set leave out problem.yaml."""
    is_marked = any((folder / mark).is_file() for mark in ("problem.yaml", DOMJUDGE_INI))
    return is_marked or (folder / "data/secret").is_dir() or is_polygon(folder)


def is_polygon(folder: Path) -> bool:
    path = folder / "problem.xml"
    return path.is_file() and b"<testset" in path.read_bytes()
