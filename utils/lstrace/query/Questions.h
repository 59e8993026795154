// Finds the step that a user asks about.
#ifndef LSTRACE_QUERY_QUESTIONS_H
#define LSTRACE_QUERY_QUESTIONS_H

#include "query/Why.h"

namespace lstrace {

/// Each that is given narrows down the steps, of which the last is taken.
struct StepFilter {
  std::optional<std::string> FunctionGlob;
  /// `return` is the function's result.
  std::optional<Path> Steps;
  /// The end of the file's name, and the line.
  llvm::StringRef File = {};
  uint32_t Line = 0;
  std::optional<uint64_t> Call = {};
  /// That event, or else the last step before it.
  std::optional<EventId> At = {};
};

llvm::Expected<Question> findQuestion(const Traces &Input,
                                      const StepFilter &Wanted);

/// `Name` is the end of the site's path, or the other way round.
bool isInFile(const Site &Where, llvm::StringRef Name);

} // namespace lstrace

#endif
