// Where the values of a page's steps came from.
#ifndef LSTRACE_EXPORT_PAGECAUSES_H
#define LSTRACE_EXPORT_PAGECAUSES_H

#include "export/PageTables.h"
#include "query/Selection.h"

namespace lstrace {

/// A row is about some bits of a step's value: it has the step's index in the
/// page, or -1 and a text; a text for its origin; and the rows of its sources.
/// A step's first row is about all of its value. Nothing without flow.
std::optional<std::vector<PageRow>> listCauses(const Selection &Chosen,
                                               PageTables &Tables);

} // namespace lstrace

#endif
