from heapq import heappop, heappush

INF = 10**18
for _ in range(int(input())):
    n, m = map(int, input().split())
    roads = [[] for _ in range(n)]
    for _ in range(m):
        u, v, w = map(int, input().split())
        roads[u - 1].append((v - 1, w))
        roads[v - 1].append((u - 1, w))
    dist = [INF] * n
    dist[0] = 0
    heap = [(0, 0)]
    while heap:
        d, u = heappop(heap)
        if d > dist[u]:
            continue
        for v, w in roads[u]:
            if d + w < dist[v]:
                dist[v] = d + w
                heappush(heap, (dist[v], v))
    reached = [d for d in dist if d < INF]
    print(max(reached), n - len(reached))
