"""The file names that a source suggests. Nothing is built or run."""

import pytest

from upsolve.running.mentions import in_sources, with_relative_paths


def mentions(folder, name, code):
    (folder / name).write_bytes(code if isinstance(code, bytes) else code.encode())
    return in_sources([folder / name])


@pytest.mark.parametrize(
    ("source", "code", "name"),
    [
        ("a.c", '#define TASK "cow"\nfreopen(TASK ".in", "r", stdin);', "cow.in"),
        ("a.c", '#define F(x) freopen(#x".in","r",stdin)\nint main(){F(cow);}', "cow.in"),
        ("a.c", 'int k = 2; sprintf(n, "%s-try%d.in", "B", k); fopen(n, "r");', "B-try2.in"),
        ("a.c", 'fopen("C:\\\\My Files\\\\A (1).in", "r");', "C:\\My Files\\A (1).in"),
        ("a.c", '#ifdef ONLINE_JUDGE\nfopen("a.in", "r");\n#endif', "a.in"),
        ("a.c", '#define FILES\n#ifdef FILES\nfopen("a.in", "r");\n#endif', "a.in"),
        ("a.cpp", 'string P = "A"; ifstream in((P + "-large" + ".in").c_str());', "A-large.in"),
        ("a.cpp", 'void io(string s) { fin.open(s + ".in"); } io("paint");', "paint.in"),
        ("a.c", 'void f(char *p, int k) { sprintf(n, "%s%d.in", p, k); } f("B", 1);', "B1.in"),
        ("a.c", 'char n[30] = "A-large"; freopen(strcat(n, ".in"), "r", stdin);', "A-large.in"),
        ("a.java", 'String N = "x"; new FileReader("src/" + N + ".txt");', "src/x.txt"),
        ("a.go", 'f, _ := os.Open("../data/in")', "../data/in"),
        ("a.rs", 'const N: &str = "sum"; read_to_string(format!("{}.in", N))', "sum.in"),
        ("a.cs", 'new StreamReader(@"..\\A.in")', "..\\A.in"),
        ("a.pas", "assign(input, 'sum');", "sum"),
        ("a.hs", 'main = readFile "numbers"', "numbers"),
        ("a.js", "const n = 'b'; fs.readFileSync(`${n}.in`)", "b.in"),
        ("a.pl", 'open(IN, "<numbers");', "numbers"),
        ("a.py", "n = 'b'\nopen(f'{n}.in')", "b.in"),
        ("a.py", b"\xef\xbb\xbf# caf\xe9\r\nopen('b.in')\r\n", "b.in"),
    ],
)
def test_a_name_is_found(tmp_path, source, code, name):
    assert name in mentions(tmp_path, source, code).names


@pytest.mark.parametrize(
    "code",
    [
        '#include "/home/me/lib.txt"',
        'sys.path.append("/home/me/lib"); x = "a.in"',
        'open("/dev/stdin"); open("/home/me/debug.log")',
        'open(folder + "/a.in")',
        'print("/x")',
    ],
)
def test_these_absolute_paths_are_left_alone(code):
    assert with_relative_paths(code) == code
