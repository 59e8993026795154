// The text of `lstrace show`: each thread's calls, indented, with their values.
#ifndef LSTRACE_RENDER_CALLTREE_H
#define LSTRACE_RENDER_CALLTREE_H

#include "query/Selection.h"
#include "render/Text.h"

namespace lstrace {

/// Returns false if there was no call to print.
llvm::Expected<bool> printCallTree(llvm::raw_ostream &OS,
                                   const Selection &Chosen, TextStyle Style,
                                   bool WithSource);

} // namespace lstrace

#endif
