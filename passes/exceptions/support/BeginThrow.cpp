// Does a throw's bookkeeping without the unwinder, for libstdc++ and libc++abi
// on 64-bit Linux. This file is compiled to bitcode, which the plugin links
// into each module that needs it, so a program needs no library of ours.
#include <stddef.h>
#include <stdint.h>

struct TypeInfo;

/// The virtual functions of std::type_info.
struct TypeInfoMethods {
  void *Destructors[2];
  /// Only libstdc++ gives this slot a meaning.
  bool (*IsPointer)(const TypeInfo *) noexcept;
  void *IsFunction;
  /// libc++abi ignores `Depth`.
  bool (*Catches)(const TypeInfo *, const TypeInfo *Thrown, void **Object,
                  unsigned Depth) noexcept;
};

struct TypeInfo {
  const TypeInfoMethods *Methods;
};

using Destructor = void (*)(void *);

/// What both runtimes keep in front of a thrown object.
struct ExceptionHeader {
  int GnuReferenceCount;
  size_t LLVMReferenceCount;
  const TypeInfo *Type;
  Destructor Destroy;
  void *HandlersAndSearchState[7];
  /// What __cxa_begin_catch returns.
  void *Caught;
  /// The start of the _Unwind_Exception.
  uint64_t Vendor;
  uint64_t UnwinderState[3];
};
static_assert(sizeof(ExceptionHeader) == 128);

struct ThreadExceptions {
  void *Caught;
  unsigned Uncaught;
};

// The weak ones are missing from old and foreign runtimes.
ThreadExceptions *threadExceptions() noexcept asm("__cxa_get_globals");
[[gnu::weak]] ExceptionHeader *initException(void *, const TypeInfo *,
                                             Destructor) noexcept
    asm("__cxa_init_primary_exception");
[[gnu::weak]] void retainException(void *) noexcept
    asm("__cxa_increment_exception_refcount");

enum class Runtime : uint8_t { Unknown, Gnu, LLVM };

/// The handler that takes an exception.
struct alignas(uint64_t) Match {
  /// Counts from 1. 0 is none.
  uint32_t Clause;
  /// From the thrown object to the base class that is caught.
  uint32_t Offset;
};

/// Fills the header, as __cxa_throw would do again, and sees whether the
/// runtime put everything where it is expected.
static Runtime identifyRuntime(ExceptionHeader *Header, const TypeInfo *Type,
                               Destructor Destroy) {
  constexpr uint64_t GnuVendor = 0x474e5543432b2b00;  // "GNUCC++"
  constexpr uint64_t LLVMVendor = 0x434c4e47432b2b00; // "CLNGC++"
  if (!initException || initException(Header + 1, Type, Destroy) != Header ||
      Header->Type != Type || Header->Destroy != Destroy)
    return Runtime::Unknown;
  if (Header->Vendor == LLVMVendor)
    return Runtime::LLVM;
  // libcxxrt signs as GNU too, but counts references elsewhere.
  if (Header->Vendor == GnuVendor && !retainException)
    return Runtime::Gnu;
  return Runtime::Unknown;
}

/// Asks the catch types in turn, as the personality routine would.
static uint32_t findClause(Runtime Found, ExceptionHeader *Header,
                           const TypeInfo *const *Clauses, uint32_t Count) {
  const TypeInfo *Thrown = Header->Type;
  for (uint32_t I = 0; I < Count; ++I) {
    const TypeInfo *Clause = Clauses[I];
    void *Object = Header + 1;
    if (Clause && Found == Runtime::Gnu && Thrown->Methods->IsPointer(Thrown))
      Object = *static_cast<void **>(Object);
    if (!Clause || Clause->Methods->Catches(Clause, Thrown, &Object, 1)) {
      Header->Caught = Object;
      return I + 1;
    }
  }
  return 0;
}

/// Takes __cxa_throw's arguments and a landing pad's catch types, null being
/// `...`. Returns the number of the first that matches, from 1, with the
/// exception now in flight; or 0 if the real throw must run.
///
/// `Memo` keeps the match for the next throw from the same site. It is null
/// for a pointer, whose adjustment depends on its value.
uint32_t beginThrow(char *Object, const TypeInfo *Type, Destructor Destroy,
                    const TypeInfo *const *Clauses, uint32_t Count,
                    Match *Memo) noexcept asm("lstrace.begin_throw");

uint32_t beginThrow(char *Object, const TypeInfo *Type, Destructor Destroy,
                    const TypeInfo *const *Clauses, uint32_t Count,
                    Match *Memo) noexcept {
  ExceptionHeader *Header = reinterpret_cast<ExceptionHeader *>(Object) - 1;
  Runtime Found = identifyRuntime(Header, Type, Destroy);
  if (Found == Runtime::Unknown)
    return 0;

  Match Handler = {};
  if (Memo)
    __atomic_load(Memo, &Handler, __ATOMIC_RELAXED);
  if (Handler.Clause) {
    Header->Caught = Object + Handler.Offset;
  } else {
    Handler.Clause = findClause(Found, Header, Clauses, Count);
    if (!Handler.Clause)
      return 0;
    uintptr_t Offset = uintptr_t(Header->Caught) - uintptr_t(Object);
    Handler.Offset = uint32_t(Offset);
    if (Memo && Handler.Offset == Offset)
      __atomic_store(Memo, &Handler, __ATOMIC_RELAXED);
  }

  if (Found == Runtime::Gnu)
    Header->GnuReferenceCount = 1;
  else
    Header->LLVMReferenceCount = 1;
  ++threadExceptions()->Uncaught;
  return Handler.Clause;
}
