"""The five puzzles as problems for the judge, each made from its ``Contest`` record."""
