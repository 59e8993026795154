// Laps the ring three times. For the second, the disk is full.
#define _GNU_SOURCE
#include <fcntl.h>
#include <lstrace/lstrace.h>
#include <unistd.h>

static void fill(int Filler) {
  off_t Size = 0;
  for (off_t Step = 1 << 24; Step >= 1 << 12; Step /= 16)
    while (!posix_fallocate(Filler, Size, Step))
      Size += Step;
}

LSTRACE int main(void) {
  int Filler = open("filler", O_WRONLY | O_CREAT, 0600);
  for (int Lap = 0; Lap < 3; ++Lap) {
    for (int Step = 0; Step < 1000000; ++Step)
      __asm__ volatile("");
    Lap ? (void)ftruncate(Filler, 0) : fill(Filler);
    syncfs(Filler);
  }
  _exit(0);
}
