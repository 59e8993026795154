// Prints a selection's events as JSON, on several processors.
#ifndef LSTRACE_RENDER_JSONLINES_H
#define LSTRACE_RENDER_JSONLINES_H

#include "query/Selection.h"

namespace lstrace {

void printJsonLines(llvm::raw_ostream &OS, const Selection &Chosen);

} // namespace lstrace

#endif
