// Many more of libc's functions, each in one simple use. libc.c has the
// details.
// DEFINE: %{check} = %lstrace-clang -w --lstrace-all --lstrace-flow %s -lm -o %t \
// DEFINE:   && rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace %t \
// DEFINE:   && %python %S/Inputs/check_each.py %lstrace %t.trace | FileCheck %s
// RUN: %{check}
// RUN: env CCC_OVERRIDE_OPTIONS='# +-O1 +-D_FORTIFY_SOURCE=2' %{check}
// CHECK: 129 functions
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>
#include <wctype.h>

static volatile int seed = '7';
static volatile size_t size = 3;

// Only the second character of `from` comes from `wanted`.
#define USES(name, Character, statement, value)                                \
  __attribute__((constructor)) static void uses_##name(void) {                 \
    int wanted = seed, decoy = seed;                                           \
    Character from[8] = {0}, to[8] = {0};                                      \
    from[0] = decoy;                                                           \
    from[1] = wanted;                                                          \
    to[1] = decoy;                                                             \
    statement;                                                                 \
    double result = value;                                                     \
  }
#define COPIES(name, call) USES(name, char, call, to[1])
#define COPIES_WIDE(name, call) USES(name, wchar_t, call, to[1])
#define COMPUTES(name, call) USES(name, char, , call)
#define COMPUTES_WIDE(name, call) USES(name, wchar_t, , call)

// NOLINTBEGIN(bugprone-*,cert-*,clang-analyzer-*)
COPIES(memcpy, memcpy(to, from, size))
COPIES(memmove, memmove(to, from, size))
COPIES(mempcpy, mempcpy(to, from, size))
COPIES(bcopy, bcopy(from, to, size))
COPIES(memccpy, memccpy(to, from, 0, size))
COPIES(strcpy, strcpy(to, from))
COPIES(stpcpy, stpcpy(to, from))
COPIES(strncpy, strncpy(to, from, size))
COPIES(stpncpy, stpncpy(to, from, size))
COPIES(strcat, strcat(to, from))
COPIES(strncat, strncat(to, from, size))
COPIES(memset, memset(to, from[1], size))
COPIES(sprintf, sprintf(to, "%s", from))
COPIES(snprintf, snprintf(to, size + 1, "%c%c", from[0], from[1]))
COPIES(sscanf, sscanf(from, "%s", to))

COPIES_WIDE(wmemcpy, wmemcpy(to, from, size))
COPIES_WIDE(wmemmove, wmemmove(to, from, size))
COPIES_WIDE(wmempcpy, wmempcpy(to, from, size))
COPIES_WIDE(wmemset, wmemset(to, from[1], size))
COPIES_WIDE(wcscpy, wcscpy(to, from))
COPIES_WIDE(wcpcpy, wcpcpy(to, from))
COPIES_WIDE(wcsncpy, wcsncpy(to, from, size))
COPIES_WIDE(wcpncpy, wcpncpy(to, from, size))
COPIES_WIDE(wcscat, wcscat(to, from))
COPIES_WIDE(wcsncat, wcsncat(to, from, size))
COPIES_WIDE(swprintf, swprintf(to, 8, L"%ls", from))

COMPUTES(strdup, strdup(from)[1])
COMPUTES(strndup, strndup(from, size)[1])
COMPUTES(atoi, atoi(from + 1))
COMPUTES(atol, atol(from + 1))
COMPUTES(atoll, atoll(from + 1))
COMPUTES(atof, atof(from + 1))
COMPUTES(strtol, strtol(from + 1, NULL, 10))
COMPUTES(strtoll, strtoll(from + 1, NULL, 10))
COMPUTES(strtoul, strtoul(from + 1, NULL, 10))
COMPUTES(strtoull, strtoull(from + 1, NULL, 10))
COMPUTES(strtoimax, strtoimax(from + 1, NULL, 10))
COMPUTES(strtoumax, strtoumax(from + 1, NULL, 10))
COMPUTES(strtod, strtod(from + 1, NULL))
COMPUTES(strtof, strtof(from + 1, NULL))
COMPUTES(strtold, strtold(from + 1, NULL))
COMPUTES(strcmp, strcmp(from + 1, "9"))
COMPUTES(strcoll, strcoll(from + 1, "9"))
COMPUTES(strverscmp, strverscmp(from + 1, "9"))
COMPUTES(strcasecmp, strcasecmp(from + 1, "9"))
COMPUTES(strncmp, strncmp(from + 1, "9", size - 2))
COMPUTES(strncasecmp, strncasecmp(from + 1, "9", size - 2))
COMPUTES(memcmp, memcmp(from + 1, "9", size - 2))
COMPUTES(bcmp, bcmp(from + 1, "9", size - 2))
COMPUTES(strspn, strspn(from + 1, "9"))
COMPUTES(strcspn, strcspn(from + 1, "7"))
COMPUTES(strchr, strchr(from + 1, '7') != NULL)
COMPUTES(strrchr, strrchr(from + 1, '7') != NULL)
COMPUTES(memchr, memchr(from + 1, '7', size - 2) != NULL)
COMPUTES(strstr, strstr(from + 1, "7") != NULL)
COMPUTES(strpbrk, strpbrk(from + 1, "7") != NULL)

