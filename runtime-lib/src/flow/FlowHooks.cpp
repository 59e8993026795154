// The hooks that follow the loads, stores and copies of code with the flag.
#include "format/FlowHooks.h"

#include "Words.h"
#include "flow/Labels.h"
#include "flow/Steps.h"

#include <link.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// A value that is read from a constant table comes from its address.
[[gnu::noinline]] Label readOnlyAt(uint64_t Shapes, Label First, Label Second,
                                   Label Third) {
  constexpr unsigned ShapeBits = 16, ShapeShift = 64 - ShapeBits;
  Join Located;
  Located.add(ReadOnlyLabel, 1);
  const Label Labels[MostLocators] = {First, Second, Third};
  for (const Label *Next = Labels; Shapes; Shapes >>= ShapeBits)
    Located.addSource(*Next++ | Shapes << ShapeShift);
  return Located.finish();
}

[[gnu::noinline]] Label loadAnyLabel(const void *Address, uint64_t Shapes,
                                     Label First, Label Second, Label Third,
                                     size_t Size) {
  Spans Parts;
  Parts.read(addressOf(Address), Size, bytesAt(addressOf(Address)), SplitLabel);
  Label Joined = Parts.join();
  return Joined == SplitLabel ? readOnlyAt(Shapes, First, Second, Third)
                              : Joined;
}

/// Answers at once for an aligned number that has one label.
[[gnu::always_inline]] inline Label loadLabel(const void *Address,
                                              uint64_t Shapes, Label First,
                                              Label Second, Label Third,
                                              size_t Size) {
  uintptr_t Start = addressOf(Address);
  bool IsAligned = Size - 1 < 2 * WordBytes && !((Size | Start) & (Size - 1));
  const ShadowWord *Word = IsAligned ? Shadow::find(Start) : nullptr;
  Label Found = Word ? Word->First : OutsideLabel;
  if (Found == SplitLabel) {
    if (ShadowByte Own = *Shadow::findByte(Start); Size == 1)
      return Own.Value == *bytesAt(Start) ? Own.Named : OutsideLabel;
  } else if (!Found) {
    if (IsAligned && Size <= WordBytes && !Shadow::isReadOnly(Start))
      return OutsideLabel;
  } else if (Size <= WordBytes) {
    size_t Offset = Start % WordBytes;
    uint32_t Differs = Word->Bytes ^ load<uint32_t>(bytesAt(Start) - Offset);
    return Differs >> Offset * 8 << (WordBytes - Size) * 8
               ? OutsideLabel
               : advanced(Found, Offset);
  } else if ((Word[0].Bytes | uint64_t{Word[1].Bytes} << 32) ==
                 load<uint64_t>(bytesAt(Start)) &&
             Word[1].First == advanced(Found, WordBytes)) {
    return Found;
  }
  return loadAnyLabel(Address, Shapes, First, Second, Third, Size);
}

[[gnu::always_inline]] inline void storeLabel(const void *Address,
                                              uint64_t Size, Label First) {
  uintptr_t Start = addressOf(Address);
  ShadowWord *Word = Shadow::find(Start);
  if (Size == 1 && Word && Word->isSplit()) {
    *Shadow::findByte(Start) = {First, *bytesAt(Start)};
    return;
  }
  if (Size == 1)
    return writePartOfWord(Start, Size, bytesAt(Start), First);
  if (!Word || (Size != WordBytes && Size != 2 * WordBytes) ||
      Start & (Size - 1))
    return writeLabels(Address, Size, First);
  Word[0] = {load<uint32_t>(bytesAt(Start)), First};
  if (Size != WordBytes)
    Word[1] = {load<uint32_t>(bytesAt(Start) + WordBytes),
               advanced(First, WordBytes)};
}

