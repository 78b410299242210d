// Freeform Factory. The rules are in statement.md.
import java.util.*;

// The class is not public, so that the file may be called main.java.
class Main {
    // The fewest lessons. skills[i][j] tells whether worker i can run machine j.
    static int solve(boolean[][] skills) {
        return 0;  // Replace this with your solution.
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int cases = in.nextInt();
        for (int x = 1; x <= cases; x++) {
            int n = in.nextInt();
            boolean[][] skills = new boolean[n][n];
            for (int i = 0; i < n; i++) {
                String row = in.next();
                for (int j = 0; j < n; j++) skills[i][j] = row.charAt(j) == '1';
            }
            System.out.println("Case #" + x + ": " + solve(skills));
        }
    }
}
