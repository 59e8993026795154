// The appends that are not in line, and the slow paths of the hooks that
// append.
#include "Append.h"

#include "Modules.h"
#include "SafeRead.h"
#include "Thread.h"
#include "Words.h"
#include "format/Flow.h"

using namespace lstrace::format;

namespace lstrace::runtime {

void appendText(Builtin Id, uintptr_t Address, size_t Limit) {
  // Short steps keep the copy near the text's end.
  constexpr size_t Step = 128;
  uint8_t Text[Step];
  for (size_t Done = 0, Length = Step; Done < Limit && Length == Step;
       Done += Step) {
    size_t Read = copySafely(Address + Done, min(Limit - Done, Step), Text);
    Length = lengthBeforeNul(Text, Read);
    appendPiece(Done ? Builtin::More : Id, Text, min(Length + 1, Read));
  }
}

extern "C" Token lstraceAppendSlowly(uint64_t HeadLow, uint64_t HeadHigh,
                                     size_t HeadSize, const void *Body,
                                     size_t BodySize) {
  const uint64_t Head[] = {HeadLow, HeadHigh};
  // The body may fault, and the program's handler must then be able to run.
  void *Copy = __builtin_alloca(BodySize);
  copyBytes(Copy, Body, BodySize);
  SignalsBlocked Blocked;
  return thisThread().append(Head, HeadSize, Copy, BodySize);
}

/// `Shape` is a run hook's kind, W and N, a byte each.
extern "C" void lstraceAppendRunSlowly(void *, const uint64_t *Arguments,
                                       uint32_t Header, uint32_t Shape) {
  auto Kind = RunKind(Shape & 0xff);
  unsigned Wide = Shape >> 8 & 0xff;
  unsigned Narrow = Shape >> 16;
  auto *Call =
      takesTracker(Kind) ? reinterpret_cast<Tracker *>(*Arguments++) : nullptr;

  SignalsBlocked Blocked;
  Thread &Self = thisThread();
  Self.noticeFork();
  uint32_t Record[16];
  uint32_t *Next = Record;
  auto PutWide = [&Next](uint64_t Value) {
    __builtin_memcpy(Next, &Value, sizeof Value);
    Next += 2;
  };
  *Next++ = Header;
  if (Kind == RunKind::Enter)
    PutWide(Self.Cursor.Current);
  while (Wide--)
    PutWide(*Arguments++);
  while (Narrow--)
    *Next++ = *Arguments++;
  // The header's size says whether the ticks are part of the record.
  PutWide(readTicks());
  if (Kind != RunKind::Record && TheProcess.Settings.Clock == Clock::Calls)
    Record[0] = recordHeader(recordId(Header), (Next - Record) * sizeof *Next);

  Token Position = Self.append(Record, recordSize(Record[0]));
  if (Kind == RunKind::Enter) {
    *Call = {Position, Self.Cursor.Current};
    Self.Cursor.Current = Position;
  } else if (Kind == RunKind::Leave) {
    Self.Cursor.Current = Call->Caller;
  }
}

static uint32_t registerRun(Cell *Run) {
  SignalsBlocked Blocked;
  TheProcess.start();
  return headerOf(Run);
}

extern "C" void lstraceAppendNewRun(void *, const uint64_t *Arguments,
                                    Cell *Run, uint32_t Shape) {
  lstraceAppendRunSlowly(nullptr, Arguments, registerRun(Run), Shape);
}

// The assembly computes labels too.
static_assert(labelAt(~Token{0}) == 0xffff'ffff'ffc0 &&
              labelAt(Token{1} << 32 | 4) == (1 << 22 | LabelsPerWord) &&
              LabelOffsets % MaxGroupSize == 0);

extern "C" Label lstraceAppendNodesSlowly(void *, const Label *Arguments,
                                          uint32_t Header, uint32_t Count) {
  Label Body[MaxRunNodes / 2];
  for (uint32_t Index = 0; Index < sizeof Body / sizeof *Body; ++Index)
    Body[Index] = Index < Count ? Arguments[Index] : 0;
  SignalsBlocked Blocked;
  return labelAt(thisThread().append(&Header, sizeof Header, Body,
                                     recordSize(Header) - sizeof Header));
}

extern "C" Label lstraceAppendNewNodes(void *, const Label *Arguments,
                                       Cell *Run, uint32_t Count) {
  return lstraceAppendNodesSlowly(nullptr, Arguments, registerRun(Run), Count);
}

} // namespace lstrace::runtime
