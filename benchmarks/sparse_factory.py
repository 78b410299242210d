"""Solve a random sparse factory through the library: ``sparse_factory.py N SKILLS_A_WORKER``."""

import sys
from random import Random

from upsolve import factory

if __name__ == "__main__":
    size, rng = int(sys.argv[1]), Random(sys.argv[2])
    skills = round(size * float(sys.argv[2]))
    workers, machines = rng.choices(range(size), k=skills), rng.choices(range(size), k=skills)
    print(
        factory.solve(factory.Factory.from_pairs(size, zip(workers, machines, strict=True))).answer
    )
