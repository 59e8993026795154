// Numbers, paths and ids become text here, and nowhere else.
#ifndef LSTRACE_RENDER_SPELLING_H
#define LSTRACE_RENDER_SPELLING_H

#include "reader/Event.h"

namespace lstrace {

/// A value that has no parts, with neither quotes nor escapes. For one that is
/// not known, the reason.
std::string spell(const Value &Scalar);
std::string spellAddress(uint64_t Address);
/// As the source would: `this->rows[2]`, `stock["pear"]`, `*out`.
std::string spell(PathRef Steps);
/// Such as "7.4096.2", or "7.0.r1" for what the reader made.
std::string spell(EventId Id);
/// The glob that matches just this name, in a list for --lstrace-list.
std::string spellGlob(llvm::StringRef Name);

/// Stops at `Limit`, and returns false if there is more. Control characters and
/// bytes that are not UTF-8 are escaped; a `Quote` and the backslash are too,
/// unless `Quote` is 0.
bool appendEscaped(std::string &Out, llvm::StringRef Text, char Quote,
                   size_t Limit = SIZE_MAX);

} // namespace lstrace

#endif
