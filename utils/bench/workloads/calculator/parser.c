#include "calculator.h"

static long parse_operand(struct Lexer *lexer, const long *variables) {
  if (accept_sign(lexer, '(')) {
    long inner = parse_sum(lexer, variables);
    accept_sign(lexer, ')');
    return inner;
  }
  long value =
      lexer->kind == Name ? variables[lexer->value - 'a'] : lexer->value;
  advance(lexer);
  return value;
}

static long parse_product(struct Lexer *lexer, const long *variables) {
  long product = parse_operand(lexer, variables);
  while (accept_sign(lexer, '*'))
    product *= parse_operand(lexer, variables);
  return product;
}

long parse_sum(struct Lexer *lexer, const long *variables) {
  long sum = parse_product(lexer, variables);
  while (accept_sign(lexer, '+'))
    sum += parse_product(lexer, variables);
  return sum;
}
