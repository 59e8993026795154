#ifndef LSTRACE_TEST_FUZZ_EXERCISE_H
#define LSTRACE_TEST_FUZZ_EXERCISE_H

#include "reader/Reader.h"

namespace lstrace {

llvm::Expected<Traces> openBytes(llvm::StringRef Bytes);

/// Does what each command does, and aborts if a line of JSON does not parse or
/// text holds a control character.
void exerciseCommands(const Traces &Input);

/// Parses the text as a path and as a condition, and tests that.
void exerciseCondition(llvm::StringRef Text);

} // namespace lstrace

#endif
