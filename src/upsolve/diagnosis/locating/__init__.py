"""Finds a program's faulty line by coverage and by mutation.

A *change* is a small edit of the source. It *mends* a failing test that then passes, and *breaks*
a passing test that then fails. A *site* is an expression or a statement that can be swapped for a
changed one at run time, so that hundreds of changes share a build (mutant schemata).
"""
