// Rather Perplexing Showdown. The rules are in statement.md.
import java.util.*;

// The class is not public, so that the file may be called main.java.
class Main {
    // The alphabetically first line-up in which every match ends, or IMPOSSIBLE.
    static String solve(int n, int rock, int paper, int scissors) {
        return "IMPOSSIBLE";  // Replace this with your solution.
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int cases = in.nextInt();
        for (int x = 1; x <= cases; x++) {
            int n = in.nextInt();
            int rock = in.nextInt(), paper = in.nextInt(), scissors = in.nextInt();
            System.out.println("Case #" + x + ": " + solve(n, rock, paper, scissors));
        }
    }
}
