// Why a line did not run.
//
// The tables say which ways of which tests lead to the line. A test that ran
// has gone another way, and so is an answer. For one that did not run, the
// question moves up to the tests that lead to it; and for a function that was
// never called, to the lines that call it.
#ifndef LSTRACE_EXPLAIN_WHYNOT_H
#define LSTRACE_EXPLAIN_WHYNOT_H

#include "explain/Finding.h"

namespace lstrace {

struct Obstacles {
  /// The first act that shows that the line did run, or NoAct.
  ActId Ran = NoAct;
  /// The tests, the last first, and then their sources.
  std::vector<Finding> Steps;
  size_t TestCount = 0;
};

/// `Call` is the entry of the call to look in, or NoAct for the whole run. It
/// is an error if no traced function has code on that line.
llvm::Expected<Obstacles> findObstacles(Dependences &Run, llvm::StringRef File,
                                        uint32_t Line, ActId Call);

} // namespace lstrace

#endif
