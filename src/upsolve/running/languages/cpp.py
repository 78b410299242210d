"""What C and C++ need: sanitizers, and knowing when a precompiled header or a retry can help."""

import re
from collections.abc import Sequence
from pathlib import Path

SANITIZER_FLAGS = (
    "-g",
    "-O1",
    "-fno-omit-frame-pointer",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
)
SANITIZER_ENVIRONMENT = {
    # With handle_abort, a failed assertion of the library also shows the calls that led to it.
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1:handle_sigill=1:detect_stack_use_after_return=0",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}

HEADER = "bits/stdc++.h"

# GCC itself refuses a precompiled header that an earlier macro would have changed. It does not
# check pragmas, so only those that it ignores may come first.
_STARTS_WITH_HEADER = re.compile(
    r"""(?: \s | //[^\n]* | /\*.*?\*/
          | \#[ \t]*(?:define|pragma[ \t]+(?:comment|warning))\b[^\n]* )*+
        \#[ \t]*include[ \t]*[<"]bits/stdc\+\+\.h[>"]""",
    re.VERBOSE | re.DOTALL,
)

# Each of these is a keyword in some standards only.
_CHANGED_WORDS = re.compile(
    r"\b(?:concept|requires|char8_t|consteval|constinit|co_await|co_return|co_yield|asm|restrict)\b"
)
_TYPO = re.compile(
    r"""expected\ (?:.[;,}].(?:\ or\ .;.)?\ (?:before|at\ end|after)|declaration\ before)
      | stray\ | missing\ terminating | No\ such\ file | file\ not\ found""",
    re.VERBOSE,
)
_UNDECLARED = re.compile(r"error: .(\w+). (?:was not declared in this scope|undeclared)")


def text_of(source: Path) -> str:
    return source.read_text(encoding="utf-8-sig", errors="replace")


def starts_with_header(code: str) -> bool:
    """Whether a precompiled bits/stdc++.h can stand in for the source's first include."""
    return bool(_STARTS_WITH_HEADER.match(code))


def local_headers(sources: Sequence[Path]) -> list[bool]:
    """Which of the headers named in quotes are beside their source. A new one changes the build."""
    return [
        (source.parent / name).is_file()
        for source in sources
        for name in re.findall(r'include[ \t(]*"([^"\n\0]{1,200})"', text_of(source))
    ]


def is_typo(errors: str, code: str) -> bool:
    """Whether the first error is one that no other standard would mend."""
    first = next((line for line in errors.splitlines() if "error: " in line), "")
    if undeclared := _UNDECLARED.search(first):
        # Standards add and remove functions, types and namespaces, but hardly any variables.
        name = undeclared[1]
        return name not in ("true", "false", "nullptr") and not re.search(
            rf"\b{name}(?:\s*(?:\(|::|<[\w\s:,<]*>)|[ \t]+\w)", code
        )
    return bool(_TYPO.search(first)) and not _CHANGED_WORDS.search(code)
