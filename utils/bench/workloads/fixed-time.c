// Duktape seeds its sorting from the time, so two runs would differ.
#include <sys/time.h>

int gettimeofday(struct timeval *now, void *zone) {
  (void)zone;
  *now = (struct timeval){1, 0};
  return 0;
}
