// Events as JSON Lines with the same typed columns in every row, for SQL
// engines. docs/guide/many-traces.md lists the columns.
#ifndef LSTRACE_RENDER_ROWS_H
#define LSTRACE_RENDER_ROWS_H

#include "query/Selection.h"

namespace lstrace {

/// The selection is of one trace.
void printRows(llvm::raw_ostream &OS, const Selection &Chosen);

} // namespace lstrace

#endif
