import sys


def main():
    read = sys.stdin.readline
    for _ in range(int(read())):
        n, most = map(int, read().split())
        a = list(map(int, read().split()))
        total = 0
        left = best = 0
        for right in range(n):
            total += a[right]
            while total > most:
                total -= a[left]
                left += 1
            best = max(best, right - left + 1)
        print(best if best else "NONE")


main()
