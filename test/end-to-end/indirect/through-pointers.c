// Stores through a pointer variable are named by the expression that made them.
// RUN: %check-case %s
// CHANGES advance lexer->position: [1, 2]
// CHANGES advance lexer->last.kind: [7, 8]
// CHANGES advance *consumed: [1, 2]
// CHANGES fill row[2]: [20]
// CHANGES run lexer.position: [0, 1, 2]
// CHANGES run consumed: [0, 1, 2]
// LAST run row: [0, 10, 20]
#include <lstrace/lstrace.h>
#include <stdio.h>

struct Token {
  int kind;
};

struct Lexer {
  int position;
  struct Token last;
};

LSTRACE static void advance(struct Lexer *lexer, int *consumed) {
  lexer->last.kind = 7 + lexer->position++;
  *consumed += 1;
}

LSTRACE static void fill(int *row, int size) {
  for (int i = 0; i < size; ++i)
    row[i] = i * 10;
}

LSTRACE static int run(void) {
  struct Lexer lexer = {0, {0}};
  int consumed = 0;
  int row[3];
  advance(&lexer, &consumed);
  advance(&lexer, &consumed);
  fill(row, 3);
  return lexer.last.kind + consumed + row[2];
}

int main(void) {
  printf("%d\n", run());
  return 0;
}
