// Runs a type's compiled routines (see format/TypeLayout.h), and does for them
// what is the same for every type: it guards against faults, follows a
// container to its elements, and bounds how much is copied.
//
// A routine first runs under lstraceTry, where it reads with plain loads. If
// that faults, or if the thread may not read directly, the routine runs
// carefully: on a copy of its object, with every other read made by copySafely.
// Both ways give the same tokens, so that their hashes agree.
//
// Every loop has a bound that the program's memory cannot raise.
#ifndef LSTRACE_RUNTIME_VALUES_CAPTURER_H
#define LSTRACE_RUNTIME_VALUES_CAPTURER_H

#include "SafeRead.h"
#include "values/Changes.h"
#include "values/Packer.h"

#include <sys/single_threaded.h>

namespace lstrace::runtime {

class ContentsLabeler;

/// A container's own bytes, and where its elements are.
struct Container {
  const uint8_t *Data;
  uintptr_t Address;
  const format::ContainerLayout &Layout;
  format::Located Found;
  /// It must be read again, to see that no other thread has changed it.
  bool MayRace;

  const format::ContainerShape &shape() const { return Layout.Shape; }
};

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): it is large.
class Capturer : public Packer {
public:
  /// No other thread may write an object that is this thread's own.
  explicit Capturer(bool IsOwn = false) {
    Limit = TheProcess.Settings.Contents;
    MayRace = !IsOwn && !__libc_single_threaded;
  }

  /// Starts a capture. With no `Data`, the object's own address may be wild.
  [[gnu::always_inline]] Cursor packObject(const ObjectBytes &Object,
                                           const format::TypeLayout &Layout) {
    Cursor At = start(Purpose::Record);
    if (Layout.Capture && !Object.Start && Object.Size == Layout.Size)
      if (Cursor End =
              tryDirectly(*Layout.Capture, At, Object.Data, Object.Address))
        return End;
    return packByParts(At, Object, Layout);
  }

  /// Adds a part that has a hash, and that lies within the object.
  [[gnu::always_inline]] Cursor packPart(Cursor At, const ObjectBytes &Object,
                                         const format::PartLayout &Part) {
    size_t Offset = Part.Place.Offset;
    Cursor End = tryDirectly(*Part.Capture, At, Object.Data + Offset,
                             Object.Address + Offset);
    return End ? End : packPartCarefully(At, Object, Part);
  }

  /// Records nothing, and shows the labeler what a capture would copy.
  void visitContents(const ObjectBytes &Object,
                     const format::TypeLayout &Layout,
                     ContentsLabeler &Visitor);

  /// Some container had more elements than were taken.
  bool wasCut() const { return WasCut; }

  // These three are the hooks of the same names.
  Cursor packBytes(Cursor At, const uint8_t *Data, uintptr_t Address,
                   size_t Size, const uint8_t *Shown);
  Cursor packContainer(Cursor At, const uint8_t *Data, uintptr_t Address,
                       const format::ContainerLayout &Layout);
  uint64_t packLoad(uintptr_t Address, size_t Size);

private:
  static const uint8_t *bytesAt(uintptr_t Address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<const uint8_t *>(Address);
  }

  /// Null if the routine has to run carefully.
  [[gnu::always_inline]] Cursor tryDirectly(format::CaptureRoutine &Routine,
                                            Cursor At, const uint8_t *Data,
                                            uintptr_t Address) {
    if (!mayReadDirectly() || !mayBeMapped(Address)) [[unlikely]]
      return nullptr;
    ReadsDirectly = true;
    InlineEnd = lastInlineCursor();
    void *End = lstraceTry(static_cast<PackState *>(this), At,
                           Data ? Data : bytesAt(Address), bytesAt(Address),
                           reinterpret_cast<void *>(&Routine));
    ReadsDirectly = false;
    return static_cast<Cursor>(End);
  }

  /// Gives the bytes at `Address`, in place or else copied to `Scratch`. Null
  /// if they cannot be read.
  [[gnu::always_inline]] const uint8_t *read(uintptr_t Address, size_t Size,
                                             uint8_t *Scratch) const {
    if (ReadsDirectly) [[likely]]
      return mayBeMapped(Address) ? bytesAt(Address) : nullptr;
    return copySafely(Address, Size, Scratch) == Size ? Scratch : nullptr;
  }
  /// How large a `Scratch` must be.
  size_t scratchFor(size_t Size) const { return ReadsDirectly ? 0 : Size; }

