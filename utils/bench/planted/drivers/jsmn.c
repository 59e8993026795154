// HEADER /usr/include/jsmn.h
// RENAMED jsmn_parse_primitive jsmn_fill_token
#define JSMN_PARENT_LINKS
#include "noise.h"
#include <jsmn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *inputs[] = {
    "{\"name\":\"door\",\"open\":true}",
    "[1,2,3]",
    "{\"a\":{\"b\":[null,false]}}",
    "\"plain\"",
    "\"tab\\there\"",
    "\"\\u00e9t\\u00C9\"",
    "[-12.5, 1e3]",
    "[]",
    "[[],[[]],{\"k\":[]}]",
    "  [ 1 ,\n\t2 ]\r\n",
    "{\"unfinished\":",
    "[1}",
    "\"bad \\x\"",
    "\"open",
    "42",
    "[1,2,3,4,5,6,7,8,9,10,11,12,13]",
    "\"\\u00g0\"",
    "{\"a\":1,\"b\":[2],\"c\":{}}",
};

int main(int argc, char **argv) {
  size_t chosen = atoi(argv[1]);
  if (chosen >= sizeof inputs / sizeof *inputs)
    return NO_SUCH_CASE;
  jsmn_parser parser;
  for (int round = warm_up_rounds(); round > 0; --round)
    jsmn_init(&parser);
  jsmntok_t tokens[12] = {0};
  const char *text = inputs[chosen];
  int count = jsmn_parse(&parser, text, strlen(text), tokens, 12);
  printf("%d tokens\n", count);
  for (int i = 0; i < count; ++i)
    printf("type %d from %d to %d, %d parts, in %d\n", tokens[i].type,
           tokens[i].start, tokens[i].end, tokens[i].size, tokens[i].parent);
}
