// Chooses the chunks that a query has to read whole, and finds events in them.
#ifndef LSTRACE_QUERY_SEEKING_H
#define LSTRACE_QUERY_SEEKING_H

#include "reader/Reader.h"

namespace lstrace {

/// Makes whole the chunks that hold about the last `Count` events, of one
/// thread or of all. Returns the time from which nothing is left out; 0 for all
/// time.
uint64_t focusOnLastEvents(const Traces &Input, uint64_t Count,
                           std::optional<uint32_t> Thread, Focus &Wanted);

/// Makes whole the chunks that hold the last `Count` calls that each thread
/// ended before the focus's end, and those that this end may cut.
void focusOnLastCalls(const Traces &Input, uint64_t Count, Focus &Wanted);

/// An error unless the trace has that event.
llvm::Error checkEvent(const Traces &Input, EventId Id);
/// The last event that the call recorded while it ran.
llvm::Expected<EventId> lastEventOf(const Traces &Input, uint64_t Call);

} // namespace lstrace

#endif
