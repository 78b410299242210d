"""What a learner reads about a puzzle: its statement, its hints and its editorial."""

from upsolve.report.documents import Document, load_document
from upsolve.report.latex import latex
from upsolve.report.playing import game_card


def statement(puzzle: str) -> str:
    """The rules, the formats, the test sets and an explained sample, as Markdown. No spoilers.

    >>> statement("showdown").splitlines()[0]
    '# Rather Perplexing Showdown'
    """
    return load_document(puzzle, "statement", package=False, scoring=True).text()


def statement_html(puzzle: str, *, scoring: bool = True) -> str:
    """The statement as one self-contained page, where the sample and a few more cases are played.

    Without ``scoring`` it is the page of an exported package, which has the largest set's limits
    alone, no points and no script.

    >>> "<svg" in statement_html("showdown")
    True
    """
    document = load_document(puzzle, "statement", package=False, scoring=scoring)
    return document.html(game_card(puzzle) if scoring else None)


def statement_latex(puzzle: str, *, scoring: bool = False) -> str:
    r"""The statement as a package's ``problem.en.tex``.

    The contest tools add the sample's files and the time limit, so it leaves them out. With
    ``scoring`` it lists each set and its points, and without it gives the largest limits alone.

    >>> print(statement_latex("showdown").splitlines()[0])
    \problemname{Rather Perplexing Showdown}
    """
    return latex(load_document(puzzle, "statement", package=True, scoring=scoring))


def hints(puzzle: str) -> tuple[str, ...]:
    """The puzzle's hints, from a nudge to the key idea, each as Markdown.

    >>> len(hints("showdown")) >= 3
    True
    """
    parts = load_document(puzzle, "hints").markdown.split("\n---\n")
    return tuple(Document(part).text() for part in parts)


def editorial(puzzle: str) -> str:
    """Every method with its proof, its cost and a worked case, and the wrong turns, as Markdown.

    >>> editorial("showdown").splitlines()[0]
    '# Rather Perplexing Showdown: editorial'
    """
    return load_document(puzzle, "editorial").text()


def editorial_html(puzzle: str) -> str:
    """The editorial as one self-contained page, with its pictures inside.

    >>> "<svg" in editorial_html("showdown")
    True
    """
    return load_document(puzzle, "editorial").html()
