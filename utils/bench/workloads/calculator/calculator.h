// A calculator in three files, whose small functions call each other across
// those files, as a project's do. Usage: calculator ROUNDS. Prints a checksum.
#ifndef CALCULATOR_H
#define CALCULATOR_H

enum Kind { Number, Name, Sign, End };

struct Lexer {
  const char *next;
  enum Kind kind;
  long value;
};

void advance(struct Lexer *lexer);
int accept_sign(struct Lexer *lexer, char sign);
long parse_sum(struct Lexer *lexer, const long *variables);

#endif
