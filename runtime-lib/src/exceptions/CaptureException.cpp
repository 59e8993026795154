// Reads an exception's type and message from the memory of libstdc++ or
// libc++abi. A foreign exception, such as a cancellation, has neither.
#include "Append.h"
#include "Process.h"
#include "SafeRead.h"
#include "format/ExceptionHooks.h"

using namespace lstrace::format;

namespace lstrace::runtime {

// The library's own `what` functions. A C program has none of them.
#define LIBRARY_WHAT(Name, Mangled)                                            \
  [[gnu::weak, gnu::visibility("default")]] const char *Name(uintptr_t) asm(   \
      "_ZNKSt" Mangled "4whatEv");
LIBRARY_WHAT(runtimeErrorWhat, "13runtime_error")
LIBRARY_WHAT(logicErrorWhat, "11logic_error")
LIBRARY_WHAT(badAllocWhat, "9bad_alloc")
LIBRARY_WHAT(badArrayLengthWhat, "20bad_array_new_length")
LIBRARY_WHAT(badCastWhat, "8bad_cast")
LIBRARY_WHAT(badTypeidWhat, "10bad_typeid")
LIBRARY_WHAT(badFunctionCallWhat, "17bad_function_call")

namespace {

constexpr uintptr_t Word = sizeof(uintptr_t);
/// The `_Unwind_Exception` lies just before the thrown object.
constexpr uintptr_t UnwindHeaderSize = 32;
/// From the exception's `std::type_info *` to its `_Unwind_Exception`.
constexpr uintptr_t TypeDistance = 80;
/// An exception's class, less its last byte: "GNUCC++" and "CLNGC++". That byte
/// is 1 for one from `std::rethrow_exception`, which refers to another.
constexpr uint64_t GnuVendor = 0x474e5543432b2b;
constexpr uint64_t LLVMVendor = 0x434c4e47432b2b;

/// 0 if it cannot be read.
uintptr_t wordAt(uintptr_t Address) {
  uintptr_t Value;
  return loadSafely(Address, Value) ? Value : 0;
}

/// The thrown object, or 0.
uintptr_t objectOf(uintptr_t Unwinding) {
  uint64_t Class = wordAt(Unwinding);
  uint64_t Vendor = Class >> 8;
  if (Vendor != GnuVendor && Vendor != LLVMVendor)
    return 0;
  if (!uint8_t(Class))
    return Unwinding + UnwindHeaderSize;
  return wordAt(Unwinding - TypeDistance - (Vendor == LLVMVendor ? Word : 0));
}

/// libc++abi's header has two more words before the type.
uintptr_t handledObject(uintptr_t Globals) {
  uintptr_t Header = wordAt(Globals);
  uintptr_t Object = Header ? objectOf(Header + TypeDistance) : 0;
  return Object || !Header ? Object
                           : objectOf(Header + TypeDistance + 2 * Word);
}

/// 0 unless the object's `what` is one of the library's.
uintptr_t messageOf(uintptr_t Object) {
  uintptr_t Table = wordAt(Object);
  // It follows the two destructors.
  uintptr_t What = Table && Table % Word == 0 ? wordAt(Table + 2 * Word) : 0;
  const char *(*const Known[])(uintptr_t) = {
      runtimeErrorWhat, logicErrorWhat, badAllocWhat,       badArrayLengthWhat,
      badCastWhat,      badTypeidWhat,  badFunctionCallWhat};
  for (auto *Each : Known)
    if (Each && What == reinterpret_cast<uintptr_t>(Each))
      return reinterpret_cast<uintptr_t>(Each(Object));
  return 0;
}

} // namespace

extern "C" void LSTRACE_HOOK(capture_exception)(const void *Pointer,
                                                ExceptionSource Source) {
  auto Object = reinterpret_cast<uintptr_t>(Pointer);
  if (Source == ExceptionSource::Unwinding)
    Object = objectOf(Object);
  else if (Source == ExceptionSource::Handled)
    Object = handledObject(Object);

  if (Object && Source != ExceptionSource::Object) {
    uintptr_t Type = wordAt(Object - UnwindHeaderSize - TypeDistance);
    appendText(Builtin::Value, wordAt(Type + Word), MaxValueSize);
  } else {
    appendPiece(Builtin::Value, "", 0);
  }
  size_t Limit = TheProcess.Settings.Contents;
  if (uintptr_t Message = Object && Limit ? messageOf(Object) : 0)
    appendText(Builtin::Contents, Message, Limit + 1);
}

} // namespace lstrace::runtime
