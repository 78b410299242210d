// The Gardener of Seville. The rules are in statement.md.
import java.util.*;

// The class is not public, so that the file may be called main.java.
class Main {
    // The rows of a maze that joins every pair, or no rows if there is none.
    static String[] solve(int rows, int columns, int[][] pairs) {
        return new String[0];  // Replace this with your solution.
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int cases = in.nextInt();
        for (int x = 1; x <= cases; x++) {
            int rows = in.nextInt(), columns = in.nextInt();
            int[][] pairs = new int[rows + columns][];  // Courtiers count from 1.
            for (int i = 0; i < pairs.length; i++) pairs[i] = new int[] {in.nextInt(), in.nextInt()};
            String[] maze = solve(rows, columns, pairs);
            System.out.println("Case #" + x + ":");
            System.out.println(maze.length == 0 ? "IMPOSSIBLE" : String.join("\n", maze));
        }
    }
}
