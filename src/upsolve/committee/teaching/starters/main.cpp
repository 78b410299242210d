// Red Tape Committee. The rules are in statement.md.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <vector>
using namespace std;

// The highest probability of a tie among committees of k members.
double solve(vector<double> chances, int k) {
    return 0.0;  // Replace this with your solution.
}

int main() {
    ios::sync_with_stdio(false);
    int cases;
    cin >> cases;
    for (int x = 1; x <= cases; x++) {
        int n, k;
        cin >> n >> k;
        vector<double> chances(n);
        for (double& chance : chances) cin >> chance;
        double best = solve(chances, k);
        cout << "Case #" << x << ": " << fixed << setprecision(9) << best << "\n";
    }
}
