/* Selects what lstrace records, and controls the recorder from the program. */
#ifndef LSTRACE_LSTRACE_H
#define LSTRACE_LSTRACE_H

#ifdef __clang__
/* Traces a function, and the lambdas written in it. */
#define LSTRACE __attribute__((annotate("lstrace")))
/* Leaves a function, lambda, parameter or variable out of the trace. */
#define LSTRACE_SKIP __attribute__((annotate("lstrace.skip")))
#else
#define LSTRACE
#define LSTRACE_SKIP
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* All of these are safe in a signal handler, and keep errno. */

/* Stops recording this thread; the trace shows a gap. Pauses nest. */
void lstrace_pause(void);

/* Undoes one lstrace_pause() of this thread. */
void lstrace_resume(void);

/* Records a `mark` event with the label's first 1,024 bytes. */
void lstrace_mark(const char *label);

/* Saves the trace so far as a new file. Returns 0, or an errno value. */
int lstrace_snapshot(const char *path);

/* Switches the dormant functions that match a glob on or off, in libraries that
   are loaded later too. Returns how many match now, or an errno value negated.
 */
int lstrace_on(const char *glob);
int lstrace_off(const char *glob);

#ifdef __cplusplus
}
#endif

#endif
