// Duktape seeds its sorting from the time, and its hashes from an address on
// the heap. With these, two builds of it do the same.
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

int gettimeofday(struct timeval *now, void *zone) {
  (void)zone;
  *now = (struct timeval){1, 0};
  return 0;
}

void *malloc(size_t size) {
  static char *next;
  if (!next)
    next = mmap((void *)(1L << 40), 1L << 30, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  char *block = next;
  next += (size + 16) & -16;
  return block;
}

void free(void *block) { (void)block; }

void *calloc(size_t count, size_t size) { return malloc(count * size); }

void *realloc(void *old, size_t size) {
  return old ? memmove(malloc(size), old, size) : malloc(size);
}
