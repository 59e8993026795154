// What a program printed, and the signs of its failure. The runtime writes
// these records, with the labels that `lstrace explain` starts from.
#ifndef LSTRACE_FORMAT_EVIDENCE_H
#define LSTRACE_FORMAT_EVIDENCE_H

#include "format/Flow.h"
#include "format/Hooks.h"
#include "format/Records.h"

namespace lstrace::format {

enum class Stream : uint16_t { Out = 1, Error = 2 };

/// A Builtin::Output record. After it come a Label for each NodeBytes of the
/// text, the text, and zeros as padding.
struct [[gnu::packed]] OutputRecord {
  /// So that a record fits the smallest chunk.
  static constexpr uint32_t MaxLength = 6 * NodeBytes;

  static constexpr uint32_t labelCount(uint32_t Length) {
    return (Length + NodeBytes - 1) / NodeBytes;
  }

  Moment When;
  Stream To;
  uint16_t Length;
};

enum class Trouble : uint32_t {
  /// SIGSEGV or SIGBUS. The sources are those of the pointer, where a selected
  /// function went through any but `this`.
  BadAccess,
  /// A division that traps follows. The sources are those of the divisor.
  BadDivision,
  /// Code that is not selected is about to throw or abort. The sources are
  /// those of the test that made it do so.
  Refusal,
  /// An assertion of a test framework has failed.
  FailedCheck,
};

/// A Builtin::Evidence record.
struct [[gnu::packed]] EvidenceRecord {
  Moment When;
  Trouble Kind;
  /// In the innermost call's function, or 0.
  uint32_t Line;
  /// Of a BadAccess.
  uint64_t Address;
  /// FlowSources, or 0.
  uint64_t Sources[2];
};

#pragma GCC visibility push(default)
extern "C" {

/// Comes before an access that may fault. It records nothing unless that does.
void LSTRACE_HOOK(flow_access)(const void *Address, uint32_t Line,
                               uint64_t First, uint64_t Second);
/// Appends an EvidenceRecord, if `Unless` is 0. A divisor is passed as it is,
/// since the optimizer would take a test of it to be false.
void LSTRACE_HOOK(flow_trouble)(uint64_t Unless, Trouble Kind, uint32_t Line,
                                uint64_t First, uint64_t Second);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
