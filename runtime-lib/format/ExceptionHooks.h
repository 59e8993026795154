// The hook that copies an exception's type and message.
#ifndef LSTRACE_FORMAT_EXCEPTIONHOOKS_H
#define LSTRACE_FORMAT_EXCEPTIONHOOKS_H

#include "format/Hooks.h"

namespace lstrace::format {

/// What leads to the exception.
enum class ExceptionSource : uint32_t {
  Object,    ///< The object that is about to be thrown. The site has its type.
  Unwinding, ///< The `_Unwind_Exception` that a landing pad is given.
  Handled,   ///< The result of `__cxa_get_globals`: the one being handled.
};

#pragma GCC visibility push(default)
extern "C" {

void LSTRACE_HOOK(capture_exception)(const void *Pointer,
                                     ExceptionSource Source);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
