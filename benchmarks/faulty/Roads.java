import java.io.*;
import java.util.*;

public class Roads implements Runnable {
    static final long INF = Long.MAX_VALUE / 4;
    StreamTokenizer tokens = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    int next() {
        try {
            tokens.nextToken();
        } catch (IOException error) {
            throw new RuntimeException(error);
        }
        return (int) tokens.nval;
    }

    public void run() {
        for (int cases = next(); cases > 0; cases--) {
            int n = next(), m = next();
            long[][] dist = new long[n][n];
            for (int i = 0; i < n; i++) {
                Arrays.fill(dist[i], INF);
                dist[i][i] = 0;
            }
            for (int i = 0; i < m; i++) {
                int u = next() - 1, v = next() - 1;
                long w;
                w = Math.min(dist[u][v], next());
                dist[u][v] = w;
                dist[v][u] = w;
            }
            for (int k = 0; k < n; k++)
                for (int i = 0; i < n; i++)
                    for (int j = 0; j < n; j++)
                        dist[i][j] = Math.min(dist[i][j], dist[i][k] + dist[k][j]);
            long farthest = 0;
            int lost = 0;
            for (long d : dist[0]) {
                if (d == INF) lost++;
                else farthest = Math.max(farthest, d);
            }
            System.out.println(farthest + " " + lost);
        }
        System.exit(0);
    }

    public static void main(String[] args) {
        new Thread(null, new Roads(), "", 1 << 26).start();
    }
}
