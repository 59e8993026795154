// A variable whose declaration can never run is recorded like any other.
// RUN: %check-case --opt=-O0,-O2 %s
#include <lstrace/lstrace.h>

// VALUES scan digits: [3, 4]
// VALUES scan tail[1]: ["x"]
// VALUES scan later: [-1]
// ABSENT scan pin
LSTRACE int scan(int kind) {
  switch (kind) {
    unsigned digits;
    char tail[2];
    LSTRACE_SKIP int pin;
  case 0:
    digits = 3;
    ++digits;
    tail[1] = 'x';
    pin = 1234;
    return (int)digits + tail[1] + pin;
    int later;
  default:
    later = -1;
    return later;
  }
}

int main(void) { return scan(0) + scan(1) != 1357; }
