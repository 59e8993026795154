// The answers of `explain` and `why-not`, as text and as JSON.
#ifndef LSTRACE_EXPLAIN_REPORT_H
#define LSTRACE_EXPLAIN_REPORT_H

#include "explain/Explanation.h"
#include "explain/WhyNot.h"
#include "render/Text.h"

namespace lstrace {

/// By side. The passing side's may be null.
using Executions = std::array<const Execution *, 2>;

/// The causes and then the chain, up to `Limit` steps. The symptom is always
/// among them.
std::vector<Finding> stepsOf(const Explanation &Answer, size_t Limit);

/// A line for each.
void printFindingsAsJson(llvm::raw_ostream &OS, Executions Runs,
                         llvm::ArrayRef<Finding> Steps);

/// Gives up to `Limit` causes. `TracePath` is for the commands that it
/// suggests, and is empty if the trace will be gone.
void printExplanation(llvm::raw_ostream &OS, Executions Runs,
                      const Explanation &Answer, size_t Limit,
                      llvm::StringRef TracePath, TextStyle Style);

void printObstacles(llvm::raw_ostream &OS, const Execution &Run,
                    const Obstacles &Answer, size_t Limit, TextStyle Style);

} // namespace lstrace

#endif
