// Finds the places of variable arguments, as the processor's ABI lays them out.
#ifndef LSTRACE_RUNTIME_FLOW_VARIADICS_H
#define LSTRACE_RUNTIME_FLOW_VARIADICS_H

#include "flow/Labels.h"
#include "format/FlowHooks.h"

namespace lstrace::runtime {

/// A va_list.
class ArgumentList {
public:
  /// The address of the next argument, as va_arg would read it.
  uintptr_t next(format::ArgumentClass Class, size_t Size);
  /// Voids the labels of the saved registers, and of the first arguments on the
  /// stack: no hook has seen the writes that put them there.
  void forget(size_t StackBytes) const;

private:
  uintptr_t takeFromStack(size_t Size, size_t Alignment) {
    uintptr_t Found = alignUp(Stack, Alignment);
    Stack = Found + alignUp(Size, sizeof(uint64_t));
    return Found;
  }

#ifdef __x86_64__
  uint32_t IntegerOffset, FloatOffset;
  uintptr_t Stack, Saved;
#else
  uintptr_t Stack, IntegersEnd, FloatsEnd;
  int32_t IntegerOffset, FloatOffset;
#endif
};
static_assert(sizeof(ArgumentList) == sizeof(__builtin_va_list));

} // namespace lstrace::runtime

#endif
