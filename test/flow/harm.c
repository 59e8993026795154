// Flow leaves a program its own allocator, its memory and its address space.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang -O2 -fno-builtin -DALLOCATOR -c %s -o allocator.o
// RUN: %lstrace-clang -O2 -pthread --lstrace-all --lstrace-flow %s -o program
// RUN: %lstrace-clang -O2 -pthread --lstrace-all --lstrace-flow %s allocator.o -o own
// RUN: env LSTRACE_OPTIONS=output=trace ./own grow
// RUN: %lstrace why trace grow first | grep 'numbers\[0\] = 1'
// RUN: ./program stream
// RUN: sh -c 'ulimit -v 2000000 && ./program threads'
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#ifdef ALLOCATOR
// These four are all that glibc asks of a replacement.
void *malloc(size_t size) {
  static _Alignas(16) char arena[1 << 20];
  static size_t used;
  size_t *header = (size_t *)(arena + used);
  used += 16 + (size + 15) / 16 * 16;
  header[0] = size;
  header[1] = 0xfeedfacecafebee0;
  return header + 2;
}
void free(void *block) {}
void *calloc(size_t count, size_t size) { return malloc(count * size); }
void *realloc(void *block, size_t size) {
  size_t old = block ? ((size_t *)block)[-2] : 0;
  return memcpy(malloc(size), block ?: "", old < size ? old : size);
}
#else
static int grow(void) {
  int *numbers = NULL;
  for (int count = 1; count < 50; ++count) {
    numbers = realloc(numbers, count * sizeof *numbers);
    numbers[count - 1] = count;
  }
  int first = numbers[0];
  return first != 1;
}

/// Never holds more than 4 MB.
static int stream(int fill) {
  size_t size = 100 << 20, window = 4 << 20;
  char *all = mmap(NULL, size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (size_t at = 0; at < size; at += window) {
    memset(all + at, fill, window);
    munmap(all + at, window);
  }
  struct rusage used;
  getrusage(RUSAGE_SELF, &used);
  return used.ru_maxrss > 100 << 10;
}

static pthread_barrier_t ready;

static void *allocate(void *unused) {
  int *own = malloc(sizeof *own);
  *own = 1;
  pthread_barrier_wait(&ready);
  return own;
}

static int threads(void) {
  pthread_t pool[8];
  pthread_barrier_init(&ready, NULL, 8);
  for (int index = 0; index < 8; ++index)
    if (pthread_create(&pool[index], NULL, allocate, NULL))
      return 1;
  for (int index = 0; index < 8; ++index)
    pthread_join(pool[index], NULL);
  void *volatile large = malloc(600 << 20);
  return !large;
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "grow"))
    return grow();
  return strcmp(argv[1], "stream") ? threads() : stream(argc);
}
#endif
