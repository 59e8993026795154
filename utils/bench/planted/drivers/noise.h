// Two runs of a real program are never quite alike. These differ in how long
// they warm up.
#include <unistd.h>

#define NO_SUCH_CASE 77

static int warm_up_rounds(void) {
  int seed = getpid();
  return 1 + seed % 3;
}
