"""What C and C++ need: sanitizers, and knowing when a precompiled header or a retry can help."""

import re
from collections.abc import Sequence
from pathlib import Path

from upsolve.core.text import read_text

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
# Only GCC's library has that header. Elsewhere, as on macOS, a list of these stands in for it.
_STANDARD_HEADERS = """algorithm any array bit bitset cassert cctype cfloat charconv chrono
    cinttypes climits cmath complex concepts cstdint cstdio cstdlib cstring ctime deque
    forward_list fstream functional iomanip iostream iterator limits list map memory
    numbers numeric optional queue random ranges regex set span sstream stack string string_view
    thread tuple type_traits unordered_map unordered_set utility valarray variant vector"""
# On macOS the stack's size is fixed by the linker, and this is the most that ARM64 allows.
MACOS_STACK = "-Wl,-stack_size,0x20000000"

# The patterns here are compiled on use, since that would otherwise slow down every start.

# GCC itself refuses a precompiled header that an earlier macro would have changed. It does not
# check pragmas, so only those that it ignores may come first.
_STARTS_WITH_HEADER = r"""(?xs)(?: \s | //[^\n]* | /\*.*?\*/
          | \#[ \t]*(?:define|pragma[ \t]+(?:comment|warning))\b[^\n]* )*+
        \#[ \t]*include[ \t]*[<"]bits/stdc\+\+\.h[>"]"""

# Each of these is a keyword in some standards only.
_CHANGED_WORDS = (
    r"\b(?:concept|requires|char8_t|consteval|constinit|co_await|co_return|co_yield|asm|restrict)\b"
)
_TYPO = r"""(?x)
        expected\ (?:.[;,}].(?:\ or\ .;.)?\ (?:before|at\ end|after)|declaration\ before)
      | stray\ | missing\ terminating | No\ such\ file | file\ not\ found"""
_UNKNOWN_NAME = r"""(?x)error:\ (?:
                   .(\w+).\ (?:was\ not\ declared|undeclared|does\ not\ name\ a\ type)
                  |.*\ member\ named\ .(\w+) | use\ of\ undeclared\ identifier\ .(\w+))"""
# These are the names that a standard has removed, and those that came after C++20 or C17.
_REMOVED_NAMES = r"""(?x)
       gets|random_shuffle|auto_ptr|bind1st|bind2nd|ptr_fun|mem_fun\w*|\w+ary_function|not[12]
      |construct|destroy|rebind"""
_NEW_NAMES = r"""(?x)
       print(ln)?|\w*expect\w*|byteswap|to_underlying|unreachable|flat_\w+|mdspan|generator
      |\w*spanstream|move_only_function|invoke_r|forward_like|bind_back
      |is_scoped_enum\w*|b?float\d+_t|contains|\w+_range|resize_and_overwrite|and_then|or_else
      |stacktrace|transform|true|false|bool|nullptr|constexpr"""
# No earlier standard compiles these.
_ONLY_CPP23 = r"""(?x)
      \bviews::(?:zip|enumerate|adjacent|pairwise|chunk|slide|stride|cartesian|join_with|repeat)\w*
    | \branges::(?:to\b|fold_\w+|contains\w*|iota\b|starts_with|ends_with|find_last\w*)
    | \bstd::(?:print|println|byteswap|to_underlying|unreachable|(?:un)?expected(?=<)|flat_\w+
             |mdspan|generator|move_only_function)\b
    | <(?:print|expected|flat_map|flat_set|mdspan|generator|stdfloat|spanstream)>
    | (?<![\w.])(?:byteswap|to_underlying)(?=\() | \.(?:resize_and_overwrite|and_then|or_else)(?=\()
    | \(this\ auto | \bif\ !?consteval"""
# These three headers cost a fifth of each build, and hardly any contest program uses them.
_SLOW_HEADERS = ("FILESYSTEM", "FUTURE", "REGEX")
_SLOW_NAMES = (
    r"filesystem|regex|future|promise|async|launch|packaged_task|\bw?[sc](sub_)?match\b"
    r"|sub_match|match_results"
)
_CLASH = r"reference to \S+ is ambiguous|redeclared as|redefinition of|conflict"
_AFTER_CPP98 = r"\bauto[ &]+\w+ *[=:]|\busing +\w+ *=|\.emplace"

# One compiler's headers include others that another's do not. GCC names most of those that are
# missing, but not the ones for these names.
_HEADER_OF_NAMES = {
    "algorithm": r"(stable_)?sort|reverse|unique|fill|count|find|\w+_bound|\w+_permutation"
    r"|m(in|ax)_element|binary_search",
    "numeric": "accumulate|iota|partial_sum",
    "cmath": "sqrt|pow|fabs|floor|ceil|round|exp|log|log2|log10|sin|cos|atan2|hypot",
    "functional": "function",
    "iomanip": "setprecision|setw|setfill",
    "limits": "numeric_limits",
    "queue": "(priority_)?queue",
    "map": "(multi)?map",
    "set": "(multi)?set",
    **{name: name for name in ("vector", "deque", "stack", "list", "bitset", "tuple", "array")},
    **{name: name for name in ("unordered_map", "unordered_set")},
}

