// Keeps each dormant translation unit's switches in the trace file, where the
// process's owner can reach them. Call these with signals blocked.
#ifndef LSTRACE_RUNTIME_DORMANT_H
#define LSTRACE_RUNTIME_DORMANT_H

namespace lstrace::runtime {

void saveSwitchesBeforeFork();
/// A child gets switches of its own, set as the parent's were at the fork.
void renewSwitchesAfterFork();

} // namespace lstrace::runtime

#endif
