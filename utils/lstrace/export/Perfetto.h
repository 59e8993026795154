// A trace in Perfetto's protobuf format.
#ifndef LSTRACE_EXPORT_PERFETTO_H
#define LSTRACE_EXPORT_PERFETTO_H

#include "query/Selection.h"

namespace lstrace {

/// Each stretch of a call is a slice, and a flow joins those of a coroutine.
/// Each of the `Counters`, a path, has a track for each function that stores
/// it.
llvm::Error exportPerfetto(llvm::raw_ostream &OS, const Selection &Chosen,
                           llvm::ArrayRef<std::string> Counters);

} // namespace lstrace

#endif
