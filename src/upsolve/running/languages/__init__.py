"""The table of languages, the build cache, and what a few languages need beyond the table."""
