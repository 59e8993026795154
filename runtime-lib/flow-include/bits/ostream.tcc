// A file may print a string with only <iosfwd>, so this function is not
// instantiated where it is used, but wherever std::ostream is complete.
#pragma GCC system_header
#pragma once
#include_next <bits/ostream.tcc>
namespace std {
template ostream &__ostream_insert(ostream &, const char *, streamsize);
template wostream &__ostream_insert(wostream &, const wchar_t *, streamsize);
} // namespace std
