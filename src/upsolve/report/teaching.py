"""What a learner reads about a puzzle: its statement, its hints and its editorial."""

from upsolve.report.documents import load_document
from upsolve.report.latex import latex


def statement(puzzle: str) -> str:
    """The rules, the formats, the test sets and an explained sample, as Markdown. No spoilers.

    >>> statement("showdown").splitlines()[0]
    '# Rather Perplexing Showdown'
    """
    return load_document(puzzle, "statement", package=False, scoring=True).text()


def statement_html(puzzle: str) -> str:
    """The statement as one self-contained page, with its pictures inside.

    >>> "<svg" in statement_html("showdown")
    True
    """
    return load_document(puzzle, "statement", package=False, scoring=True).html()


def statement_latex(puzzle: str, *, scoring: bool = False) -> str:
    r"""The statement as a package's ``problem.en.tex``.

    The contest tools add the sample's files and the time limit, so it leaves them out. With
    ``scoring`` it lists each set and its points, and without it gives the largest limits alone.

    >>> print(statement_latex("showdown").splitlines()[0])
    \problemname{Rather Perplexing Showdown}
    """
    return latex(load_document(puzzle, "statement", package=True, scoring=scoring))
