// A daemon closes every descriptor, opens its data as descriptor 2, and loses
// the right to open its trace. The ring still grows, and the warning about its
// limit goes to the trace alone.
// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang -O2 %s -o daemon
// DEFINE: %{check} = grep -x "begin end" data && find trace -size +2900k | count 1 && grep -a "File too large" trace && rm data trace
// RUN: env LSTRACE_OPTIONS=output=trace ./daemon && %{check}
// RUN: env LSTRACE_OPTIONS=output=trace ./daemon one-by-one && %{check}
#define _GNU_SOURCE
#include <fcntl.h>
#include <lstrace/lstrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

LSTRACE __attribute__((noinline)) static long triple(long Number) {
  return Number * 3;
}

int main(int Count, char **Arguments) {
  if (Count == 1)
    closefrom(2);
  close(2);
  for (int Descriptor = 3; Descriptor < 1024; ++Descriptor)
    if (close(Descriptor) == 0 && Descriptor > 900)
      return 1;
  int Data = open("data", O_WRONLY | O_CREAT, 0600);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){3500000, 3500000});
  chmod("trace", 0400);
  setuid(65534);
  write(Data, "begin ", 6);
  for (long Number = 0; Number < 1000000; ++Number)
    triple(Number);
  write(Data, "end", 3);
  return Data != 2;
}
