// Rather Perplexing Showdown. The rules are in statement.md.
#include <algorithm>
#include <iostream>
#include <string>
using namespace std;

// The alphabetically first line-up in which every match ends, or IMPOSSIBLE.
string solve(int n, int rock, int paper, int scissors) {
    return "IMPOSSIBLE";  // Replace this with your solution.
}

int main() {
    ios::sync_with_stdio(false);
    int cases;
    cin >> cases;
    for (int x = 1; x <= cases; x++) {
        int n, rock, paper, scissors;
        cin >> n >> rock >> paper >> scissors;
        string lineup = solve(n, rock, paper, scissors);
        cout << "Case #" << x << ": " << lineup << "\n";
    }
}
