// HEADER /usr/include/stb/stb_textedit.h
// RENAMED stb_textedit_clamp stb_text_createundo
#include "noise.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STB_TEXTEDIT_CHARTYPE char
#include <stb/stb_textedit.h>

typedef struct {
  char text[128];
  int length;
} Document;

static void lay_out(StbTexteditRow *row, const Document *in, int start) {
  int width = strcspn(in->text + start, "\n");
  *row =
      (StbTexteditRow){0, width, 1, 0, 1, width + (start + width < in->length)};
}

static void erase(Document *in, int at, int count) {
  memmove(in->text + at, in->text + at + count, in->length - at - count + 1);
  in->length -= count;
}

static int insert(Document *in, int at, const char *text, int count) {
  memmove(in->text + at + count, in->text + at, in->length - at + 1);
  memcpy(in->text + at, text, count);
  in->length += count;
  return 1;
}

#define STB_TEXTEDIT_STRING Document
#define STB_TEXTEDIT_STRINGLEN(in) ((in)->length)
#define STB_TEXTEDIT_LAYOUTROW lay_out
#define STB_TEXTEDIT_GETWIDTH(in, start, index) 1
#define STB_TEXTEDIT_KEYTOTEXT(key) (key)
#define STB_TEXTEDIT_GETCHAR(in, index) ((in)->text[index])
#define STB_TEXTEDIT_NEWLINE '\n'
#define STB_TEXTEDIT_IS_SPACE(letter) ((letter) == ' ')
#define STB_TEXTEDIT_DELETECHARS erase
#define STB_TEXTEDIT_INSERTCHARS insert
#define STB_TEXTEDIT_K_SHIFT 256
#define STB_TEXTEDIT_K_LEFT 'L'
#define STB_TEXTEDIT_K_RIGHT 'R'
#define STB_TEXTEDIT_K_UP 'U'
#define STB_TEXTEDIT_K_DOWN 'D'
#define STB_TEXTEDIT_K_PGUP 'P'
#define STB_TEXTEDIT_K_PGDOWN 'N'
#define STB_TEXTEDIT_K_LINESTART 'H'
#define STB_TEXTEDIT_K_LINEEND 'E'
#define STB_TEXTEDIT_K_TEXTSTART 'T'
#define STB_TEXTEDIT_K_TEXTEND 'G'
#define STB_TEXTEDIT_K_DELETE 'X'
#define STB_TEXTEDIT_K_BACKSPACE 'B'
#define STB_TEXTEDIT_K_UNDO 'Z'
#define STB_TEXTEDIT_K_REDO 'Y'
#define STB_TEXTEDIT_K_INSERT 'I'
#define STB_TEXTEDIT_K_WORDLEFT 'V'
#define STB_TEXTEDIT_K_WORDRIGHT 'W'
#define STB_TEXTEDIT_IMPLEMENTATION
#include <stb/stb_textedit.h>

// A capital is a key above, and + is Shift. A digit clicks, and * pastes.
static const char *inputs[] = {
    "abc",   "RRRLx",  "WWVx",  "DDUx",   "ERRHx",  "GxTy",  "RXX",  "WBB",
    "+R+Rx", "W+L+LB", "+W+WX", "D+E+Hx", "+D+DLx", "G+URx", "+GB",  "G+Tx",
    "abZZ",  "XXZY",   "IabIc", "+W*Z",   "**ZZYY", "3x",    "9x1y", "NxPy",
};

int main(int argc, char **argv) {
  size_t chosen = atoi(argv[1]);
  if (chosen >= sizeof inputs / sizeof *inputs)
    return NO_SUCH_CASE;
  static STB_TexteditState state;
  for (int round = warm_up_rounds(); round > 0; --round)
    stb_textedit_initialize_state(&state, 0);
  state.row_count_per_page = 2;
  Document page = {"one two three\nfour\nfive six", 27};
  for (const char *key = inputs[chosen]; *key; ++key)
    if (isdigit(*key))
      stb_textedit_click(&page, &state, *key - '0', 1.5F);
    else if (*key == '*')
      stb_textedit_paste(&page, &state, "new", 3);
    else if (*key == '+')
      stb_textedit_key(&page, &state, *++key | STB_TEXTEDIT_K_SHIFT);
    else
      stb_textedit_key(&page, &state, *key);
  printf("%s\ncursor at %d\n", page.text, state.cursor);
}
