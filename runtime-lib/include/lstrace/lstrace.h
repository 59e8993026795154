/* Selects what lstrace records, and controls the recorder from the program. */
#ifndef LSTRACE_LSTRACE_H
#define LSTRACE_LSTRACE_H

#ifdef __clang__
/* Traces a function, and the lambdas written in it. */
#define LSTRACE __attribute__((annotate("lstrace")))
/* Leaves a function, lambda, parameter, variable or data member out of the
   trace. */
#define LSTRACE_SKIP __attribute__((annotate("lstrace.skip")))
#else
#define LSTRACE
#define LSTRACE_SKIP
#endif

/* In a class: shows its values as the string or array that these two data
   members describe. A container owns its elements, so a change to one of them
   is a change to the container. */
#define LSTRACE_VIEW(pointer, length)                                          \
  LSTRACE_DESCRIBE(pointer, length, lstraceViews, "")
#define LSTRACE_CONTAINER(pointer, length)                                     \
  LSTRACE_DESCRIBE(pointer, length, lstraceOwns, " owns")

/* The plugin reads the names from this function's, or in C from the assertion's
   message. */
#if defined(__clang__) && defined(__cplusplus)
#define LSTRACE_DESCRIBE(pointer, length, suffix, text)                        \
  __attribute__((unused)) void                                                 \
  lstraceViewOf##pointer##lstraceWithLength##length##suffix() const {          \
    (void)sizeof(pointer);                                                     \
    (void)sizeof(length);                                                      \
  }
#elif defined(__clang__)
/* Before C11, glibc defines a macro for the keyword, which no struct can hold.
   An empty macro before the parenthesis keeps that one from expanding. */
#define LSTRACE_NO_EXPANSION
/* clang-format off */
#define LSTRACE_DESCRIBE(pointer, length, suffix, text)                        \
  _Pragma("clang diagnostic push")                                             \
  _Pragma("clang diagnostic ignored \"-Wc11-extensions\"")                     \
  _Static_assert LSTRACE_NO_EXPANSION(                                         \
      1, "lstrace.view " #pointer "," #length text);                           \
  _Pragma("clang diagnostic pop")
/* clang-format on */
#else
#define LSTRACE_DESCRIBE(pointer, length, suffix, text)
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
