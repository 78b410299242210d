"""A compile error shows the user's own errors before a library's notes."""

from pathlib import Path

from upsolve.running.languages.diagnostics import own_errors_first

HOME = Path("/home/ann")
CANDIDATES = "/usr/include/ostream:108:7: note: candidate\n  108 | operator<<\n" * 2000
GCC = f"""/home/ann/a.cpp: In function 'int main()':
/home/ann/a.cpp:5:15: error: no match for 'operator<<'
    5 | cout << p;
      | ~~~~ ^~ ~
{CANDIDATES}/home/ann/a.cpp:5:18: note:   cannot convert 'p'
/home/ann/a.cpp:5:18:   required from here
/usr/include/ostream:754:5: error: no type named 'type'
/home/ann/a.cpp:8:9: error: redeclaration of 'int a'
/home/ann/a.cpp:7:9: note: previously declared here
/usr/include/stl_algo.h:4820:18:   required from 'void std::sort()'
/home/ann/a.cpp:6:25:   required from here
/usr/include/ops.h:45:23: error: no match for 'operator<'
/home/ann/a.cpp:6:25:   required from here
/usr/include/ops.h:98:22: error: no match for 'operator<' again"""


def test_each_mistake_comes_once_before_any_note_of_a_library():
    first, _, rest = own_errors_first(GCC, HOME).partition("\n\n")
    assert first.splitlines() == [
        "/home/ann/a.cpp:5:15: error: no match for 'operator<<'",
        "    5 | cout << p;",
        "      | ~~~~ ^~ ~",
        "/home/ann/a.cpp:8:9: error: redeclaration of 'int a'",
        "/home/ann/a.cpp:7:9: note: previously declared here",
        "/home/ann/a.cpp:6:25:   required from here",
        "/usr/include/ops.h:45:23: error: no match for 'operator<'",
    ]
    assert "note: candidate" in rest
    assert len(rest) < 20_000


def test_clang_names_the_users_line_after_the_librarys_error():
    library = "/usr/include/ops.h:45:23: error: invalid operands"
    between = "/usr/include/algo.h:9:1: note: in instantiation of 'f' requested here"
    own = "/home/ann/a.cpp:6:5: note: in instantiation of 'sort' requested here"
    ordered = own_errors_first(f"{library}\n{between}\n{own}", HOME)
    assert ordered == f"{own}\n{library}\n\n{between}"


def test_messages_that_name_no_library_keep_their_order():
    java = "Main.java:2: warning: old\nMain.java:3: error: ';' expected\n  int a\n       ^\n1 error"
    assert own_errors_first(java, HOME) == java
