// Hey Gamers. The rules are in statement.md.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

// The fewest clicks that join every pair, or -1 if no clicks do.
int solve(const vector<string>& board) {
    return 0;  // Replace this with your solution.
}

int main() {
    ios::sync_with_stdio(false);
    int cases;
    cin >> cases;
    for (int x = 1; x <= cases; x++) {
        int rows, columns;
        cin >> rows >> columns;
        vector<string> board(rows);
        for (string& row : board) cin >> row;
        int clicks = solve(board);
        cout << (clicks < 0 ? "F" : to_string(clicks)) << "\n";
    }
}
