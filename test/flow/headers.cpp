// The flag puts headers of its own ahead of the library's. What compiles
// without it still does, with no warning.
// DEFINE: %{check} = %lstrace-clang++ --lstrace-flow -fsyntax-only -Wall -Wextra -pedantic -Werror %s
// RUN: %{check} -std=c++98
// RUN: %{check} -std=c++17 -D_GLIBCXX_USE_CXX11_ABI=0 -DSTREAMS
// RUN: %{check} -std=c++23 -fno-exceptions -fno-rtti -DSTREAMS
// RUN: %{check} -std=c++11 -stdlib=libc++ -DSTREAMS
#include <string>
#ifdef STREAMS
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#endif

#if defined(__GLIBCXX__) || defined(STREAMS)
void print(std::ostream &out, const std::string &text) { out << text; }
void scan(std::wistream &in, std::wstring &text) { in >> text; }
#endif
