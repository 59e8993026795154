#include "values/Contents.h"

#include "Append.h"
#include "SafeRead.h"

using namespace lstrace::format;

namespace lstrace::runtime {

void captureText(uintptr_t Address) {
  uint8_t Text[MaxPieceSize];
  for (size_t Done = 0; Done < MaxValueSize; Done += sizeof Text) {
    size_t Wanted = min(MaxValueSize - Done, sizeof Text), Length = 0;
    size_t Read = copySafely(Address + Done, Wanted, Text);
    while (Length < Read && Text[Length])
      ++Length;
    bool Ends = Length < Read;
    appendPiece(Done ? Builtin::More : Builtin::Value, Address, Text, Length,
                Read < Wanted && !Ends);
    if (Ends || Read < Wanted)
      return;
  }
}

} // namespace lstrace::runtime
