// With no fault handler, a thread still reads its arena without the kernel. It
// must not do so for a guard page, nor for a heap that malloc has given back.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{check} = strace -fqq -e trace=process_vm_readv -o calls ./arenas \
// DEFINE:   && %lstrace show --json trace | jq -c 'select(.text) | .text' | uniq -c | FileCheck %s \
// DEFINE:   && sed -n 20p calls | not grep .
// RUN: %lstrace-clang -O1 -pthread %s %S/Inputs/look.c -o arenas
// RUN: env LSTRACE_OPTIONS=output=trace:reads=kernel %{check}
// RUN: rm trace && %lstrace-clang -O1 -pthread -static %s %S/Inputs/look.c -o arenas
// RUN: env LSTRACE_OPTIONS=output=trace %{check}
// CHECK:      1000 "in the arena"
// CHECK-NEXT:    1 {"unknown":"unreadable"}
// CHECK-NEXT:    1 "in a later heap"
// CHECK-NEXT:    1 {"unknown":"unreadable"}
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void look(const char *Text);

static void *work(void *Unused) {
  char *Text = strdup("in the arena");
  for (int Turn = 0; Turn < 1000; ++Turn)
    look(Text);

  size_t Page = getpagesize();
  char *Guard = aligned_alloc(Page, Page);
  mprotect(Guard, Page, PROT_NONE);
  look(Guard);

  // These outgrow the arena's first heap, which has 64 MB.
  enum { Count = 800, Size = 100000 };
  static char *volatile Blocks[Count];
  for (int Index = 0; Index < Count; ++Index)
    Blocks[Index] = malloc(Size);
  look(strcpy(Blocks[Count - 1], "in a later heap"));
  for (int Index = 0; Index < Count; ++Index)
    free(Blocks[Index]);
  look(Blocks[Count - 1]);
  return Unused;
}

int main(void) {
  pthread_t Worker;
  pthread_create(&Worker, NULL, work, NULL);
  return pthread_join(Worker, NULL);
}
