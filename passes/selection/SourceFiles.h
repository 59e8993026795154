// Where a source file is, whatever the debug info calls it.
#ifndef LSTRACE_PASSES_SELECTION_SOURCEFILES_H
#define LSTRACE_PASSES_SELECTION_SOURCEFILES_H

#include "llvm/IR/DebugInfoMetadata.h"

namespace lstrace {

/// Absolute and without links, if it exists. It has no final slash.
std::string canonicalPath(llvm::StringRef Path);

/// The path that the compiler opened, with the prefix maps undone. Empty if
/// there is no such file, as `#line` may name any.
std::string locateSource(const llvm::DIFile &File);

} // namespace lstrace

#endif