  // In Objects.cpp.
  Cursor packByParts(Cursor At, const ObjectBytes &Given,
                     const format::TypeLayout &Layout);
  Cursor packPartCarefully(Cursor At, const ObjectBytes &Object,
                           const format::PartLayout &Part);

  // In Texts.cpp. `Data` is at the part's pointer.
  Cursor packText(Cursor At, const format::PartPlace &Part,
                  const uint8_t *Data);
  Cursor packTarget(Cursor At, const format::PartPlace &Part,
                    const uint8_t *Data);
  Cursor packExpiry(Cursor At, const format::PartPlace &Part,
                    const uint8_t *Data);
  Cursor packCString(Cursor At, const format::PartPlace &Part,
                     uintptr_t Address, size_t Bound);

  // In Containers.cpp and Nodes.cpp. Each `pack` writes a Flat, or an Open and
  // its Close. It clears `IsSound` if the container is not, whatever it has
  // written of the elements.
  Cursor packElements(Cursor At, const Container &From);
  Cursor packRow(Cursor At, const Container &From);
  Cursor packBits(Cursor At, const Container &From);
  Cursor packSlots(Cursor At, const Container &From);
  Cursor packChain(Cursor At, const Container &From);
  Cursor packTree(Cursor At, const Container &From);
  Cursor addChain(Cursor At, const Container &From, uint64_t &Count);
  Cursor addTree(Cursor At, const Container &From);
  Cursor addNode(Cursor At, const Container &From, uint64_t Index,
                 uintptr_t Node, const uint8_t *Data);

  /// Elements that lie one after the other, and the index of the first.
  struct Run {
    uint64_t Index;
    uintptr_t Address;
    uint64_t Count;
  };
  /// Sets `Read` to how many of their bytes could be read.
  [[gnu::always_inline]] Cursor addElements(Cursor At, const Container &From,
                                            const Run &Elements, size_t &Read) {
    format::CaptureRoutine *Routine = From.Layout.CaptureElements;
    // A hash of freed memory only leads to a capture, which is then checked.
    if (!Routine || !ReadsDirectly || (From.MayRace && !IsComparing) ||
        !mayBeMapped(Elements.Address))
      return addCopies(At, From, Elements, Read);
    Read = Elements.Count * From.shape().ElementSize;
    return Routine(this, At, bytesAt(Elements.Address), Elements.Address,
                   Elements.Count);
  }
  Cursor addCopies(Cursor At, const Container &From, const Run &Elements,
                   size_t &Read);
  /// The last element of a container that is cut.
  Cursor addLast(Cursor At, const Container &From, const Run &Last);
  size_t copyElements(const Container &From, uintptr_t Address, size_t Size,
                      uint8_t *To);
  bool isUnchanged(const Container &From);

  /// How many of the elements there is room for. It charges for them.
  uint64_t admit(uint64_t Count, size_t ElementSize) {
    size_t Room = min(Limit, Budget);
    if (Count > Room || Count * ElementSize > Room) {
      // The length of some lists is not known, and they may well fit.
      WasCut |= Count != format::UnknownCount;
      Count = uint32_t(Room) / uint32_t(ElementSize);
    }
    Budget -= Count * ElementSize;
    return Count;
  }
  Cursor soundIf(bool Holds, Cursor At) {
    IsSound &= Holds;
    return At;
  }

  ContentsLabeler *Labeler = nullptr;
  /// Of the innermost open container.
  bool IsSound = true;
  bool WasCut = false;
};

/// The test of PartKind::VirtualBase.
bool isBaseInPlace(const ObjectBytes &Object, const format::PartPlace &Base);

/// Calls `Visit(Part, IsWhole)` for each part that starts in the object, but
/// for the virtual bases that are in place. A part is whole unless the object's
/// end cuts it, or it lies in a virtual base that is elsewhere.
template <typename Visitor>
[[gnu::always_inline]] inline void forEachPart(const ObjectBytes &Object,
                                               const format::TypeLayout &Layout,
                                               Visitor Visit) {
  size_t Done = Object.Start;
  for (const auto *Part = Layout.Parts, *End = Part + Layout.PartCount;
       Part != End && Part->Place.Offset < Object.Size; ++Part) {
    const format::PartPlace &Place = Part->Place;
    if (Place.Kind == format::PartKind::VirtualBase &&
        isBaseInPlace(Object, Place))
      continue;
    size_t PartEnd = Place.Offset + Place.Size;
    Visit(*Part, Place.Offset >= Done && PartEnd <= Object.Size);
    Done = max(Done, PartEnd);
  }
}

} // namespace lstrace::runtime

#endif
