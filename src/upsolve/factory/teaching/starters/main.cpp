// Freeform Factory. The rules are in statement.md.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

// The fewest lessons. skills[i][j] tells whether worker i can run machine j.
int solve(const vector<vector<bool>>& skills) {
    return 0;  // Replace this with your solution.
}

int main() {
    ios::sync_with_stdio(false);
    int cases;
    cin >> cases;
    for (int x = 1; x <= cases; x++) {
        int n;
        cin >> n;
        vector<vector<bool>> skills(n);
        for (auto& known : skills) {
            string row;
            cin >> row;
            for (char digit : row) known.push_back(digit == '1');
        }
        int lessons = solve(skills);
        cout << "Case #" << x << ": " << lessons << "\n";
    }
}