# Programs written with Visual C++ or MinGW use these. The headers are rarely needed for more.
_WINDOWS_HEADERS = ("stdafx.h", "pch.h", "intrin.h", "conio.h", "tchar.h", "windows.h", "Windows.h")
_WINDOWS_NAMES = {
    "__int64": "long long",
    "_int64": "long long",
    "__int32": "int",
    "__forceinline": "inline",
    "__popcnt": "__builtin_popcount",
    "__popcnt64": "__builtin_popcountll",
    "_tmain": "main",
    "_TCHAR": "char",
    "_getch()": "0",
    "getch()": "0",
    "_fcloseall()": "fflush(0)",
    "printf_s": "printf",
    "fprintf_s": "fprintf",
    "scanf_s": "scanf",
    "fscanf_s": "fscanf",
    "sscanf_s": "sscanf",
    "fopen_s(f,name,mode)": "(!(*(f)=fopen(name,mode)))",
    "freopen_s(f,name,mode,old)": "(!(*(f)=freopen(name,mode,old)))",
}
# scanf_s takes a size after each string, which scanf would take for the next place to store.
_SIZED_SCAN = r'scanf_s\s*\([^"]*"[^"]*%\d*[sc\[][^"]*%'


def starts_with_header(code: str) -> bool:
    """Whether a precompiled bits/stdc++.h can stand in for the source's first include."""
    return bool(re.match(_STARTS_WITH_HEADER, code))


def trimming(code: str) -> list[str]:
    """Flags that leave the slow headers out of GCC's bits/stdc++.h, unless the code names them."""
    return [] if re.search(_SLOW_NAMES, code) else [f"-D_GLIBCXX_{h}" for h in _SLOW_HEADERS]


def without_comments(code: str) -> str:
    """C, C++ or Java, with no comments and with its strings emptied."""
    return re.sub(r"""(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'\\?.'""", " ", code)


def feature_of_cpp23(code: str) -> str | None:
    """Something in the source that needs C++23, so that no time is lost on earlier standards.

    >>> feature_of_cpp23("auto v = views::zip(a, b);"), feature_of_cpp23("// views::zip")
    ('views::zip', None)
    """
    code = without_comments(code)
    if "__cp" in code:  # It asks which standard it has.
        return None
    if found := re.search(_ONLY_CPP23, code):
        return found[0].lstrip(".(")
    has_others = re.search(r"set\b|map\b|(?<!\.)\bcontains\b|include +(?!<[\w/+]+(\.h)?>)", code)
    return "string::contains" if ".contains(" in code and not has_others else None


def header_stand_in(folder: Path) -> list[str]:
    """Flags that find a bits/stdc++.h of our own in ``folder``, if the library has none."""
    (folder / "bits").mkdir()
    lines = (
        f"#if __has_include(<{h}>)\n#include <{h}>\n#endif\n" for h in _STANDARD_HEADERS.split()
    )
    (folder / HEADER).write_text("".join(lines))
    return ["-idirafter", str(folder)]


def local_headers(sources: Sequence[Path]) -> list[bool]:
    """Which of the headers named in quotes are beside their source. A new one changes the build."""
    return [
        (source.parent / name).is_file()
        for source in sources
        for name in re.findall(r'include[ \t(]*"([^"\n\0]{1,200})"', read_text(source))
    ]


def could_mend(standard: str, errors: str, code: str) -> bool:
    """Whether this standard is worth a try, given the errors under the default one."""
    first = _first_error(errors)
    if any(re.search(rf"\b{re.escape(name)}\b", first) for name in windows_names(code)):
        return False
    if unknown := re.search(_UNKNOWN_NAME, first):
        name = next(filter(None, unknown.groups()))
        hinted = re.search(rf"{name}. is only available", errors)
        if standard.endswith(("++23", "2x")):
            is_changed = hinted or re.fullmatch(_NEW_NAMES, name)
        else:
            is_changed = re.fullmatch(_REMOVED_NAMES, name)
        if not (is_changed or re.search(_CHANGED_WORDS, code)):
            return False
    elif re.search(_TYPO, first) and not re.search(_CHANGED_WORDS, code):
        return False
    if standard.endswith("++23"):
        return not re.search(_CLASH, first)
    if standard.endswith("++11"):  # C++14 took away only gets, and added few names.
        return bool(re.search(_CLASH, errors) or "gets" in code)
    return not (standard.endswith("++98") and re.search(_AFTER_CPP98, code))


def missing_headers(errors: str, is_cpp: bool) -> set[str]:
    """The standard headers that declare the names which the compiler did not know."""
    headers = set(re.findall(r"note: .* is defined in header .<([\w.]+)>", errors))
    unknown = r"error: (?:.(\w+). (?:was not declared|is not a member of .std|does not name)"
    names = ["".join(n) for n in re.findall(rf"{unknown}|use of undeclared \w+ .(\w+))", errors)]
    for header, pattern in _HEADER_OF_NAMES.items() if is_cpp else ():
        # A function is called and a template has arguments, unlike an undeclared variable.
        if any(re.fullmatch(pattern, n) and re.search(rf"\b{n} *[(<]", errors) for n in names):
            headers.add(header)
    return headers


def _first_error(errors: str) -> str:
    return next((line for line in errors.splitlines() if "error: " in line), "")


def windows_names(code: str) -> list[str]:
    """The headers and names of Windows compilers that the source uses and we can stand in for."""
    if re.search(_SIZED_SCAN, code):
        return []
    names = [*_WINDOWS_HEADERS, *(macro.partition("(")[0] for macro in _WINDOWS_NAMES)]
    return [name for name in names if re.search(rf"\b{re.escape(name)}\b", code)]


def windows_flags(names: Sequence[str], folder: Path) -> list[str]:
    """Flags that define these names, and that find empty headers in ``folder`` as a last resort."""
    for header in _WINDOWS_HEADERS:
        (folder / header).touch()
    macros = [f"-D{m}={text}" for m, text in _WINDOWS_NAMES.items() if m.partition("(")[0] in names]
    return ["-idirafter", str(folder), *macros]
