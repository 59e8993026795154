// Copies a value from memory, ahead of its event.
#include "SafeRead.h"
#include "values/SymbolNames.h"
#include "values/Walker.h"

using namespace lstrace::format;

namespace lstrace::runtime {

/// Null unless the object at `Address` is of one of the listed subclasses.
static const ValuePart *findSubclass(uintptr_t Address,
                                     const ValuePart &Listed) {
  uintptr_t Vtable;
  // The reader tells the class by its name, which `contents=0` leaves out.
  if (!TheProcess.Settings.Contents || !loadSafely(Address, Vtable))
    return nullptr;
  Bytes Name = nameOfVtable(Vtable);
  uint32_t Hash = hashOfSymbol(Name.Data, Name.Size);
  for (const ValuePart *Each = Listed.nestedList(); Each != Listed.next();
       Each = Each->next())
    if (Each->How.Limit == Hash)
      return Each;
  return nullptr;
}

/// `Data` is null if the object's address may be wild.
[[gnu::noinline]] static Token capturePacked(const void *Data,
                                             const void *Address, size_t Size,
                                             const ValuePart *Parts) {
  ObjectBytes Object = {static_cast<const uint8_t *>(Data),
                        min<size_t>(Size, MaxValueSize),
                        reinterpret_cast<uintptr_t>(Address)};
  if (Parts && Parts->Kind == PartKind::Subclasses) [[unlikely]] {
    const ValuePart *Own = findSubclass(Object.Address, *Parts);
    Object = {nullptr, Own ? Own->Size : Object.Size, Object.Address};
    Parts = Own ? Own->nestedList() : Parts->next();
  }
  Walker Out;
  return Out.finish(Out.packObject(Packer::Purpose::Record, Object, Parts),
                    Object.Address);
}

extern "C" {

Token LSTRACE_HOOK(capture)(const void *Object, uint64_t Size,
                            const ValuePart *Parts) {
  // The usual value is one piece, and needs no frame here.
  if (Size <= MaxPieceSize && !Parts)
    return appendPiece(Builtin::Value, 0, Object, Size);
  return capturePacked(Object, Object, Size, Parts);
}

Token LSTRACE_HOOK(capture_unsure)(const void *Object, uint64_t Size,
                                   const ValuePart *Parts) {
  if (Size > MaxPieceSize || Parts)
    return capturePacked(nullptr, Object, Size, Parts);
  uint8_t Copy[MaxPieceSize];
  size_t Read = copySafely(reinterpret_cast<uintptr_t>(Object), Size, Copy);
  return appendPiece(Builtin::Value, 0, Copy, Read, Read < Size);
}

void LSTRACE_HOOK(capture_again)(const void *Object, uint64_t Size,
                                 const ValuePart *Parts, Token Earlier) {
  if (!appendRepeat(Earlier))
    LSTRACE_HOOK(capture_unsure)(Object, Size, Parts);
}

uint64_t LSTRACE_HOOK(text_size)(const char *Text) {
  if (!Text)
    return 0;
  size_t Length = 0;
  while (Length < MaxValueSize && Text[Length])
    ++Length;
  return Length + 1;
}
}

} // namespace lstrace::runtime
