#include "flow/Output.h"

#include "Append.h"
#include "Thread.h"
#include "Words.h"
#include "flow/Labels.h"

using namespace lstrace::format;

namespace lstrace::runtime {

/// How much of the text goes in the next record. The cut falls between two
/// UTF-8 characters, so that each event's text is valid.
static size_t nextLength(const uint8_t *Text, size_t Size) {
  constexpr size_t MostContinuations = 3;
  size_t Length = min<size_t>(Size, OutputRecord::MaxLength);
  while (Length < Size && (Text[Length] & 0xc0) == 0x80 &&
         Length > OutputRecord::MaxLength - MostContinuations)
    --Length;
  return Length;
}

static void appendOutput(Stream To, const uint8_t *Text, size_t Length) {
  uint64_t Body[OutputRecord::labelCount(OutputRecord::MaxLength) +
                OutputRecord::MaxLength / sizeof(uint64_t)];
  size_t Labels = 0;
  for (size_t Done = 0; Done < Length; Done += NodeBytes) {
    Spans Parts;
    Parts.read(reinterpret_cast<uintptr_t>(Text + Done),
               min<size_t>(Length - Done, NodeBytes), Text + Done);
    Body[Labels++] = Parts.join();
  }
  Body[Labels + (Length - 1) / sizeof *Body] = 0;
  copyBytes(Body + Labels, Text, Length);
  size_t BodySize = Labels * sizeof *Body + alignUp(Length, 4);
  OutputRecord Head = {
      {recordHeader(uint32_t(Builtin::Output), sizeof Head + BodySize),
       readTicks()},
      To,
      uint16_t(Length)};
  struct Words {
    uint64_t Low, High;
  };
  auto [Low, High] = __builtin_bit_cast(Words, Head);
  lstraceAppend(Low, High, sizeof Head, Body, BodySize);
}

void recordOutput(Stream To, const void *Text, size_t Size) {
  const auto *Rest = static_cast<const uint8_t *>(Text);
  for (size_t Length; Size; Rest += Length, Size -= Length) {
    Length = nextLength(Rest, Size);
    appendOutput(To, Rest, Length);
  }
}

} // namespace lstrace::runtime
