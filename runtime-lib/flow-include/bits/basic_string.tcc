// The strings of libstdc++'s older ABI share one empty text, which must stay
// the library's.
#pragma GCC system_header
#include_next <bits/basic_string.tcc>
#if !_GLIBCXX_USE_CXX11_ABI
namespace std {
extern template string::size_type string::_Rep::_S_empty_rep_storage[];
extern template wstring::size_type wstring::_Rep::_S_empty_rep_storage[];
} // namespace std
#endif
