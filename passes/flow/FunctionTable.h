// The functions of libc, libstdc++ and libc++ that flow knows, a row for each
// group that has the same effects.
#ifndef LSTRACE_PASSES_FLOW_FUNCTIONTABLE_H
#define LSTRACE_PASSES_FLOW_FUNCTIONTABLE_H

#include "flow/Effects.h"

namespace lstrace {

struct KnownFunction {
  /// Symbols or globs, with spaces between them. `plainName` says which other
  /// spellings they stand for.
  llvm::StringRef Names;
  /// A letter for the result, a colon, and a letter for each of the first
  /// parameters: `p` for a pointer, `i` an integer, `f` a floating-point
  /// number, `r` a record and `.` anything. `F` at the end is a format and its
  /// arguments. A call must fit, as a program may use such a name for something
  /// else. After a leading `+`, the effects are added to those of the body.
  llvm::StringRef Signature;
  /// The function writes no other memory that the program can see.
  std::vector<effects::Effect> Effects = {};
};

std::vector<KnownFunction> listKnownFunctions();

} // namespace lstrace

#endif
