// The Gardener of Seville. The rules are in statement.md.
#include <algorithm>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

// The rows of a maze that joins every pair, or no rows if there is none.
vector<string> solve(int rows, int columns, vector<pair<int, int>> pairs) {
    return {};  // Replace this with your solution.
}

int main() {
    ios::sync_with_stdio(false);
    int cases;
    cin >> cases;
    for (int x = 1; x <= cases; x++) {
        int rows, columns;
        cin >> rows >> columns;
        vector<pair<int, int>> pairs(rows + columns);  // Courtiers count from 1.
        for (auto& couple : pairs) cin >> couple.first >> couple.second;
        vector<string> maze = solve(rows, columns, pairs);
        cout << "Case #" << x << ":\n";
        if (maze.empty()) cout << "IMPOSSIBLE\n";
        for (const string& row : maze) cout << row << "\n";
    }
}
