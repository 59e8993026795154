// The places where two runs part, as text and as JSON.
#ifndef LSTRACE_EXPLAIN_PARTINGSREPORT_H
#define LSTRACE_EXPLAIN_PARTINGSREPORT_H

#include "explain/Partings.h"
#include "render/Text.h"

namespace lstrace {

/// Two rows for each: the first run's, and then the second's.
void printPartings(llvm::raw_ostream &OS, const Alignment &Pairs,
                   llvm::ArrayRef<Parting> All, TextStyle Style);

/// A line for each, or one that says that the runs are the same.
void printPartingsAsJson(llvm::raw_ostream &OS, const Alignment &Pairs,
                         llvm::ArrayRef<Parting> All);

} // namespace lstrace

#endif
