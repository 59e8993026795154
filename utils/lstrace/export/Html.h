// A trace as one page that works offline.
#ifndef LSTRACE_EXPORT_HTML_H
#define LSTRACE_EXPORT_HTML_H

#include "query/Selection.h"

namespace lstrace {

/// More would make the page slow.
inline constexpr uint64_t MaxPageEvents = 300'000;

/// An error, which says how to narrow it, if the selection is too large.
llvm::Error checkFitsPage(const Selection &Chosen);
void exportHtml(llvm::raw_ostream &OS, const Selection &Chosen);

} // namespace lstrace

#endif
