"""Markdown as the LaTeX of a problem package, which problemtools and BAPCtools both build."""

from markdown_it.tree import SyntaxTreeNode

from upsolve.report.documents import POWER, Document

_IN_CODE = str.maketrans(
    {character: rf"\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "-": "-{}"}
)
_SYMBOLS = {"≤": r"\le", "≥": r"\ge", "·": r"\cdot", "×": r"\times", "−": "-", "<": "<", ">": ">"}
_IN_TEXT = _IN_CODE | str.maketrans({k: f"${v}$" for k, v in _SYMBOLS.items()} | {"-": "-"})

# What goes before and after the contents of each kind of node.
_AROUND = {
    "root": ("", ""),
    "inline": ("", ""),
    "paragraph": ("", "\n\n"),
    "softbreak": ("\n", ""),
    "em": (r"\emph{", "}"),
    "strong": (r"\textbf{", "}"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "list_item": (r"\item ", ""),
    "thead": ("", "\\hline\n"),
    "tbody": ("", ""),
    "th": ("", ""),
    "td": ("", ""),
}


def latex(document: Document) -> str:
    """The body of ``problem.en.tex``, in ASCII. A figure keeps its ASCII form."""
    return _latex(SyntaxTreeNode(document.tokens())).rstrip() + "\n"


def _latex(node: SyntaxTreeNode) -> str:
    parts = [_latex(child) for child in node.children]
    inside = "".join(parts)
    match node.type:
        case "text":
            return _text(node.content)
        case "code_inline":
            return rf"\texttt{{{node.content.translate(_IN_CODE)}}}"
        case "fence":
            return f"\\begin{{verbatim}}\n{node.content}\\end{{verbatim}}\n\n"
        case "heading":
            command = "problemname" if node.tag == "h1" else "section*"
            return f"\\{command}{{{inside}}}\n\n"
        case "tr":
            return " & ".join(parts) + " \\\\\n"
        case "table":
            columns = "l" * len(node.children[0].children[0].children)
            return f"\\begin{{tabular}}{{{columns}}}\n{inside}\\end{{tabular}}\n\n"
    before, after = _AROUND[node.type]
    return before + inside + after


def _text(text: str) -> str:
    if power := POWER.search(text):
        exponent = (power[1] or power[2]).replace("−", "-")
        return f"{_text(text[: power.start()])}$^{{{exponent}}}${_text(text[power.end() :])}"
    return text.translate(_IN_TEXT)
