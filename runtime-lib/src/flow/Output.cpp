#include "flow/Output.h"

#include "Append.h"
#include "Thread.h"
#include "flow/Scratch.h"
#include "format/Evidence.h"

#include <errno.h>
#include <limits.h>
#include <wchar.h>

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

static void appendOutput(Stream To, const uint8_t *Text, size_t Length,
                         Label IfReadOnly) {
  uint64_t Body[OutputRecord::labelCount(OutputRecord::MaxLength) +
                OutputRecord::MaxLength / sizeof(uint64_t)];
  size_t Labels = 0;
  for (size_t Done = 0; Done < Length; Done += NodeBytes) {
    Spans Parts;
    Parts.read(reinterpret_cast<uintptr_t>(Text + Done),
               min<size_t>(Length - Done, NodeBytes), Text + Done, IfReadOnly);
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

/// Encodes wide text as stdio does. Each byte has its character's label.
static void recordWideOutput(int Descriptor, Characters Text, size_t Length,
                             Label Pointer) {
  uint8_t *Encoded = Scratch::take(Length * MB_LEN_MAX);
  if (!Encoded)
    return;
  int Error = errno;
  mbstate_t State = {};
  size_t Size = 0;
  for (size_t Index = 0; Index < Length; ++Index) {
    size_t Added = wcrtomb(reinterpret_cast<char *>(Encoded + Size),
                           wchar_t(Text[Index]), &State);
    if (Added == size_t(-1)) {
      Encoded[Size] = '?';
      Added = 1;
    }
    Join Character;
    Character.addMemory(Text.at(Index), Text.Unit, Pointer);
    writeLabels(Encoded + Size, Added, Character.finish());
    Size += Added;
  }
  errno = Error;
  recordOutput(Descriptor, {Encoded, 1}, Size, ConstantLabel);
  Scratch::giveBack(Encoded, Length * MB_LEN_MAX);
}

void recordOutput(int Descriptor, Characters Text, size_t Length,
                  Label Pointer) {
  if (Text.Unit != 1)
    return recordWideOutput(Descriptor, Text, Length, Pointer);
  Label IfReadOnly =
      Shadow::isReadOnly(Text.First) ? readOnlyBehind(Pointer) : ReadOnlyLabel;
  for (size_t Done = 0, Part; Done < Length; Done += Part) {
    Part = nextLength(Text.at(Done), Length - Done);
    appendOutput(Stream(Descriptor), Text.at(Done), Part, IfReadOnly);
  }
}

} // namespace lstrace::runtime
