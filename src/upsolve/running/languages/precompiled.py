"""GCC's precompiled bits/stdc++.h. Making it takes three times as long as one program does."""

import fcntl
from contextlib import suppress
from pathlib import Path
from time import time_ns

from upsolve.running.languages import cache, cpp
from upsolve.running.languages.table import file_values, fill
from upsolve.running.languages.toolchain import ToolchainError, Workshop, listed_dependencies
from upsolve.running.system.runner import Runner

# The header is made from this file, and GCC lists it long after it is gone.
WRAPPER = "upsolve-precompiled.h"

# GCC leaves the bodies of templates for the end of each program, unless a constant needs them.
# This constant needs those of the strings that the library itself uses, and declares no name.
_STRINGS = """
#if __cpp_lib_constexpr_string >= 201907L
static_assert([](auto... letters) {
  return ([](auto letter) {
    decltype(letter) text[40] = {letter};
    std::basic_string<decltype(letter)> a(text, 40), b(text, text + 40), c(40, letter), d(text);
    a = a + b + text + letter, b = std::move(c), c = a, d += a;
    d.push_back(letter), d.resize(200), d.reserve(400);
    return a < b || a == d || d.substr(1).size();
  }(letters) && ...);
}('a', L'a', u8'a', u'a', U'a'));
#endif
"""


def stored(key: str) -> Path:
    return cache.folder() / f"{key}.gch"


def is_made(key: str, shop: Workshop) -> bool:
    """Whether the header is whole and up to date. It is empty if GCC could not make it."""
    facts, stamp = cache.load(key, shop.folder), cache.stamp(str(stored(key)))
    return bool(facts and stamp and facts["bytes"] == stamp[0])


def offer(key: str, shop: Workshop) -> list[str]:
    """The flags that offer GCC the header.

    The folder that they name holds only a link into the cache. If the link has died, or GCC finds
    the header unfit for this source, it reads the real header as usual.
    """
    cache.mark_used(stored(key).name)
    link = shop.new_folder() / f"{cpp.HEADER}.gch"
    link.parent.mkdir()
    link.symlink_to(stored(key))
    return [f"-I{link.parent.parent}", "-fpch-deps"]


def make(key: str, template: list[str], shop: Workshop) -> None:
    """``template`` is the command that builds a program, with placeholders only for its files."""
    started, folder = time_ns(), shop.new_folder()
    wrapper, listing, made = folder / WRAPPER, folder / "dependencies.d", folder / "program"
    values = {
        **file_values([wrapper], folder),
        "sources": ["-c", "-x", "c++-header", str(wrapper)],
        "scratch": str(folder),
        "dependencies": str(listing),
    }
    with suppress(ToolchainError, OSError):  # The header needs far more room than a program does.
        for more in _STRINGS, "":
            wrapper.write_text(f"#include <{cpp.HEADER}>\n{more}")
            if shop.run(fill(template, values), {"TMPDIR": str(folder)}).ok:
                break
        else:
            made.write_bytes(b"")
        if cache.folder().is_dir():  # The user may have deleted the cache meanwhile.
            cache.store_large(stored(key).name, made)
            read = {*listed_dependencies(listing)} - {str(wrapper)}
            cache.store(key, shop.new_folder(), {"bytes": made.stat().st_size}, read, started)
        made.unlink()


def make_once(key: str, *template: str) -> None:
    """The work of a background process, which gives way to another that is already at it."""
    lock = cache.folder() / f"{key}.lock"
    with suppress(OSError), lock.open("wb") as file, Runner() as runner:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if not is_made(key, shop := Workshop(runner, None)):
            make(key, list(template), shop)
        lock.unlink()
