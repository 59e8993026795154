// The runtime's shared state, which other processes read and write through the
// trace file. docs/contract.md explains it.
#ifndef LSTRACE_FORMAT_CONTRACT_H
#define LSTRACE_FORMAT_CONTRACT_H

namespace lstrace::format {

/// The traced version of `f` is the symbol `f.traced`.
inline constexpr char TracedSuffix[] = "traced";

} // namespace lstrace::format

#endif
