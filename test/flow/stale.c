// Memory that something else has written, or that was reused, keeps no old
// step.
// RUN: %clang -c -DLIBRARY %s -o %t.o && %check-why %s --flags=%t.o
// WHY kernel: main from_kernel
// ORIGIN kernel: outside
// WHY heap: main from_heap
// ORIGIN heap: outside
// WHY library: main from_library
// ORIGIN library: outside
// WHY stack: second seen
// ORIGIN stack: outside
// WHY callback: compare given
// ORIGIN callback: outside
// WHY same: main from_same
// ORIGIN same: outside
// WHY shown: main from_shown
// WHY frame: visit lent
// ORIGIN frame: outside
// WHY variadic: last taken
// WHY moved: main from_moved
// WHY text: main letter
#ifdef LIBRARY
void bump(long *number) { ++*number; }
void fill(int *number) { *number = 7; }
int call_back(int (*callback)(int)) { return callback(5); }
void look(const int *number) {}
void lend(void (*callback)(const int *)) {
  int slots[64];
  for (int index = 0; index < 64; ++index)
    slots[index] = 7;
  callback(&slots[30]);
}
#else
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void bump(long *number);
void fill(int *number);
int call_back(int (*callback)(int));
void look(const int *number);
void lend(void (*callback)(const int *));

__attribute__((noinline)) static void first(void) {
  int slots[64];
  for (int index = 0; index < 64; ++index)
    slots[index] = 7; // -stack -variadic -frame
  look(slots + 63);
}

__attribute__((noinline)) static void second(void) {
  int slots[64];
  fill(&slots[40]);
  int seen = slots[40]; // +stack
}

__attribute__((noinline)) static void last(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int taken = va_arg(arguments, int); // +variadic
  va_end(arguments);
}

static void visit(const int *number) {
  int lent = *number; // +frame
}

static int compare(int given) { return given; }

int main(void) {
  int ends[2];
  if (pipe(ends) || write(ends[1], "\7\0\0\0", 4) != 4)
    return 1;
  int *header = malloc(64);
  header[8] = 7; // -kernel
  if (read(ends[0], &header[8], 4) != 4)
    return 1;
  int from_kernel = header[8];

  int *old = malloc(2000);
  old[80] = 0; // -heap
  free(old);
  int *fresh = calloc(1, 2000);
  int from_heap = fresh[80];

  long *wide = malloc(sizeof *wide);
  *wide = 1; // -library
  bump(wide);
  long from_library = *wide;

  struct {
    int shown, same;
  } pair;
  pair.shown = 7; // +shown
  pair.same = 7;  // -same
  const int *shown = &pair.shown;
  look(shown);
  fill(&pair.same);
  int from_same = pair.same;
  int from_shown = pair.shown;

  first();
  lend(visit);
  first();
  second();
  first();
  int seven = 7; // +variadic
  last(1, seven);

  int five = 5; // -callback
  compare(five);
  call_back(compare);

  header[2] = 9; // +moved
  header[3] = 9; // -moved
  header = realloc(header, 1 << 20);
  int from_moved = header[2];

  char name[4] = "";
  name[0] = 'a'; // -text
  name[1] = 'a'; // +text
  char *copy = strdup(name);
  memmove(copy, copy + 1, 2);
  char letter = copy[0];
}
#endif
