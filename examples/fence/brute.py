"""Marks every painted unit of the fence."""

painted = set()
for _ in range(int(input())):
    a, b = map(int, input().split())
    painted.update(range(a, b))
print(len(painted))
