// Symptoms in what a program printed.
#ifndef LSTRACE_EXPLAIN_WRONGOUTPUT_H
#define LSTRACE_EXPLAIN_WRONGOUTPUT_H

#include "explain/Symptom.h"

namespace lstrace {

/// The first byte of standard output that is not the expected one. `Source`
/// says in the sentence where `Expected` is from.
llvm::Expected<std::optional<Symptom>> findWrongOutput(const Execution &Run,
                                                       llvm::StringRef Expected,
                                                       llvm::StringRef Source);

/// The text of a file of expected output, as the program should have printed
/// it: without the BOM, the carriage returns and the spaces at the ends of
/// lines that an editor may have added.
std::string cleanExpectedText(llvm::StringRef File, llvm::StringRef Printed);

/// The first place where the text was printed, to either stream.
std::optional<Symptom> findPrintedText(const Execution &Run,
                                       llvm::StringRef Text);

/// One byte of what a run printed.
Need byteOf(const PrintedText &Stream, size_t Offset);

/// For two texts that differ at their first byte: whether `Own` is best read as
/// `Other` with its start left out.
bool lacksText(llvm::StringRef Own, llvm::StringRef Other);

} // namespace lstrace

#endif
