// Puts the runtime in front of some of libc's functions, by rewriting the
// addresses that the loader has bound and those that it will look up. Defining
// the same symbols would work only where the runtime is loaded before libc, and
// would make the linker load it into programs that trace nothing.
#ifndef LSTRACE_RUNTIME_INTERPOSING_LIBC_H
#define LSTRACE_RUNTIME_INTERPOSING_LIBC_H

#include "Machine.h"

#include <link.h>

namespace lstrace::runtime {

template <size_t Size> struct SymbolName {
  char Text[Size];
  constexpr SymbolName(const char (&Literal)[Size]) {
    for (size_t Index = 0; Index < Size; ++Index)
      Text[Index] = Literal[Index];
  }
};

/// libc's own function of that name, once it has been replaced.
template <SymbolName Name> inline void *OriginalOf = nullptr;

template <SymbolName Name, typename Function> Function *original() {
  return reinterpret_cast<Function *>(OriginalOf<Name>);
}

/// A program or library in memory.
struct LoadedObject {
  uintptr_t Base = 0;
  const ElfW(Phdr) *Headers = nullptr;
  size_t HeaderCount = 0;

  /// The first segment of that type, or the one that also holds `Address`.
  const ElfW(Phdr) *
      segment(uint32_t Type, const void *Address = nullptr) const;
  /// An entry of its dynamic section, or 0.
  uintptr_t number(int64_t Tag) const;
  template <typename T> T *table(int64_t Tag) const {
    // The loader adds the base where it can write to the section.
    uintptr_t Address = number(Tag);
    return reinterpret_cast<T *>(Address && Address < Base ? Base + Address
                                                           : Address);
  }
};

/// One of libc's functions, and the runtime's that stands in front of it.
struct Replacement {
  const char *Name;
  uintptr_t Old;
  size_t OldSize;
  uintptr_t New;
};

/// The replacement whose old function holds that address, or whose new one
/// starts there. Null if there is none.
const Replacement *replacementAt(const void *Address);

/// Gathers replacements, then makes them all. Use it in a constructor, which
/// keeps other threads from loading a library.
class Interposer {
public:
  Interposer();

  /// False in a static program, and where the runtime could be unloaded.
  bool isPossible() const { return Libc.Headers && IsPermanent; }
  /// If so, it was loaded at the start, and before libc.
  bool isAheadOfLibc() const { return IsAhead; }
  bool isInLibc(const void *Function) const {
    return Libc.segment(PT_LOAD, Function);
  }

  template <SymbolName Name, typename Function> void replace(Function *With) {
    add(Name.Text, reinterpret_cast<void *>(With), OriginalOf<Name>);
  }
  /// `Prepare` takes the function's first two arguments.
  template <SymbolName Name, void (&Prepare)(uintptr_t, uintptr_t)>
  void precede() {
    replace<Name>(prepareAndJump<Prepare, OriginalOf<Name>>);
  }

  /// Sets OriginalOf, and replaces nothing.
  template <SymbolName Name> void find() {
    add(Name.Text, nullptr, OriginalOf<Name>);
  }

  /// Returns whether every address could be rewritten.
  bool apply();

private:
  void add(const char *Name, void *With, void *&Original);
  bool rewriteSymbols();
  bool rewriteBindings(const LoadedObject &Importer);
  uintptr_t replacementOf(uintptr_t Function) const;

  LoadedObject Libc;
  bool IsPermanent = false;
  bool IsAhead = false;
  /// Of the functions that are replaced.
  uintptr_t Lowest = UINTPTR_MAX, Highest = 0;
};

/// The calls that set or show handlers and masks.
void replaceSignalCalls(Interposer &Calls);
/// Those that fork, exit, close descriptors or protect memory.
void replaceProcessCalls(Interposer &Calls);
/// Those that name an address.
void replaceNamingCalls(Interposer &Calls);
/// Those that allocate, if the program has secrets.
void replaceAllocationCalls(Interposer &Calls);

} // namespace lstrace::runtime

#endif
