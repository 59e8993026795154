// The text that `lstrace exceptions -o` writes and the compiler reads:
//
//     lstrace-exception-profile 1
//
//     pair 100000
//       type std::out_of_range
//       catch main +6 validate.cpp
//       through _ZL11decodeFieldi
//       throw _ZL10checkRangei validate.cpp
//
// It holds no absolute line and no folder, so that it survives unrelated edits.
#ifndef LSTRACE_FORMAT_EXCEPTIONPROFILE_H
#define LSTRACE_FORMAT_EXCEPTIONPROFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace lstrace::format {

inline constexpr llvm::StringLiteral ProfileMagic = "lstrace-exception-profile";
inline constexpr unsigned ProfileVersion = 1;

/// One way from a throw to a handler. A function is given by its linkage name,
/// or by its plain name if it has none.
struct ProfiledPair {
  uint64_t Count = 0;
  /// The exception's own type, demangled. Empty if it is not known.
  std::string Type;
  std::string Catcher;
  /// The handler's line, less the catcher's first line.
  uint32_t HandlerOffset = 0;
  /// The catcher's source file. Only its last component is written.
  std::string File;
  /// The traced calls between the two, from the catcher's callee inwards.
  std::vector<std::string> Through;
  /// Empty for a throw from untraced code.
  std::string Thrower;
  std::string ThrowerFile;
};

/// Writes `Text` so that it cannot end its line.
inline void writeProfileText(llvm::raw_ostream &OS, llvm::StringRef Text) {
  for (char C : Text)
    OS << (uint8_t(C) < ' ' || C == '\x7f' ? '?' : C);
}

inline void writeExceptionProfile(llvm::raw_ostream &OS,
                                  llvm::ArrayRef<ProfiledPair> Pairs) {
  auto WriteField = [&OS](llvm::StringRef Key, llvm::StringRef Value) {
    if (Value.empty())
      return;
    OS << "  " << Key << ' ';
    writeProfileText(OS, Value);
    OS << '\n';
  };
  OS << ProfileMagic << ' ' << ProfileVersion << '\n';
  for (const ProfiledPair &Pair : Pairs) {
    OS << "\npair " << Pair.Count << '\n';
    WriteField("type", Pair.Type);
    WriteField("catch", Pair.Catcher + " +" + llvm::utostr(Pair.HandlerOffset) +
                            ' ' + llvm::sys::path::filename(Pair.File).str());
    for (const std::string &Function : Pair.Through)
      WriteField("through", Function);
    if (!Pair.Thrower.empty())
      WriteField("throw",
                 Pair.Thrower + ' ' +
                     llvm::sys::path::filename(Pair.ThrowerFile).str());
  }
}

} // namespace lstrace::format

#endif
