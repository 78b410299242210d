/* Goes before a C or C++ program, and forks it for each run in upsolve.runs: see schemata.py.
   It includes no header and names the library's functions itself, so that no name can clash. */
#define UPSOLVE_QUOTE(x) #x
#define UPSOLVE_LABEL(prefix, name) __asm__(UPSOLVE_QUOTE(prefix) #name)
#define UPSOLVE_LIBC(type, name, parameters) \
    type upsolve_##name parameters UPSOLVE_LABEL(__USER_LABEL_PREFIX__, name)
UPSOLVE_LIBC(void *, fopen, (const char *, const char *));
UPSOLVE_LIBC(int, fclose, (void *));
UPSOLVE_LIBC(int, fileno, (void *));
UPSOLVE_LIBC(int, fscanf, (void *, const char *, ...));
UPSOLVE_LIBC(int, sprintf, (char *, const char *, ...));
UPSOLVE_LIBC(int, dprintf, (int, const char *, ...));
UPSOLVE_LIBC(int, dup2, (int, int));
UPSOLVE_LIBC(int, fork, (void));
UPSOLVE_LIBC(int, wait4, (int, int *, int, long *));
UPSOLVE_LIBC(int, setitimer, (int, long *, long *));
UPSOLVE_LIBC(void, _exit, (int));

static int upsolve_change, upsolve_test, upsolve_log, upsolve_runs[3 * 1000];
static char upsolve_seen[1 << 16];

static int upsolve_at(int site) {
    if (upsolve_change < 0 && !upsolve_seen[site]) {
        upsolve_seen[site] = 1;
        upsolve_dprintf(upsolve_log, "%d %d\n", upsolve_test, site);
    }
    return upsolve_change >> 12 == site;
}

__attribute__((constructor(101))) static void upsolve_serve(void) {
    void *file = upsolve_fopen("upsolve.runs", "r");
    int *run, *end = upsolve_runs, status = 0;
    while (upsolve_fscanf(file, "%d", end) == 1) end++;
    upsolve_fclose(file);
    upsolve_log = upsolve_fileno(upsolve_fopen("upsolve.log", "a"));
    for (run = upsolve_runs; run < end; run += 3) {
        long used[32] = {0}, timer[4] = {0}; /* These are a rusage and an itimerval. */
        char name[32];
        upsolve_change = run[0], upsolve_test = run[1];
        if (upsolve_test < 0) return;
        if (upsolve_fork() == 0) {
            upsolve_sprintf(name, "upsolve.%d", upsolve_test);
            upsolve_dup2(upsolve_fileno(upsolve_fopen(name, "r")), 0);
            timer[2] = run[2] / 1000000, timer[3] = run[2] % 1000000;
            upsolve_setitimer(2 /* ITIMER_PROF */, timer, 0);
            return;
        }
        if (upsolve_wait4(-1, &status, 0, used) < 0) break;
        upsolve_dprintf(1, "\036upsolve %d %ld\036", status != 0,
                        (used[0] + used[2]) * 1000000 + (int)used[1] + (int)used[3]);
    }
    upsolve__exit(0);
}
#ifdef __clang__
#pragma clang optimize off
#else
#pragma GCC optimize("O0")
#endif
