import java.io.*;
import java.util.*;

public class Windows {
    static Scanner in = new Scanner(System.in);
    static PrintWriter out = new PrintWriter(System.out);
    static int best;

    static void solve() {
        int n = in.nextInt(), most = in.nextInt();
        int[] a = new int[n];
        for (int i = 0; i < n; i++) a[i] = in.nextInt();
        long sum = 0;
        best = 0;
        int left = 0;
        for (int right = 0; right < n; right++) {
            sum += a[right];
            while (sum > most) sum -= a[left++];
            best = Math.max(best, right - left + 1);
        }
        out.println(best == 0 ? "NONE" : "" + best);
    }

    public static void main(String[] args) {
        int cases = in.nextInt();
        while (cases-- > 0) solve();
        out.close();
    }
}
