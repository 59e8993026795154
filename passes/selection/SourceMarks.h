// Reads from a source file the marks that clang does not pass on: it annotates
// a data member only where code names it, and a bit-field nowhere.
#ifndef LSTRACE_PASSES_SELECTION_SOURCEMARKS_H
#define LSTRACE_PASSES_SELECTION_SOURCEMARKS_H

#include "types/TypeMarks.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

namespace lstrace {

struct SourceMarks {
  /// The line and the text of each name that may be declared with LSTRACE_SKIP.
  llvm::DenseSet<std::pair<unsigned, llvm::StringRef>> Skipped;

  /// An LSTRACE_VIEW, and the lines of the braces that it is in.
  struct View {
    ViewMembers Names;
    unsigned FirstLine, LastLine;
  };
  std::vector<View> Views;

  /// The macros that stand for LSTRACE_SKIP: those that the file defines with
  /// it, and those of the files that it includes in quotes.
  llvm::StringSet<> SkipMacros;
};

class SourceMarkReader {
public:
  /// A file that cannot be read has no marks.
  const SourceMarks &marksOf(llvm::StringRef Path);

private:
  void addIncludedMacros(llvm::StringRef Path, llvm::StringRef Text,
                         SourceMarks &Marks);

  llvm::StringMap<SourceMarks> Files;
  /// The marks point into these.
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Texts;
};

} // namespace lstrace

#endif
