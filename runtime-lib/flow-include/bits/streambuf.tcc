// `out << in.rdbuf()` copies in libstdc++.so, which has no flow. So that code
// is given a buffer of ours, which passes each call on to the stream's own.
#pragma GCC system_header
#pragma once
#include_next <bits/streambuf.tcc>

namespace __lstrace_flow {

template <class _Char> struct __relay : std::basic_streambuf<_Char> {
  typedef std::basic_streambuf<_Char> __buffer;
  typedef typename __buffer::int_type int_type;

  static std::streamsize __copy(__buffer *__from, __buffer *__to,
                                bool &__ends) {
    __relay __own;
    __own.__next = __to;
    return std::__copy_streambufs_eof<_Char>(__from, &__own, __ends);
  }
  std::streamsize xsputn(const _Char *__text, std::streamsize __size) {
    return __next->sputn(__text, __size);
  }
  int_type overflow(int_type __given) { return __next->sputc(_Char(__given)); }

  __buffer *__next;
};

} // namespace __lstrace_flow

// The library's callers prefer these to its template.
namespace std {
inline streamsize __copy_streambufs_eof(streambuf *__from, streambuf *__to,
                                        bool &__ends) {
  return __lstrace_flow::__relay<char>::__copy(__from, __to, __ends);
}
inline streamsize __copy_streambufs_eof(wstreambuf *__from, wstreambuf *__to,
                                        bool &__ends) {
  return __lstrace_flow::__relay<wchar_t>::__copy(__from, __to, __ends);
}
} // namespace std
