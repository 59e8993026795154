// Follows the few functions of strings and streams whose code is only in
// libstdc++.so or libc++.so. The offsets here are fixed by those libraries'
// ABIs.
#include "Text.h"
#include "flow/Characters.h"
#include "format/LibraryHooks.h"

#include <pthread.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

template <typename T> T fieldOf(const void *Object, ptrdiff_t Offset) {
  return load<T>(static_cast<const uint8_t *>(Object) + Offset);
}

const uint8_t *pointerIn(const void *Object, ptrdiff_t Offset) {
  return bytesAt(fieldOf<uintptr_t>(Object, Offset));
}

struct GetArea {
  const uint8_t *Begin, *Next, *End;
};

/// What has been read from the get area since it was at `Start`. It is empty if
/// the area has been filled again, which a file's is and a string's is not.
Text readSince(const void *Area, const void *Start) {
  if (!Area || !Start)
    return {};
  auto Now = fieldOf<GetArea>(Area, 0);
  if (Start < Now.Begin || Start >= Now.Next)
    return {};
  return {static_cast<const char *>(Start),
          addressOf(Now.Next) - addressOf(Start)};
}

} // namespace

extern "C" {

int32_t LSTRACE_HOOK(flow_stream_descriptor)(const void *Buffer) {
  constexpr size_t StreambufSize = 64;
  static constexpr struct {
    Text Class;
    size_t FileOffset;
  } Known[] = {
      {"N9__gnu_cxx18stdio_sync_filebufI", StreambufSize},
      // After sync_with_stdio(false).
      {"N9__gnu_cxx13stdio_filebufI", StreambufSize + sizeof(pthread_mutex_t)},
      {"NSt3__111__stdoutbufI", StreambufSize}};
  // With -fno-rtti, a class of the user's has no type_info.
  const void *Type =
      pointerIn(pointerIn(Buffer, 0), -ptrdiff_t(sizeof(void *)));
  if (!Type)
    return -1;
  // The name's NUL differs from every character of a known name.
  Text Name(reinterpret_cast<const char *>(pointerIn(Type, sizeof(void *))),
            SIZE_MAX);
  for (const auto &Each : Known)
    if (Name.startsWith(Each.Class))
      return LSTRACE_HOOK(flow_file_descriptor)(
          pointerIn(Buffer, Each.FileOffset));
  return -1;
}

const void *LSTRACE_HOOK(flow_get_area)(const void *Stream) {
  // The vtable has the offset of the virtual base basic_ios.
  constexpr ptrdiff_t BaseOffsetSlot = -24, BufferInBase = 232;
  const uint8_t *Buffer = pointerIn(
      Stream,
      fieldOf<ptrdiff_t>(pointerIn(Stream, 0), BaseOffsetSlot) + BufferInBase);
  return Buffer ? Buffer + sizeof(void *) : nullptr;
}

const void *LSTRACE_HOOK(flow_reading)(const void *Area) {
  // An iterator at the end has a null streambuf.
  return addressOf(Area) < LowestAddress ? nullptr
                                         : fieldOf<GetArea>(Area, 0).Next;
}

void LSTRACE_HOOK(flow_read_number)(Label Origin, const void *To, int64_t Size,
                                    const void *Area, const void *Start) {
  Text Digits = readSince(Area, Start);
  Label Number =
      LSTRACE_HOOK(flow_digest)(Digits.Data, ConstantLabel, Digits.Size);
  writeLabels(To, Size, Digits.Size && Number ? Number : Origin);
}

void LSTRACE_HOOK(flow_read_text)(Label Origin, const void *To, int64_t Length,
                                  const void *Area, const void *Start) {
  Text Made(static_cast<const char *>(To),
            Length < 0 ? Characters(To, 1).length() : Length);
  Text Read = readSince(Area, Start);
  // At the end of the stream, the text may be as it was.
  if (Area && Start && fieldOf<GetArea>(Area, 0).Next == Start &&
      fieldOf<GetArea>(Area, 0).End == Start)
    return;
  // A line is followed by its delimiter, and a word follows spaces.
  if (Read.Size > Made.Size && !Read.startsWith(Made))
    Read = Read.from(Read.Size - Made.Size);
  writeLabels(To, Made.Size + 1, Origin);
  if (Read.startsWith(Made))
    copyLabels(addressOf(To), addressOf(Read.Data), Made.Size);
  LSTRACE_HOOK(flow_context)(To, Made.Size);
}

const void *LSTRACE_HOOK(flow_libcxx_text)(const void *String) {
  constexpr size_t LongTextOffset = 16;
  bool IsLong = fieldOf<uint8_t>(String, 0) & 1;
  return IsLong ? pointerIn(String, LongTextOffset)
                : static_cast<const uint8_t *>(String) + 1;
}

void LSTRACE_HOOK(flow_libcxx_sum)(const void *Sum, const void *Left,
                                   Label LeftLabel, const void *Right) {
  uintptr_t To = addressOf(LSTRACE_HOOK(flow_libcxx_text)(Sum));
  const void *Rest = LSTRACE_HOOK(flow_libcxx_text)(Right);
  size_t Length = Characters(Left, 1).length();
  copyLabels(To, addressOf(Left), Length, LeftLabel);
  copyLabels(To + Length, addressOf(Rest), Characters(Rest, 1).length() + 1);
}
}

} // namespace lstrace::runtime
