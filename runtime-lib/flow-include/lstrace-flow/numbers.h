// A stream has its numbers formatted by the facet num_put, whose code has no
// flow. So the facet is given a buffer of ours, which passes each digit on with
// the number as its source. The stream's own buffer sees the same calls.
#ifndef LSTRACE_FLOW_NUMBERS_H
#define LSTRACE_FLOW_NUMBERS_H
#pragma GCC system_header

/// The pass knows this function: it makes the copy come from `__source`.
extern "C" inline void __lstrace_copy_digits(void *__to, const void *__from,
                                             long __size, int __source) {
  __builtin_memcpy(__to, __from, __size);
  (void)__source;
}

namespace __lstrace_flow {

template <class _Char> struct __digits : std::basic_streambuf<_Char> {
  typedef typename std::basic_streambuf<_Char>::int_type int_type;

  __digits(std::ostreambuf_iterator<_Char> __out, int __number)
      : __source(__number) {
    // In both libraries, the iterator starts with its buffer.
    __builtin_memcpy(&__next, &__out, sizeof __next);
  }

  std::streamsize xsputn(const _Char *__text, std::streamsize __size) {
    _Char __copy[128];
    std::streamsize __done = 0;
    for (std::streamsize __part; __done < __size; __done += __part) {
      __part = __size - __done < 128 ? __size - __done : 128;
      __lstrace_copy_digits(__copy, __text + __done, __part * sizeof(_Char),
                            __source);
      if (__next->sputn(__copy, __part) != __part)
        break;
    }
    return __done;
  }

  int_type overflow(int_type __given) {
    _Char __character = _Char(__given), __copy;
    __lstrace_copy_digits(&__copy, &__character, sizeof(_Char), __source);
    return __next->sputc(__copy);
  }

  std::basic_streambuf<_Char> *__next;
  int __source;
};

} // namespace __lstrace_flow

// Any value that is computed from the number has it as its source.
#define LSTRACE_FLOW_PUT_IN(Char, Type)                                        \
  template <>                                                                  \
  inline std::ostreambuf_iterator<Char> std::num_put<Char>::put(               \
      iter_type __out, std::ios_base &__format, Char __fill, Type __number)    \
      const {                                                                  \
    if (__out.failed())                                                        \
      return this->do_put(__out, __format, __fill, __number);                  \
    __lstrace_flow::__digits<Char> __relay(__out, !__number);                  \
    return this->do_put(&__relay, __format, __fill, __number).failed()         \
               ? iter_type((std::basic_streambuf<Char> *)0)                    \
               : __out;                                                        \
  }
#define LSTRACE_FLOW_PUT(Type)                                                 \
  LSTRACE_FLOW_PUT_IN(char, Type) LSTRACE_FLOW_PUT_IN(wchar_t, Type)
LSTRACE_FLOW_PUT(bool)
LSTRACE_FLOW_PUT(long)
LSTRACE_FLOW_PUT(unsigned long)
LSTRACE_FLOW_PUT(long long)
LSTRACE_FLOW_PUT(unsigned long long)
LSTRACE_FLOW_PUT(double)
LSTRACE_FLOW_PUT(long double)
LSTRACE_FLOW_PUT(const void *)
#undef LSTRACE_FLOW_PUT
#undef LSTRACE_FLOW_PUT_IN

#endif
