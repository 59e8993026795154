// Reads paths and literals as a user types them, and as format 1 holds paths.
#ifndef LSTRACE_READER_SYNTAX_H
#define LSTRACE_READER_SYNTAX_H

#include "reader/Event.h"

namespace lstrace {

/// Each of these takes its text from the front of `Text`. If that is not there,
/// it leaves `Text` where it went wrong.

/// Its names point into the text. `[]` and `[...]` are keys that are not known.
std::optional<Path> consumePath(llvm::StringRef &Text);
/// A real gets the widest precision.
std::optional<Value> consumeNumber(llvm::StringRef &Text);
/// A string or a character, with C's escapes.
std::optional<Value> consumeQuoted(llvm::StringRef &Text);

/// Text that is not a path becomes a single step.
Path parsePath(llvm::StringRef Text);
std::optional<EventId> parseEventId(llvm::StringRef Text);

} // namespace lstrace

#endif
