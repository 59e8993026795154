// HEADER /usr/include/stb/stb_sprintf.h
// RENAMED stbsp__real_to_str stbsp__lead_sign
#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_NOUNALIGNED
#include "noise.h"
#include <stb/stb_sprintf.h>
#include <stdio.h>
#include <stdlib.h>

#define CASE(number, ...)                                                      \
  case number:                                                                 \
    stbsp_snprintf(text, sizeof text, __VA_ARGS__);                            \
    break

int main(int argc, char **argv) {
  char text[96];
  for (int round = warm_up_rounds(); round > 0; --round)
    stbsp_sprintf(text, "-");
  switch (atoi(argv[1])) {
    CASE(0, "only some plain text");
    CASE(1, "%d items", 42);
    CASE(2, "%d below", -1234567);
    CASE(3, "[%6d] [%-6d]", 17, 17);
    CASE(4, "%06d %+d", -35, 8);
    CASE(5, "%u %llu", 4000000000u, 12345678901234567ull);
    CASE(6, "%x %#X", 48879, 255);
    CASE(7, "%o %#o", 64, 8);
    CASE(8, "%s and %s", "salt", "pepper");
    CASE(9, "[%10s] [%-10s]", "right", "left");
    CASE(10, "%.3s|%c", "truncated", 'z');
    CASE(11, "%f", 3.14159265);
    CASE(12, "%.2f %.0f", -0.005, 2.5);
    CASE(13, "%10.3f|", 1234.5678);
    CASE(14, "%f", 0.000123);
    CASE(15, "%e", 123456.789);
    CASE(16, "%.1E", -0.00042);
    CASE(17, "%g %g", 100000.0, 1e-7);
    CASE(18, "%g", 0.25);
    CASE(19, "%a", 1.5);
    CASE(20, "%*d|%.*f", 5, 9, 1, 9.96);
    CASE(21, "100%% of %hd", (short)7);
    CASE(22, "%'d", 1234567);
    CASE(23, "%.0f", 1e20);
  default:
    return NO_SUCH_CASE;
  }
  puts(text);
}
