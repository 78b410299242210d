"""Prints a random input. Its last argument is the seed."""

import random
import sys

random.seed(int(sys.argv[-1]))
n = random.randint(30, 50)
print(n)
for _ in range(n):
    a = random.randint(0, 900)
    print(a, a + random.randint(1, 100))