COMPUTES_WIDE(wcsdup, wcsdup(from)[1])
COMPUTES_WIDE(wcstol, wcstol(from + 1, NULL, 10))
COMPUTES_WIDE(wcstoull, wcstoull(from + 1, NULL, 10))
COMPUTES_WIDE(wcstod, wcstod(from + 1, NULL))
COMPUTES_WIDE(wcscmp, wcscmp(from + 1, L"9"))
COMPUTES_WIDE(wcsncmp, wcsncmp(from + 1, L"9", 1))
COMPUTES_WIDE(wcscasecmp, wcscasecmp(from + 1, L"9"))
COMPUTES_WIDE(wmemcmp, wmemcmp(from + 1, L"9", 1))
COMPUTES_WIDE(wcschr, wcschr(from + 1, L'7') != NULL)
COMPUTES_WIDE(iswdigit, iswdigit(from[1]))
COMPUTES_WIDE(towupper, towupper(from[1]))
COMPUTES_WIDE(wctob, wctob(from[1]))

COMPUTES(isalnum, isalnum(wanted))
COMPUTES(isdigit, isdigit(wanted))
COMPUTES(isspace, isspace(wanted))
COMPUTES(isxdigit, isxdigit(wanted))
COMPUTES(tolower, tolower(wanted))
COMPUTES(toupper, toupper(wanted))
COMPUTES(abs, abs(wanted))
COMPUTES(labs, labs(wanted))
COMPUTES(llabs, llabs(wanted))
COMPUTES(ffs, ffs(wanted))
COMPUTES(htonl, htonl(wanted))
COMPUTES(ntohs, ntohs(wanted))
COMPUTES(btowc, btowc(wanted))
COMPUTES(div, div(wanted, 2).quot)
COMPUTES(ldiv, ldiv(wanted, 2).rem)

COMPUTES(atan, atan(wanted))
COMPUTES(cbrt, cbrt(wanted))
COMPUTES(ceil, ceil(wanted))
COMPUTES(cos, cos(wanted))
COMPUTES(erf, erf(wanted))
COMPUTES(exp, exp(wanted))
COMPUTES(exp2, exp2(wanted))
COMPUTES(expm1, expm1(wanted))
COMPUTES(fabs, fabs(wanted))
COMPUTES(floor, floor(wanted))
COMPUTES(ilogb, ilogb(wanted))
COMPUTES(j0, j0(wanted))
COMPUTES(lgamma, lgamma(wanted))
COMPUTES(llround, llround(wanted))
COMPUTES(log, log(wanted))
COMPUTES(log10, log10(wanted))
COMPUTES(log1p, log1p(wanted))
COMPUTES(log2, log2(wanted))
COMPUTES(lrint, lrint(wanted))
COMPUTES(nearbyint, nearbyint(wanted))
COMPUTES(rint, rint(wanted))
COMPUTES(round, round(wanted))
COMPUTES(sin, sin(wanted))
COMPUTES(sinh, sinh(wanted))
COMPUTES(sqrt, sqrt(wanted))
COMPUTES(tan, tan(wanted))
COMPUTES(tanh, tanh(wanted))
COMPUTES(trunc, trunc(wanted))
COMPUTES(sqrtf, sqrtf(wanted))
COMPUTES(sinf, sinf(wanted))
COMPUTES(expl, expl(wanted))
COMPUTES(logl, logl(wanted))
COMPUTES(atan2, atan2(wanted, 2))
COMPUTES(copysign, copysign(wanted, 2))
COMPUTES(fdim, fdim(wanted, 2))
COMPUTES(fmax, fmax(wanted, 2))
COMPUTES(fmod, fmod(wanted, 2))
COMPUTES(hypot, hypot(wanted, 2))
COMPUTES(ldexp, ldexp(wanted, 2))
COMPUTES(nextafter, nextafter(wanted, 2))
COMPUTES(pow, pow(wanted, 2))
COMPUTES(remainder, remainder(wanted, 2))
COMPUTES(scalbn, scalbn(wanted, 2))
COMPUTES(powf, powf(wanted, 2))
COMPUTES(fma, fma(wanted, 2, 1))
COMPUTES(jn, jn(2, wanted))
// NOLINTEND(bugprone-*,cert-*,clang-analyzer-*)

int main(void) {}
