// Decides, as the runtime is loaded, how much of libc it stands in front of.
#ifndef LSTRACE_RUNTIME_INTERPOSING_INTERPOSING_H
#define LSTRACE_RUNTIME_INTERPOSING_INTERPOSING_H

namespace lstrace::runtime {

/// Call it from a constructor, once the options have been read.
void interposeOnLibc();

} // namespace lstrace::runtime

#endif
