#include "calculator.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  long rounds = argc > 1 ? atol(argv[1]) : 1, checksum = 0;
  static const char *volatile text = "(a + 12) * (b + 340 * c) + 7 * a + 1024";
  for (long round = 0; round < rounds; ++round) {
    long variables[] = {round % 7, round % 11, round % 13};
    struct Lexer lexer = {text, End, 0};
    advance(&lexer);
    checksum += parse_sum(&lexer, variables);
  }
  printf("%ld\n", checksum);
  return 0;
}
