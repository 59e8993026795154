// What a symbol's name says about the code behind it.
#ifndef LSTRACE_CODEMAP_SYMBOLNAME_H
#define LSTRACE_CODEMAP_SYMBOLNAME_H

#include "llvm/ADT/StringSet.h"

#include <string>

namespace lstrace {

/// Passes add suffixes to a function's linkage name, and these stack:
/// `_Z5servei.llvm.42.resume.cold`.
struct SymbolName {
  explicit SymbolName(llvm::StringRef Symbol);

  /// Without any suffix.
  llvm::StringRef Linkage;
  /// With the suffixes that only tell statics apart, such as `.llvm.42`.
  llvm::StringRef Unique;
  /// After the last suffix. docs/reference/code-map.md lists the kinds.
  llvm::StringRef Kind = "hot";
  /// It is a version that tracing added, or was split from one.
  bool IsTraced = false;
  /// A pass split or cloned it from the symbol `Unique`.
  bool IsDerived = false;
};

/// The same for all of a constructor's or destructor's variants and thunks.
std::string signatureOf(llvm::StringRef Linkage);

/// As a trace has it: qualified, without parameters, template arguments, or the
/// `Unspelt` namespaces.
std::string sourceNameOf(llvm::StringRef Linkage,
                         const llvm::StringSet<> &Unspelt);

} // namespace lstrace

#endif
