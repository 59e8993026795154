// Dies after three million jobs: by SIGSEGV, or with the argument "kill" by
// SIGKILL, as if the kernel had run out of memory.
#include <csignal>
#include <cstring>

static bool die_by_kill;
static volatile unsigned slots[1024];
static volatile unsigned *volatile overflow_area; // never allocated

__attribute__((noinline)) unsigned bytes_used(long seq) {
  return seq == 3000000 ? 4100 : 4000 + seq % 90;
}

__attribute__((noinline)) unsigned plan_batch(long seq) {
  unsigned capacity = 4096;
  unsigned used = bytes_used(seq);
  unsigned room = capacity - used;
  unsigned batch = room / 4;
  return batch;
}

__attribute__((noinline)) void drain(unsigned batch) {
  if (batch < 1024) {
    slots[batch] = batch;
    return;
  }
  if (die_by_kill)
    std::raise(SIGKILL);
  *overflow_area = 0;
}

int main(int argc, char **argv) {
  die_by_kill = argc > 1 && std::strcmp(argv[1], "kill") == 0;
  unsigned queue[4] = {};
  for (long seq = 0; seq < 4000000; ++seq) {
    queue[seq % 4] = plan_batch(seq);
    drain(queue[(seq + 1) % 4]);
  }
}
