"""Always takes the talk that ends first. It has a bug."""

talks = [tuple(map(int, input().split())) for _ in range(int(input()))]
heard, free = 0, -1
for start, end in sorted(talks, key=lambda talk: talk[1]):
    if start > free:
        heard, free = heard + 1, end
print(heard)
