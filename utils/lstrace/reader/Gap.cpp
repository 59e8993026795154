#include "reader/Gap.h"

#include <array>

using namespace llvm;

namespace lstrace {
namespace {

struct Wording {
  StringLiteral Name;
  StringLiteral Explanation;
};

constexpr std::array<Wording, size_t(GapCause::Damaged) + 1> Wordings = {{
    {"overwritten", "overwritten in the ring (raise size, or use mode=all)"},
    {"no space", "the disk was full, or the file was at its size limit"},
    {"no chunk", "live threads held the whole ring (raise size)"},
    {"too many runs", "the process loaded more traced code than a trace holds"},
    {"no table", "the table that describes them is not in the file"},
    {"paused", "the program paused tracing"},
    {"missing hop", "an earlier part of a coroutine is not in the file"},
    {"cut", "the file is cut short"},
    {"damaged", "the file is damaged"},
}};

} // namespace

GapCause causeOf(format::Loss Loss) {
  switch (Loss) {
  case format::Loss::NoSpace:
    return GapCause::NoSpace;
  case format::Loss::NoChunk:
    return GapCause::NoChunk;
  case format::Loss::TooManyRuns:
    return GapCause::TooManyRuns;
  default:
    return GapCause::Damaged;
  }
}

StringRef nameOf(GapCause Cause) { return Wordings[size_t(Cause)].Name; }

StringRef explain(GapCause Cause) {
  return Wordings[size_t(Cause)].Explanation;
}

} // namespace lstrace
