#include "flow/Variadics.h"

using namespace lstrace::format;

namespace lstrace::runtime {

static constexpr size_t IntegerSlot = 8, FloatSlot = 16;

#ifdef __x86_64__

static constexpr size_t IntegersEnd = 6 * IntegerSlot,
                        FloatsEnd = IntegersEnd + 8 * FloatSlot;

uintptr_t ArgumentList::next(ArgumentClass Class, size_t Size) {
  if (Class == ArgumentClass::Integer && IntegerOffset < IntegersEnd)
    return Saved + (IntegerOffset += IntegerSlot) - IntegerSlot;
  if (Class == ArgumentClass::Float && FloatOffset < FloatsEnd)
    return Saved + (FloatOffset += FloatSlot) - FloatSlot;
  bool IsWide = Class != ArgumentClass::Struct && Size > IntegerSlot;
  return takeFromStack(Size, IsWide ? FloatSlot : IntegerSlot);
}

void ArgumentList::forget(size_t StackBytes) const {
  // The compiler need not keep room for the registers of named parameters.
  forgetLabels(Saved + IntegerOffset, IntegersEnd - IntegerOffset);
  forgetLabels(Saved + FloatOffset, FloatsEnd - FloatOffset);
  forgetLabels(Stack, StackBytes);
}

#else

uintptr_t ArgumentList::next(ArgumentClass Class, size_t Size) {
  if (Class == ArgumentClass::Integer && IntegerOffset < 0)
    return IntegersEnd + (IntegerOffset += IntegerSlot) - IntegerSlot;
  if (Class != ArgumentClass::Integer && FloatOffset < 0)
    return FloatsEnd + (FloatOffset += FloatSlot) - FloatSlot;
  return takeFromStack(Size, Size > IntegerSlot ? FloatSlot : IntegerSlot);
}

void ArgumentList::forget(size_t StackBytes) const {
  forgetLabels(IntegersEnd + IntegerOffset, -IntegerOffset);
  forgetLabels(FloatsEnd + FloatOffset, -FloatOffset);
  forgetLabels(Stack, StackBytes);
}

#endif

extern "C" void LSTRACE_HOOK(flow_va_start)(const void *List,
                                            const VariadicArgument *Given) {
  // A guess, for a caller that has not said what it passed.
  constexpr size_t UsualStackBytes = 64;
  ArgumentList Places = *static_cast<const ArgumentList *>(List);
  Places.forget(Given ? 0 : UsualStackBytes);
  for (; Given && Given->Class != ArgumentClass::End; ++Given) {
    if (Given->Class == ArgumentClass::Other)
      return Places.forget(UsualStackBytes);
    uintptr_t Place = Places.next(Given->Class, Given->Size);
    if (Given->Class == ArgumentClass::Struct)
      copyLabels(Place, Given->Named, Given->Size);
    else
      writeLabels(Place, Given->Size, bytesAt(Place), Given->Named);
  }
}

} // namespace lstrace::runtime
