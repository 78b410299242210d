#include <stdio.h>

int a[1005];

int main(void) {
    int cases;
    scanf("%d", &cases);
    while (cases--) {
        int n, most;
        scanf("%d %d", &n, &most);
        for (int i = 0; i < n; i++)
            scanf("%d", &a[i]);
        long long sum = 0;
        int left = 0, best = 0;
        for (int right = 0; right < n; right++) {
            sum += a[right];
            while (sum > most) {
                sum -= a[left];
                left++;
            }
            if (right - left + 1 > best)
                best = right - left + 1;
        }
        if (best == 0)
            puts("NONE");
        else
            printf("%d\n", best);
    }
    return 0;
}
