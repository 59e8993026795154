// steps STORES CALLS. It pretends to have rseq, as QEMU's user mode has none
// and would take no fast path. That is safe with one thread and no signals.
#include <stdlib.h>

// NOLINTBEGIN
const unsigned __rseq_size = 32;
long __rseq_offset;
// NOLINTEND
static _Thread_local _Alignas(32) int Area[8];

__attribute__((annotate("lstrace.skip"))) static void pretend(void) {
  __rseq_offset = (char *)Area - (char *)__builtin_thread_pointer();
}
__attribute__((section(".preinit_array"),
               used)) static void (*Early)(void) = pretend;

__attribute__((noinline)) unsigned stores(unsigned State) {
#pragma nounroll
  while (State % 4096)
    State = State * 4097 - 1;
  return State;
}

__attribute__((noinline)) unsigned calls(unsigned Depth) {
  return Depth ? calls(Depth - 1) * 31 ^ Depth : 1;
}

int main(int Count, char **Arguments) {
  volatile unsigned Sum =
      stores(atoi(Arguments[1])) + calls(atoi(Arguments[2]));
  return Count != 3 && Sum;
}
