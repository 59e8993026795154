// The ways from what a query needs to the chunks that are read. Each `focusOn`
// adds to a Focus, by which the reader passes over the rest.
#ifndef LSTRACE_QUERY_SEEKING_H
#define LSTRACE_QUERY_SEEKING_H

#include "query/Names.h"

namespace lstrace {

void focusOnFunctions(const FunctionSet &Functions, Detail Needs,
                      Focus &Wanted);
void focusOnCall(uint64_t Number, std::optional<uint64_t> Instance,
                 Detail Needs, Focus &Wanted);
/// Makes whole the chunk that holds the event.
void focusOnEvent(const Traces &Input, EventId Id, Focus &Wanted);
/// Leaves nothing out between those times. By default, that is nothing at all.
void focusOnTime(const Traces &Input, Focus &Wanted, uint64_t From = 0,
                 uint64_t To = UINT64_MAX);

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
