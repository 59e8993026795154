// What the wide streams print is recorded as its bytes, with their sources.
// DEFINE: %{same} = rm -f trace && env LC_ALL=C.UTF-8 LSTRACE_OPTIONS=output=trace ./program > out \
// DEFINE:   && %lstrace show --json trace > events \
// DEFINE:   && jq -j 'select(.stream == "stdout") | .text' events | diff - out \
// DEFINE:   && FileCheck %s --check-prefix=TEXT < out \
// DEFINE:   && jq -r 'select(.text == "2.5") | .id' events | xargs %lstrace why trace --at \
// DEFINE:   | FileCheck %s --implicit-check-not='count ='
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang++ -O0 -stdlib=libc++ --lstrace-all --lstrace-flow %s -o program && %{same}
// RUN: %lstrace-clang++ -O2 --lstrace-all --lstrace-flow %s -o program && %{same}
// TEXT: é 2.5 3! narrow copied
// CHECK: price = 2.5
#include <iomanip>
#include <iostream>
#include <sstream>

int main(int argc, char **) {
  std::locale::global(std::locale(""));
  std::wcout.imbue(std::locale());
  int count = argc + 2;
  double price = 2.5 * argc;
  std::wistringstream copied(L" copied");
  std::wcout << L"é " << price << std::setw(6) << count << std::wstring(L"!")
             << " narrow" << copied.rdbuf() << std::endl;
}
