// A server of a fleet: fleet NUMBER. One host has another limit, and a request
// of a certain size is fatal.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int read_limit(void) {
  char host[64];
  gethostname(host, sizeof host);
  return strcmp(host, "web3") ? 100 : 10;
}

static int handle(int size) {
  if (size % 61 == 0)
    abort();
  usleep(size);
  return size * 2;
}

int main(int count, char **arguments) {
  int seed = count > 1 ? atoi(arguments[1]) : 0, limit = read_limit();
  for (int request = 0; request < 5; ++request)
    handle((seed * 7 + request * 13) % limit + 1);
  return 0;
}
