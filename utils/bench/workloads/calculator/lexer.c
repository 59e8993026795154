#include "calculator.h"

static int is_digit(char letter) { return letter >= '0' && letter <= '9'; }

void advance(struct Lexer *lexer) {
  while (*lexer->next == ' ')
    ++lexer->next;
  char first = *lexer->next;
  if (is_digit(first)) {
    lexer->kind = Number;
    for (lexer->value = 0; is_digit(*lexer->next); ++lexer->next)
      lexer->value = lexer->value * 10 + *lexer->next - '0';
    return;
  }
  lexer->kind = !first ? End : first >= 'a' ? Name : Sign;
  lexer->value = first;
  lexer->next += first != 0;
}

int accept_sign(struct Lexer *lexer, char sign) {
  if (lexer->kind != Sign || lexer->value != sign)
    return 0;
  advance(lexer);
  return 1;
}
