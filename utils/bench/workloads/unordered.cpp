// With --wrap=__libc_single_threaded, traced code takes its process for one
// with no threads, and so reads no clock to order them.
char __wrap___libc_single_threaded = 1; // NOLINT(bugprone-reserved-identifier)
