"""For each talk, finds the longest chain of talks that ends with it."""

talks = sorted(tuple(map(int, input().split())) for _ in range(int(input())))
chains = []
for start, end in talks:
    before = max((length for ended, length in chains if ended <= start), default=0)
    chains.append((end, before + 1))
print(max(length for _, length in chains))
