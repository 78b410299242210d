// Hey Gamers. The rules are in statement.md.
import java.util.*;

// The class is not public, so that the file may be called main.java.
class Main {
    // The fewest clicks that join every pair, or -1 if no clicks do.
    static int solve(String[] board) {
        return 0;  // Replace this with your solution.
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int cases = in.nextInt();
        for (int x = 1; x <= cases; x++) {
            int rows = in.nextInt(), columns = in.nextInt();
            String[] board = new String[rows];
            for (int i = 0; i < rows; i++) board[i] = in.next();
            int clicks = solve(board);
            System.out.println(clicks < 0 ? "F" : String.valueOf(clicks));
        }
    }
}
