#include <bits/stdc++.h>
using namespace std;
#define rep(i, n) for (int i = 0; i < (n); i++)
typedef long long ll;
typedef pair<ll, int> entry;
const ll INF = 1e18;
vector<pair<int, int>> roads[105];

void solve() {
    int n, m;
    cin >> n >> m;
    rep(i, n) roads[i].clear();
    rep(i, m) {
        int u, v, w;
        cin >> u >> v >> w;
        u--, v--;
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }
    vector<ll> dist(n, INF);
    priority_queue<entry, vector<entry>, greater<entry>> heap;
    dist[0] = 0;
    heap.push({0, 0});
    while (!heap.empty()) {
        auto [d, u] = heap.top();
        heap.pop();
        if (d > dist[u]) continue;
        for (auto &road : roads[u]) {
            ll next = d + road.second;
            if (next < dist[road.first]) {
                dist[road.first] = next;
                heap.push({next, road.first});
            }
        }
    }
    ll farthest = 0;
    int lost = 0;
    rep(i, n) {
        if (dist[i] == INF) lost++;
        else farthest = max(farthest, dist[i]);
    }
    cout << farthest << " " << lost << "\n";
}

int main() {
    ios::sync_with_stdio(false);
    int cases;
    cin >> cases;
    while (cases--) solve();
}
