#pragma GCC system_header
#pragma once
#include_next <bits/basic_string.tcc>
namespace std {
// A file may use this with only <iosfwd>.
extern template wistream &operator>>(wistream &, wstring &);
// The strings of libstdc++'s older ABI share one empty text, which must stay
// the library's.
#if !_GLIBCXX_USE_CXX11_ABI
extern template string::size_type string::_Rep::_S_empty_rep_storage[];
extern template wstring::size_type wstring::_Rep::_S_empty_rep_storage[];
#endif
} // namespace std
