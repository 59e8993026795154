#include "values/Contents.h"

#include "Append.h"
#include "SafeRead.h"

using namespace lstrace::format;

namespace lstrace::runtime {

void captureText(Builtin Kind, uintptr_t Address, size_t Limit, bool WithNul) {
  // One byte more shows whether text of just that length is whole.
  size_t Size = Limit + (Limit && WithNul);
  uint8_t Text[MaxPieceSize];
  for (size_t Done = 0; Done < Size; Done += sizeof Text) {
    size_t Wanted = min(Size - Done, sizeof Text), Length = 0;
    size_t Read = copySafely(Address + Done, Wanted, Text);
    while (Length < Read && Text[Length])
      ++Length;
    bool Ends = Length < Read;
    appendPiece(Done ? Builtin::More : Kind, Address, Text,
                Ends ? Length + WithNul : min(Length, Limit - Done),
                Read < Wanted && !Ends);
    if (Ends || Read < Wanted)
      return;
  }
}

} // namespace lstrace::runtime
