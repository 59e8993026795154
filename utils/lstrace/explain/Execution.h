// One run of a program, as a table that can be walked in any order. It has an
// *act* for each event, hidden ones included, in the order of the trace. An act
// is 20 bytes, so values stay in the trace until `visit` fetches them.
//
// Throughout this folder, a *test* is a condition in the program, such as an
// `if`, and a *way* is one of its outcomes. A framework's test is a TestRun.
#ifndef LSTRACE_EXPLAIN_EXECUTION_H
#define LSTRACE_EXPLAIN_EXECUTION_H

#include "explain/PagedArray.h"
#include "format/Evidence.h"
#include "reader/Reader.h"

namespace lstrace {

using ActId = uint32_t;
inline constexpr ActId NoAct = UINT32_MAX;

/// What the acts of one statement have in common. It is a site, except that the
/// `return` statements of a function share one site, and that the runtime's own
/// events have none.
struct Spot {
  /// Output and evidence can come while no selected function runs. Their site
  /// then has no line, and its function is in no table.
  bool isInCall() const { return Line != 0 || !Where->File.empty(); }

  const Site *Where;
  uint32_t Line;
  EventKind Kind;
  /// Its value is a number or the like, which means the same in any run.
  bool IsComparable;

  bool hasValue() const {
    return has(Kind, format::IsStore) ||
           llvm::is_contained({EventKind::Return, EventKind::Branch,
                               EventKind::Check, EventKind::Output},
                              Kind);
  }
};

struct Act {
  /// An index into Execution::spots().
  uint32_t Spot;
  /// A branch has its way, as a Guard counts them. An entry has the last act of
  /// its call. Any other has a hash of its value, if that was asked for.
  uint32_t Value;
  /// Its EventId, but for the chunk.
  uint32_t OffsetInWords : 18;
  uint32_t Index : 13;
  uint32_t IsInferred : 1;
  /// The act before it in its call, and the entry of that call. An entry counts
  /// as an act of its caller.
  ActId Previous;
  ActId Call;
};
static_assert(sizeof(Act) == 20);

/// What a run wrote to one stream.
struct PrintedText {
  struct Piece {
    size_t Start;
    ActId By;
    /// Of its first byte. The others follow on.
    format::Label First;
  };
  const Piece &pieceAt(size_t Offset) const;

  std::string Text;
  std::vector<Piece> Pieces;
};

struct Evidence {
  ActId At;
  format::EvidenceRecord Found;
};

/// One call of the body of a framework's test.
struct TestRun {
  llvm::StringRef Name;
  /// With the acts of any threads that ran meanwhile.
  ActId First, Last = NoAct;
  /// Its first failed assertion, or the exception's unwinding of it.
  ActId Failure = NoAct;

  bool contains(ActId Id) const { return First <= Id && Id <= Last; }
  bool hasPassed() const { return Last != NoAct && Failure == NoAct; }
};

class Execution {
public:
  enum class Values : uint8_t {
    None,
    /// Those of the spots that are comparable.
    Comparable,
    /// Those of all events that `show` prints, and no act for any other event.
    AllShown,
  };

  /// `Input` is one trace, and has to outlive this.
  Execution(const Traces &Input, Values Wanted);

  const Traces &traces() const { return Input; }
  const TraceFile &file() const { return *Input.Files.front(); }

  ActId size() const { return Acts.size(); }
  Act operator[](ActId Id) const { return Acts[Id]; }
  llvm::ArrayRef<Spot> spots() const { return Spots; }
  const Spot &spotOf(ActId Id) const { return Spots[Acts[Id].Spot]; }

  EventId idOf(ActId Id) const;
  /// NoAct if the event is not in the trace.
  ActId find(EventId Wanted) const;
  /// The acts of a call, with the entries of its callees, in order.
  std::vector<ActId> actsOf(ActId Entry) const;
  /// The act of the caller that made the call, or NoAct.
  ActId callerOf(ActId Entry) const;
  /// The entry of the call that has this number. It is an error if none has.
  llvm::Expected<ActId> findCall(uint64_t Number) const;

  /// Reads the events of these acts, in the order of the trace.
  void visit(llvm::ArrayRef<ActId> Wanted,
             llvm::function_ref<void(ActId, const Event &)> Visit) const;

  /// The entries of the calls that no traced function made.
  std::vector<ActId> Roots;
  /// The last act of each thread that ended inside a call, the latest first.
  std::vector<ActId> OpenEnds;
  unsigned Threads = 0;
  PrintedText Out, Errors;
  std::vector<Evidence> Troubles;
  std::vector<TestRun> Tests;
  bool HasGaps = false;
  /// How much of `Out` came before the last gap.
  size_t PrintedBeforeGap = 0;

private:
  class Loader;
  /// Acts that follow one another in one chunk.
  struct Segment {
    ActId First;
    uint32_t Chunk;
  };

  const Traces &Input;
  PagedArray<Act> Acts;
  std::vector<Spot> Spots;
  std::vector<Segment> Segments;
  /// Indices into `Segments`, by chunk.
  llvm::DenseMap<uint32_t, std::vector<uint32_t>> SegmentsOfChunk;
};

} // namespace lstrace

#endif
