"""A binary search that can never name n itself."""

low, high = 1, int(input())
while high - low > 1:
    middle = (low + high) // 2
    print("?", middle, flush=True)
    if input() == "<":
        high = middle
    else:
        low = middle
print("!", low)
