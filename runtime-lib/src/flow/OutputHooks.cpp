// Makes `output` events of what stdio, the streams and `write` have printed.
#include "flow/Output.h"
#include "format/LibraryHooks.h"

#include <stdio.h>
#include <sys/uio.h>

using namespace lstrace::format;

namespace lstrace::runtime {

extern "C" {

int32_t LSTRACE_HOOK(flow_file_descriptor)(const void *File) {
  // fileno would set errno for a stream in memory.
  return File ? static_cast<const FILE *>(File)->_fileno : -1;
}

void LSTRACE_HOOK(flow_output)(int32_t Descriptor, const void *From,
                               Label FromLabel, int64_t Length, uint64_t Unit) {
  if (isRecorded(Descriptor) && Length > 0)
    recordOutput(Descriptor, {From, Unit}, Length, FromLabel);
}

void LSTRACE_HOOK(flow_output_text)(int32_t Descriptor, const void *From,
                                    Label FromLabel, int32_t Status,
                                    uint32_t AddsNewline, uint64_t Unit) {
  if (!isRecorded(Descriptor) || Status < 0)
    return;
  Characters Text(From, Unit);
  recordOutput(Descriptor, Text, Text.length(), FromLabel);
  if (AddsNewline)
    recordOutput(Descriptor, {"\n", 1}, 1, ConstantLabel);
}

void LSTRACE_HOOK(flow_output_character)(int32_t Descriptor, int32_t Character,
                                         Label Named, int32_t Status,
                                         uint64_t Unit) {
  if (!isRecorded(Descriptor) || Status < 0)
    return;
  writeLabels(&Character, sizeof Character, Named);
  recordOutput(Descriptor, {&Character, Unit}, 1, ConstantLabel);
  forgetLabels(addressOf(&Character), sizeof Character);
}

void LSTRACE_HOOK(flow_output_parts)(int32_t Descriptor, const void *Parts,
                                     int64_t Count, int64_t Size) {
  for (const auto *Next = static_cast<const iovec *>(Parts);
       Size > 0 && Count > 0; Size -= Next++->iov_len, --Count)
    LSTRACE_HOOK(flow_output)(Descriptor, Next->iov_base, ConstantLabel,
                              min<size_t>(Size, Next->iov_len), 1);
}

void LSTRACE_HOOK(flow_output_error)(Label Origin, const void *Prefix,
                                     Label PrefixLabel) {
  bool HasPrefix = Prefix && *static_cast<const char *>(Prefix);
  if (HasPrefix)
    LSTRACE_HOOK(flow_output_text)(stderr->_fileno, Prefix, PrefixLabel, 0,
                                   /*AddsNewline=*/false, 1);
  char Message[128];
  size_t Length = min<size_t>(
      snprintf(Message, sizeof Message, HasPrefix ? ": %m\n" : "%m\n"),
      sizeof Message - 1);
  writeLabels(Message, Length, Origin);
  LSTRACE_HOOK(flow_output)(stderr->_fileno, Message, ConstantLabel, Length, 1);
  forgetLabels(addressOf(Message), Length);
}
}

} // namespace lstrace::runtime
