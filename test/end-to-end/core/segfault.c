// The stores just before a segmentation fault are in the trace.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// VALUES fill index: [0, 1, 2]
// VALUES fill written: [0, 1, 2]
// EVENTS fill: ["enter"]
// LAST run stage: 2
// EVENTS run: ["enter"]
// STATUS: -11
#define _DEFAULT_SOURCE
#include <lstrace/lstrace.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

LSTRACE static int fill(volatile char *pages, long page_size) {
  int written = 0;
  for (int index = 0; index < 3; ++index) {
    pages[index * page_size] = 1;
    ++written;
  }
  return written;
}

LSTRACE static void run(long page_size) {
  int stage = 1;
  char *pages = mmap(NULL, 3 * page_size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + 2 * page_size, page_size, PROT_NONE);
  stage = 2;
  printf("stage %d\n", stage);
  fflush(stdout);
  stage += fill(pages, page_size);
  printf("stage %d\n", stage);
}

int main(void) {
  run(sysconf(_SC_PAGESIZE));
  return 0;
}
