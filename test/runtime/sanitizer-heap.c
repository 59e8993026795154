// Under a sanitizer the runtime has no fault handler, but reads small blocks
// without the kernel. It must not do so for a guard page, nor for a block whose
// mapping goes when it is freed.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{build} = %lstrace-clang -O1 %s %S/Inputs/look.c -o blocks
// DEFINE: %{check} = rm -f trace \
// DEFINE:   && env LSTRACE_OPTIONS=output=trace ASAN_OPTIONS=quarantine_size_mb=0:detect_leaks=0 \
// DEFINE:     strace -fqq -e trace=process_vm_readv -o calls ./blocks \
// DEFINE:   && %lstrace show --json trace | jq -c 'select(.text) | .text' | uniq -c | FileCheck %s \
// DEFINE:   && sed -n 100p calls | not grep .
// RUN: %{build} -fsanitize=address && %{check}
// RUN: %{build} -fsanitize=thread && %{check}
// RUN: %{build} -fsanitize=memory && %{check}
// CHECK:      1000 "in a small block"
// CHECK-NEXT:    1 {"unknown":"unreadable"}
// CHECK-NEXT:    1 "in a mapping of its own"
// CHECK-NEXT:    1 {"unknown":"unreadable"}
// CHECK-NEXT:    1 "in a mapping of its own"
// CHECK-NEXT:    1 {"unknown":"unreadable"}
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void look(const char *Text);

static void lookAroundFree(size_t Alignment, size_t Size) {
  void *Block;
  if (posix_memalign(&Block, Alignment, Size))
    abort();
  char *volatile Text = strcpy(Block, "in a mapping of its own");
  look(Text);
  free(Block);
  look(Text);
}

int main(void) {
  for (int Turn = 0; Turn < 1000; ++Turn)
    look(strdup("in a small block"));

  size_t Page = getpagesize();
  char *Guard = aligned_alloc(Page, Page);
  mprotect(Guard, Page, PROT_NONE);
  look(Guard);

  enum { Large = 1 << 20, Small = 32 };
  lookAroundFree(Small, Large);
  lookAroundFree(Large, Small);
}
