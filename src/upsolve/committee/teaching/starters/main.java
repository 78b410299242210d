// Red Tape Committee. The rules are in statement.md.
import java.util.*;

// The class is not public, so that the file may be called main.java.
class Main {
    // The highest probability of a tie among committees of k members.
    static double solve(double[] chances, int k) {
        return 0.0;  // Replace this with your solution.
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int cases = in.nextInt();
        for (int x = 1; x <= cases; x++) {
            int n = in.nextInt(), k = in.nextInt();
            double[] chances = new double[n];
            for (int i = 0; i < n; i++) chances[i] = Double.parseDouble(in.next());
            // Locale.ROOT prints a decimal point in every country.
            System.out.printf(Locale.ROOT, "Case #%d: %.9f\n", x, solve(chances, k));
        }
    }
}
