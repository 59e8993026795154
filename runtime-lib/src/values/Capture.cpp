// Copies a value from memory, ahead of its event.
#include "values/Capturer.h"
#include "values/SymbolNames.h"

using namespace lstrace::format;

namespace lstrace::runtime {

/// Null unless the object at `Address` is of one of the listed subclasses.
static const TypeLayout *findSubclass(uintptr_t Address,
                                      const TypeLayout &Base) {
  uintptr_t Vtable;
  // The reader tells the class by its name, which `contents=0` leaves out.
  if (!TheProcess.Settings.Contents || !loadSafely(Address, Vtable))
    return nullptr;
  Bytes Name = nameOfVtable(Vtable);
  uint32_t Hash = hashOfSymbol(Name.Data, Name.Size);
  for (uint32_t Index = 0; Index < Base.SubclassCount; ++Index)
    if (Base.Subclasses[Index].VtableHash == Hash)
      return &Base.Subclasses[Index];
  return nullptr;
}

/// Unless `IsSure`, the object's address may be wild.
template <bool IsSure>
[[gnu::noinline]] static Token capturePacked(const void *Address, size_t Size,
                                             const TypeLayout *Layout) {
  ObjectBytes Object = {
      IsSure ? static_cast<const uint8_t *>(Address) : nullptr,
      min<size_t>(Size, MaxValueSize), reinterpret_cast<uintptr_t>(Address)};
  if (Layout->SubclassCount) [[unlikely]]
    if (const TypeLayout *Own = findSubclass(Object.Address, *Layout)) {
      Object = {nullptr, Own->Size, Object.Address};
      Layout = Own;
    }
  // Memory that is surely readable has just been used by this thread.
  Capturer Out(/*IsOwn=*/IsSure);
  return Out.finish(Out.packObject(Object, *Layout), Object.Address);
}

extern "C" {

Token LSTRACE_HOOK(capture)(const void *Object, uint64_t Size,
                            const TypeLayout *Layout) {
  // The usual value is one piece, and needs no frame here.
  if (Size <= MaxPieceSize && !Layout)
    return appendPiece(Builtin::Value, Object, Size);
  return capturePacked<true>(Object, Size, Layout ? Layout : &PlainLayout);
}

Token LSTRACE_HOOK(capture_unsure)(const void *Object, uint64_t Size,
                                   const TypeLayout *Layout) {
  // A small object with only padding to clear is quicker without its routine.
  if (Layout ? Size > Stride || Layout->PartCount || Layout->SubclassCount
             : Size > MaxPieceSize)
    return capturePacked<false>(Object, Size, Layout ? Layout : &PlainLayout);
  uint8_t Copy[MaxPieceSize];
  size_t Read = copySafely(reinterpret_cast<uintptr_t>(Object), Size, Copy);
  if (Layout)
    copyShown(Copy, Copy, Layout->Shown, Read);
  return appendPiece(Builtin::Value, Copy, Read, Read < Size);
}

void LSTRACE_HOOK(capture_again)(const void *Object, uint64_t Size,
                                 const TypeLayout *Layout, Token Earlier) {
  if (!appendRepeat(Earlier))
    LSTRACE_HOOK(capture_unsure)(Object, Size, Layout);
}

uint64_t LSTRACE_HOOK(text_size)(const char *Text) {
  if (!Text)
    return 0;
  size_t Length = 0;
  while (Length < MaxValueSize && Text[Length])
    ++Length;
  return Length + 1;
}

PackCursor LSTRACE_HOOK(pack_bytes)(PackState *Out, PackCursor At,
                                    const uint8_t *Data, uintptr_t Address,
                                    uint64_t Size, const uint8_t *Shown) {
  return static_cast<Capturer *>(Out)->packBytes(At, Data, Address, Size,
                                                 Shown);
}

PackCursor LSTRACE_HOOK(pack_hidden)(PackState *Out, PackCursor At,
                                     uint64_t Size) {
  return static_cast<Capturer *>(Out)->hide(At, Size);
}

PackCursor LSTRACE_HOOK(pack_close)(PackState *Out, PackCursor At,
                                    uint64_t Count, uint64_t OwnSize) {
  auto &Packing = *static_cast<Capturer *>(Out);
  return Packing.hide(Packing.close(At, Count), OwnSize);
}

uint64_t LSTRACE_HOOK(pack_load)(PackState *Out, uintptr_t Address,
                                 uint64_t Size) {
  return static_cast<Capturer *>(Out)->packLoad(Address, Size);
}

uint32_t LSTRACE_HOOK(is_base_in_place)(uintptr_t Vtable, uint64_t Entry,
                                        int64_t Distance) {
  int64_t Found;
  return loadSafely(Vtable - Entry, Found) && Found == Distance;
}

void LSTRACE_HOOK(pack_anew)() { lstraceAbandonTry(); }
}

} // namespace lstrace::runtime
