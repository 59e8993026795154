#include "kept/OpenCalls.h"

#include "Process.h"
#include "format/Hooks.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// A RestatedCall, with room for the rest of any enter record.
struct Entry {
  RestatedCall Call;
  char Rest[8 * maxRunValues(RunKind::Enter) + sizeof(uint64_t)];
};

/// Follows the callers' tokens outwards from a call.
class CallChain {
public:
  CallChain(const ChunkHeader *From, Token Innermost)
      : From(From), Wanted(Innermost),
        Unvisited(From ? RestatedCalls(*From) : RestatedCalls()) {}

  /// Null at the outermost call, or at one whose record is gone.
  const RestatedCall *next() {
    // Bounded, as this runs for every chunk.
    constexpr unsigned MaxDepth = 4096;
    if (!Wanted || ++Depth > MaxDepth)
      return nullptr;
    const RestatedCall *Found =
        From && copyFrom(*From) ? &Copy.Call : Unvisited.dropThrough(Wanted);
    if (!Found)
      if (const ChunkHeader *Older =
              TheProcess.Chunks.chunkAt(uint32_t(Wanted)))
        Found = copyFrom(*Older) ? &Copy.Call : nullptr;
    if (Found)
      Wanted = Found->Caller;
    return Found;
  }

  bool isBroken() const { return Wanted; }
  /// `From`'s restated calls beyond the last that next() gave.
  RestatedCalls unvisited() const { return Unvisited; }

private:
  bool copyFrom(const ChunkHeader &Chunk) {
    Token Base = loadAcquire(Chunk.Base);
    uint64_t Offset = Wanted - Base;
    uint32_t Used = loadAcquire(Chunk.Used);
    if (!Base || Offset >= Used || loadAcquire(Chunk.Base) != Base)
      return false;
    const char *Record = reinterpret_cast<const char *>(&Chunk) + Offset;
    uint32_t Size =
        recordSize(loadAcquire(*reinterpret_cast<const uint32_t *>(Record)));
    if (Size + sizeof(Token) < sizeof(RestatedCall) ||
        Size + sizeof(Token) > sizeof Copy || Offset + Size > Used)
      return false;
    Copy.Call.Call = Wanted;
    copyBytes(reinterpret_cast<char *>(&Copy) + sizeof(Token), Record, Size);
    // Another thread may have begun to reuse an older chunk.
    fenceLoads();
    return loadAcquire(Chunk.Base) == Base;
  }

  const ChunkHeader *From;
  Token Wanted;
  unsigned Depth = 0;
  RestatedCalls Unvisited;
  Entry Copy;
};

/// Visits the chain. Where that breaks, goes on with the outer calls that the
/// last chunk had, since a return or a fiber switch may lead back to them.
template <typename Visitor>
void forEachCall(const ChunkHeader *From, Token Current, Visitor Visit) {
  CallChain Chain(From, Current);
  while (const RestatedCall *Call = Chain.next())
    Visit(*Call);
  if (Chain.isBroken())
    for (const RestatedCall &Call : Chain.unvisited())
      Visit(Call);
}

/// Copies the innermost and the outermost of calls that take `Total` bytes.
uint32_t copyBothEnds(char *Out, uint32_t Budget, uint32_t Total,
                      const ChunkHeader *From, Token Current) {
  uint32_t Seen = 0;
  uint32_t Written = 0;
  forEachCall(From, Current, [&](const RestatedCall &Call) {
    uint32_t Size = sizeOf(Call);
    bool IsInner = Seen + Size <= Budget / 2;
    bool RestFits = Total + Written <= Budget + Seen;
    Seen += Size;
    if ((IsInner || RestFits) && Written + Size <= Budget) {
      copyBytes(Out + Written, &Call, Size);
      Written += Size;
    }
  });
  return Written;
}

} // namespace

void restateOpenCalls(ChunkHeader &To, uint32_t Budget, const ChunkHeader *From,
                      Token Current) {
  char *Out = reinterpret_cast<char *>(&To + 1);
  uint32_t Written = 0;
  forEachCall(From, Current, [&](const RestatedCall &Call) {
    if (Written + sizeOf(Call) <= Budget)
      copyBytes(Out + Written, &Call, sizeOf(Call));
    Written += sizeOf(Call);
  });
  if (Written > Budget)
    Written = copyBothEnds(Out, Budget, Written, From, Current);
  assert(Written <= Budget);
  To.Current = Current;
  To.Kept = 0;
  To.Start = sizeof To + Written;
  storeRelease(To.Used, To.Start);
}

} // namespace lstrace::runtime
