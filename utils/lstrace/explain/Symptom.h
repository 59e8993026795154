// Finds what went wrong in a run, and the narrowest value that shows it.
//
// For an assertion, that is the first part in which its operands differ. For a
// crash it is the pointer or the divisor, and for an exception, the throw.
#ifndef LSTRACE_EXPLAIN_SYMPTOM_H
#define LSTRACE_EXPLAIN_SYMPTOM_H

#include "explain/Dependences.h"

namespace lstrace {

struct Symptom {
  /// The act that shows the failure.
  ActId At;
  /// Where in that act's function, if that is not the act's own line.
  uint32_t Line = 0;
  /// Without its place. It is safe in a terminal.
  std::string Sentence = {};
  /// What is wrong.
  std::vector<Need> Wrong = {};
  /// In a text or a sequence: the part just before that, which is right.
  std::vector<Need> Before = {};
  /// Something is missing: text between those two, or a call of a mock.
  bool IsOmission = false;
  /// For an assertion: each operand, and the path to the part that differs.
  std::vector<std::pair<ActId, Path>> Parts = {};
  /// A test's assertion or the output shows it, and the program went on.
  bool IsObserved = false;
  /// For wrong output: the offset of the first wrong byte.
  std::optional<size_t> Offset = std::nullopt;
};

/// That part of the act's value; or all of it, if it has no such part.
std::vector<Need> needsOf(Dependences &Run, ActId Act, PathRef Steps);

/// A failed assertion of a test framework, or else a crash, a failed `assert`
/// or an uncaught exception. `Signal` is the one that ended the process, if the
/// caller knows it.
std::optional<Symptom> findFailure(Dependences &Run, int Signal = 0);
/// An exit status other than 0.
std::optional<Symptom> findBadStatus(const Execution &Run);
/// The first failure of the test. It is an error if no test has that name.
llvm::Expected<std::optional<Symptom>> findFailureOfTest(Dependences &Run,
                                                         llvm::StringRef Name);

} // namespace lstrace

#endif