int markReadOnlySegments(dl_phdr_info *Module, size_t, void *IsFirst) {
  // Each translation unit asks, but only a new file needs another search.
  static unsigned long long FilesSeen;
  if (bool &First = *static_cast<bool *>(IsFirst); First) {
    if (FilesSeen == Module->dlpi_adds)
      return 1;
    FilesSeen = Module->dlpi_adds;
    First = false;
  }
  for (size_t Index = 0; Index < Module->dlpi_phnum; ++Index) {
    const auto &Segment = Module->dlpi_phdr[Index];
    uintptr_t Start = Module->dlpi_addr + Segment.p_vaddr;
    uintptr_t End = Start + Segment.p_memsz;
    if (Segment.p_type == PT_GNU_RELRO)
      Shadow::setReadOnly(Start & -SmallestPage, End, true);
    else if (Segment.p_type == PT_LOAD && !(Segment.p_flags & PF_W))
      Shadow::setReadOnly(Start & -SmallestPage, alignUp(End, SmallestPage),
                          true);
  }
  return 0;
}

} // namespace

extern "C" {

Label LSTRACE_HOOK(flow_load)(const void *Address, uint64_t Shapes, Label First,
                              Label Second, Label Third, uint64_t Size) {
  return loadLabel(Address, Shapes, First, Second, Third, Size);
}
Label LSTRACE_HOOK(flow_load_1)(const void *Address, uint64_t Shapes,
                                Label First, Label Second, Label Third) {
  return loadLabel(Address, Shapes, First, Second, Third, 1);
}
Label LSTRACE_HOOK(flow_load_4)(const void *Address, uint64_t Shapes,
                                Label First, Label Second, Label Third) {
  return loadLabel(Address, Shapes, First, Second, Third, 4);
}
Label LSTRACE_HOOK(flow_load_8)(const void *Address, uint64_t Shapes,
                                Label First, Label Second, Label Third) {
  return loadLabel(Address, Shapes, First, Second, Third, 8);
}

void LSTRACE_HOOK(flow_store)(const void *Address, uint64_t Size, Label First) {
  storeLabel(Address, Size, First);
}
void LSTRACE_HOOK(flow_store_1)(const void *Address, Label First) {
  storeLabel(Address, 1, First);
}
void LSTRACE_HOOK(flow_store_4)(const void *Address, Label First) {
  storeLabel(Address, 4, First);
}
void LSTRACE_HOOK(flow_store_8)(const void *Address, Label First) {
  storeLabel(Address, 8, First);
}

void LSTRACE_HOOK(flow_copy)(const void *To, const void *From, Label FromLabel,
                             int64_t Size) {
  if (!From)
    LSTRACE_HOOK(flow_forget)(To, Size);
  else if (To && Size > 0)
    copyLabels(addressOf(To), addressOf(From), Size, FromLabel);
}

void LSTRACE_HOOK(flow_forget)(const void *Address, int64_t Size) {
  uintptr_t Start = addressOf(Address);
  // A failed call gives no memory, or a size of -1.
  if (int64_t(Start) <= 0 || Size <= 0)
    return;
  constexpr int64_t SmallSize = 256;
  if (Size > SmallSize || (Start | Size) % WordBytes ||
      size_t(Size) > Shadow::restOfRegion(Start)) {
    // The memory may have been a library's, before dlclose.
    Shadow::setReadOnly(Start, Start + Size, false);
    forgetLabels(Start, Size);
  } else if (ShadowWord *Word = Shadow::find(Start)) {
    Shadow::clear(Word, Word + Size / WordBytes);
  }
}

void LSTRACE_HOOK(flow_entered)(uint32_t IsCallback) {
  // Any farther, and the call was made on another stack.
  constexpr size_t DeepestFrames = 64 << 10;
  uintptr_t Own = addressOf(__builtin_frame_address(0));
  if (size_t Depth = LSTRACE_HOOK(flow_passed).Stack - Own;
      IsCallback && Depth < DeepestFrames)
    forgetLabels(Own, Depth);
}

void LSTRACE_HOOK(flow_start)() {
  bool IsFirst = true;
  dl_iterate_phdr(markReadOnlySegments, &IsFirst);
}

void LSTRACE_HOOK(flow_define)(const void *Address, uint64_t Size) {
  // Another library may share the global, and may have written it by now.
  const ShadowWord *Word = Shadow::find(addressOf(Address));
  if (!Word || !Word->First || addressOf(Address) % WordBytes ||
      Size < WordBytes)
    writeLabels(Address, Size, ConstantLabel);
}
}

} // namespace lstrace::runtime
