"""What the judge needs of a problem, and the kinds of problem that provide it."""
