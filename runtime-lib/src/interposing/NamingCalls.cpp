// libc names an address by its own symbol table, in which the functions that
// the runtime stands in front of now have the runtime's addresses. These
// replacements put the missing names back.
#include "Text.h"
#include "interposing/Libc.h"

#include <dlfcn.h>
#include <stdlib.h>

namespace lstrace::runtime {
namespace {

/// `Describe` is dladdr or dladdr1, with its other arguments.
template <typename Call>
int describeAddress(const void *Address, Dl_info *Info, Call Describe) {
  const Replacement *Replaced = replacementAt(Address);
  if (!Replaced)
    return Describe(Address);
  // The program takes the new function's address for that of libc's.
  bool IsNew = reinterpret_cast<uintptr_t>(Address) == Replaced->New;
  int Found =
      Describe(IsNew ? reinterpret_cast<void *>(Replaced->Old) : Address);
  if (Found) {
    Info->dli_sname = Replaced->Name;
    Info->dli_saddr =
        reinterpret_cast<void *>(IsNew ? Replaced->New : Replaced->Old);
  }
  return Found;
}

int nameAddress(const void *Address, Dl_info *Info) {
  return describeAddress(Address, Info, [=](const void *InLibc) {
    return original<"dladdr", decltype(nameAddress)>()(InLibc, Info);
  });
}

int nameAddressWithExtra(const void *Address, Dl_info *Info, void **Extra,
                         int Flags) {
  return describeAddress(Address, Info, [=](const void *InLibc) {
    return original<"dladdr1", decltype(nameAddressWithExtra)>()(InLibc, Info,
                                                                 Extra, Flags);
  });
}

using FrameText = TextBuffer<512>;

void addHex(FrameText &Line, uintptr_t Number) {
  if (Number >= 16)
    addHex(Line, Number / 16);
  Line << "0123456789abcdef"[Number % 16];
}

/// As libc prints a frame: `libc.so.6(ppoll+0x1a)`, `Gap`, and the address.
/// Returns false for a frame that libc can name by itself.
bool describeFrame(void *Frame, Text Gap, FrameText &Line) {
  Dl_info Info;
  if (!replacementAt(Frame) || !nameAddress(Frame, &Info))
    return false;
  auto Address = reinterpret_cast<uintptr_t>(Frame);
  Line << Info.dli_fname << '(' << Info.dli_sname << "+0x";
  addHex(Line, Address - reinterpret_cast<uintptr_t>(Info.dli_saddr));
  Line << ')' << Gap << "[0x";
  addHex(Line, Address);
  Line << ']';
  return true;
}

void printFrames(void *const *Frames, int Count, int Descriptor) {
  for (int Index = 0; Index < Count; ++Index) {
    if (FrameText Line; describeFrame(Frames[Index], "", Line)) {
      Text Whole = (Line << '\n').text();
      systemCall(SYS_write, Descriptor, Whole.Data, Whole.Size);
    } else {
      original<"backtrace_symbols_fd", decltype(printFrames)>()(Frames + Index,
                                                                1, Descriptor);
    }
  }
}

/// The result is one block of the program's heap, with the pointers and then
/// their texts. A longer text goes at the end of that block.
char **nameFrames(void *const *Frames, int Count) {
  char **Names =
      original<"backtrace_symbols", decltype(nameFrames)>()(Frames, Count);
  if (!Names || Count <= 0)
    return Names;
  size_t Size =
      Text(Names[Count - 1]).end() + 1 - reinterpret_cast<char *>(Names);
  for (int Index = 0; Index < Count; ++Index) {
    FrameText Line;
    if (!describeFrame(Frames[Index], " ", Line))
      continue;
    size_t Added = Line.text().Size + 1;
    auto Before = reinterpret_cast<uintptr_t>(Names);
    char *Grown =
        static_cast<char *>(realloc(static_cast<void *>(Names), Size + Added));
    if (!Grown)
      break;
    Names = reinterpret_cast<char **>(Grown);
    for (int Each = 0; Each < Count; ++Each)
      Names[Each] = Grown + (reinterpret_cast<uintptr_t>(Names[Each]) - Before);
    Names[Index] = Grown + Size;
    copyBytes(Names[Index], Line.terminated(), Added);
    Size += Added;
  }
  return Names;
}

} // namespace

void replaceNamingCalls(Interposer &Calls) {
  Calls.replace<"dladdr">(nameAddress);
  Calls.replace<"dladdr1">(nameAddressWithExtra);
  Calls.replace<"backtrace_symbols">(nameFrames);
  Calls.replace<"backtrace_symbols_fd">(printFrames);
}

} // namespace lstrace::runtime
