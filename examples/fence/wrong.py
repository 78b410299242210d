"""Sweeps from left to right. It has a bug."""

n = int(input())
stretches = sorted(tuple(map(int, input().split())) for _ in range(n))
painted = reached = 0
for a, b in stretches:
    painted += max(0, b - max(a, reached))
    reached = b
print(painted)
