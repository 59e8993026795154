// Writes every word of a block of memory, which gives each a label.
// Usage: filled MEGABYTES. Prints a checksum.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  size_t count = (argc > 1 ? (size_t)atol(argv[1]) : 1) << 18;
  unsigned *words = malloc(count * sizeof *words);
  if (!words)
    return 1;
  for (size_t i = 0; i < count; ++i)
    words[i] = i * argc;
  unsigned checksum = 0;
  for (size_t i = 0; i < count; i += 1021)
    checksum += words[i];
  free(words);
  printf("%u\n", checksum);
  return 0;
}
