// Goes after a Java program, and loads it afresh for each run in upsolve.runs: see schemata.py.
// Library classes go by their full names, since the program may have classes of the same names.
class Upsolve {
    public static class Batch {
        public static int change;
        static int test, steps, status = -1;
        static long nanoseconds, used;
        static java.io.PrintStream log;
        static final java.util.BitSet seen = new java.util.BitSet();
        static final java.lang.management.ThreadMXBean clock =
            java.lang.management.ManagementFactory.getThreadMXBean();

        public static boolean at(int site) {
            if (change < 0 && !seen.get(site)) {
                seen.set(site);
                log.println(test + " " + site);
            }
            if ((++steps & 4095) == 0 && test >= 0
                && (used = clock.getCurrentThreadCpuTime()) > nanoseconds) exit(1);
            return change >> 12 == site;
        }

        public static void drop(double value) {}

        public static void exit(int code) {
            if (test < 0) System.exit(code);
            if (status < 0) status = code == 0 ? 0 : 1;
            throw new java.lang.Error();
        }

        public static void serve() {
            if (log != null) return;
            String main = new Throwable().getStackTrace()[1].getClassName();
            java.io.PrintStream out = System.out;
            try (java.util.Scanner runs = new java.util.Scanner(new java.io.File("upsolve.runs"))) {
                log = new java.io.PrintStream("upsolve.log");
                for (boolean stuck = false; runs.hasNext() && !stuck; out.flush()) {
                    change = runs.nextInt();
                    if ((test = runs.nextInt()) < 0) return;
                    nanoseconds = 1000 * runs.nextLong();
                    java.io.ByteArrayOutputStream printed = new java.io.ByteArrayOutputStream();
                    System.setOut(new java.io.PrintStream(printed, true, "UTF-8"));
                    try (java.io.InputStream in = new java.io.FileInputStream("upsolve." + test)) {
                        System.setIn(new java.io.BufferedInputStream(in));
                        stuck = !run(main);
                    }
                    printed.writeTo(out);
                    out.print("\036upsolve " + (stuck || status > 0 ? 1 : 0) + " " + used / 1000 + "\036");
                }
            } catch (java.lang.Exception error) {
                error.printStackTrace();
            }
            Runtime.getRuntime().halt(0);
        }

        static boolean run(String main) throws java.lang.Exception {
            java.net.URL[] classes = {Batch.class.getProtectionDomain().getCodeSource().getLocation()};
            ClassLoader loader = new java.net.URLClassLoader(classes, new ClassLoader(null) {
                protected Class<?> findClass(String name) throws ClassNotFoundException {
                    if (name.equals(Batch.class.getName())) return Batch.class;
                    throw new ClassNotFoundException(name);
                }
            });
            ThreadGroup group = new ThreadGroup("run") {
                public void uncaughtException(Thread thread, Throwable error) {
                    if (status < 0) status = 1;
                }
            };
            status = -1;
            used = steps = 0;
            seen.clear();
            java.lang.reflect.Method start = loader.loadClass(main).getMethod("main", String[].class);
            start.setAccessible(true);
            new Thread(group, new Runnable() {
                public void run() {
                    try {
                        start.invoke(null, (Object) new String[0]);
                    } catch (Throwable error) {
                        group.uncaughtException(null, error);
                    }
                    used = java.lang.Math.max(used, clock.getCurrentThreadCpuTime());
                }
            }).start();
            for (Thread[] alive = new Thread[1]; group.enumerate(alive) > 0; ) {
                alive[0].join(1000 + nanoseconds / 1000000);
                if (alive[0].isAlive()) return false;
            }
            return true;
        }
    }
}
