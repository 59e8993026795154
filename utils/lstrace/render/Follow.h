// Prints a running process's events as they happen.
#ifndef LSTRACE_RENDER_FOLLOW_H
#define LSTRACE_RENDER_FOLLOW_H

#include "query/Selection.h"
#include "render/Text.h"

namespace lstrace {

/// Until the process ends: as JSON, or with a style as a Timeline. It only
/// reads the file, so it never holds the process up. Returns how many lines of
/// chosen calls it had no room to hold.
llvm::Expected<uint64_t> follow(llvm::raw_ostream &OS, const Traces &Input,
                                const Filters &Wanted,
                                std::optional<TextStyle> Style);

} // namespace lstrace

#endif
