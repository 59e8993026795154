// A stream has its numbers formatted by the facet num_put, whose code has no
// flow. So the facet is given a buffer of ours, which passes each digit on with
// the number as its source. The stream's own buffer sees the same calls.
#ifndef LSTRACE_FLOW_NUMBERS_H
#define LSTRACE_FLOW_NUMBERS_H
#pragma GCC system_header

/// The pass knows this function: it makes the copy come from `__source`.
extern "C" inline void __lstrace_copy_digits(char *__to, const char *__from,
                                             long __size, int __source) {
  __builtin_memcpy(__to, __from, __size);
  (void)__source;
}

namespace __lstrace_flow {

typedef std::ostreambuf_iterator<char> __iterator;

struct __digits : std::streambuf {
  __digits(__iterator __out, int __number) : __source(__number) {
    // In both libraries, the iterator starts with its buffer.
    __builtin_memcpy(&__next, &__out, sizeof __next);
  }

  std::streamsize xsputn(const char *__text, std::streamsize __size) {
    char __copy[128];
    std::streamsize __done = 0;
    for (std::streamsize __part; __done < __size; __done += __part) {
      __part = __size - __done < 128 ? __size - __done : 128;
      __lstrace_copy_digits(__copy, __text + __done, __part, __source);
      if (__next->sputn(__copy, __part) != __part)
        break;
    }
    return __done;
  }

  int overflow(int __given) {
    char __character = char(__given), __copy;
    __lstrace_copy_digits(&__copy, &__character, 1, __source);
    return __next->sputc(__copy);
  }

  std::streambuf *__next;
  int __source;
};

} // namespace __lstrace_flow

// Any value that is computed from the number has it as its source.
#define LSTRACE_FLOW_PUT(Type)                                                 \
  template <>                                                                  \
  inline __lstrace_flow::__iterator std::num_put<char>::put(                   \
      __lstrace_flow::__iterator __out, std::ios_base &__format, char __fill,  \
      Type __number) const {                                                   \
    if (__out.failed())                                                        \
      return this->do_put(__out, __format, __fill, __number);                  \
    __lstrace_flow::__digits __relay(__out, !__number);                        \
    return this->do_put(&__relay, __format, __fill, __number).failed()         \
               ? __lstrace_flow::__iterator((std::streambuf *)0)               \
               : __out;                                                        \
  }
LSTRACE_FLOW_PUT(bool)
LSTRACE_FLOW_PUT(long)
LSTRACE_FLOW_PUT(unsigned long)
LSTRACE_FLOW_PUT(long long)
LSTRACE_FLOW_PUT(unsigned long long)
LSTRACE_FLOW_PUT(double)
LSTRACE_FLOW_PUT(long double)
LSTRACE_FLOW_PUT(const void *)
#undef LSTRACE_FLOW_PUT

#endif
