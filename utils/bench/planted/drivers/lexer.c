// HEADER /usr/include/stb/stb_c_lexer.h
// RENAMED stb__clex_parse_string stb__clex_iswhite
#define STB_C_LEXER_IMPLEMENTATION
#include "noise.h"
#include <stb/stb_c_lexer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *inputs[] = {
    "int main ;",        "a_1 $b C9 ;",        "12 0 345 ;",
    "0x1f 0XAB ;",       "017 00 ;",           "1.5 2e3 0.25 ;",
    "\"plain text\" ;",  "\"a\\tb\\n\\\\\" ;", "'x' '\\n' '\\0' ;",
    "a + b - c ;",       "a++ --b ;",          "a += 1 -= 2 *= 3 ;",
    "a == b != c ;",     "a <= b >= c < d ;",  "a << 2 >> 1 <<= 3 ;",
    "a && b || c & d ;", "p->q . r ;",         "a /* note */ b ;",
    "a // note\n b ;",   "#define X\nrest ;",  "a |= b ^= c &= d %= e ;",
    "f(x, y[2]) {} ;",   "a /= b / c ;",       "one\n  two\r\nthree ;",
};

int main(int argc, char **argv) {
  size_t chosen = atoi(argv[1]);
  if (chosen >= sizeof inputs / sizeof *inputs)
    return NO_SUCH_CASE;
  stb_lexer lexer = {0};
  char store[64] = {0};
  const char *text = inputs[chosen];
  for (int round = warm_up_rounds(); round > 0; --round)
    stb_c_lexer_init(&lexer, text, text + strlen(text), store, sizeof store);
  while (stb_c_lexer_get_token(&lexer)) {
    stb_lex_location where;
    stb_c_lexer_get_location(&lexer, lexer.where_firstchar, &where);
    printf("%d:%d token %ld", where.line_number, where.line_offset,
           lexer.token);
    if (lexer.token == CLEX_id || lexer.token == CLEX_dqstring)
      printf(" %s", lexer.string);
    else if (lexer.token == CLEX_intlit || lexer.token == CLEX_charlit)
      printf(" %ld", lexer.int_number);
    else if (lexer.token == CLEX_floatlit)
      printf(" %g", lexer.real_number);
    putchar('\n');
  }
}
