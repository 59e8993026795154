// What code with the flag prints is recorded, each byte with its sources.
// DEFINE: %{same} = rm -f trace && env LSTRACE_OPTIONS=output=trace ./program > out 2> err \
// DEFINE:   && %lstrace show --json trace > events \
// DEFINE:   && jq -j 'select(.stream == "stdout") | .text' events | diff - out \
// DEFINE:   && jq -j 'select(.stream == "stderr") | .text' events | diff - err
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang++ -O0 -stdlib=libc++ --lstrace-all --lstrace-flow %s -o program && %{same}
// RUN: %lstrace-clang++ -O2 -D_FORTIFY_SOURCE=2 -w --lstrace-all --lstrace-flow %s -o program && %{same}
//
// RUN: jq -r 'select(.text == "3 pears\n") | .id' events | xargs %lstrace why trace --at \
// RUN:   | FileCheck %s --check-prefix=PRINTF --implicit-check-not='price ='
// PRINTF: count = 3
// RUN: jq -r 'select(.text == "2.5") | .id' events | xargs %lstrace why trace --at \
// RUN:   | FileCheck %s --check-prefix=STREAM --implicit-check-not='count ='
// STREAM: price = 2.5
// RUN: jq -r 'select(.text == "kept in memory 3") | .id' events | xargs %lstrace why trace --at \
// RUN:   | FileCheck %s --check-prefix=PRINTF --implicit-check-not='price ='
#include <cerrno>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <sys/uio.h>
#include <unistd.h>

int main(int argc, char **) {
  int count = argc + 2;
  double price = 2.5 * argc;
  std::printf("%d %s\n", count, "pears");
  std::printf("%*s|%-5.2s|%Lg|%c\n", 700, "wide", "left", 1.5L, 'c');
  std::puts("line");
  std::putchar('x');
  std::fwrite("abcdef", 2, 2, stdout);
  std::cout << "total " << price << std::setw(6) << count << std::string("!")
            << std::boolalpha << true << std::endl;
  std::ostringstream unseen;
  unseen << "kept in memory " << count;
  std::istringstream copied(unseen.str());
  std::cout << copied.rdbuf() << std::flush;
  std::fputs("late\n", stderr);
  std::cerr << 'e' << -1 << '\n';
  errno = ENOENT;
  std::perror("file");
  char first[] = "en", second[] = "d\n";
  iovec parts[] = {{first, 2}, {second, 2}};
  return writev(1, parts, 2) != 4 || write(1, "end\n", 4) != 4;
}
