"""Problem packages: the Kattis format in each version, Polygon, and the archive of Google."""
