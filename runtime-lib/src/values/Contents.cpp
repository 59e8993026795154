#include "values/Contents.h"

#include "Append.h"
#include "Process.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// Whether the container was copied whole, and has been constructed.
bool hasValue(Bytes Object, const ValuePart &Container) {
  if (Container.Offset + Container.Size > Object.Size)
    return false;
  if (Container.Guard != ValuePart::Unguarded &&
      (Container.Guard >= Object.Size || Object.Data[Container.Guard] != 1))
    return false;
  for (uint32_t Index = 0; Index < Container.Size; ++Index)
    if (Object.Data[Container.Offset + Index] != UnsetByte)
      return true;
  return false;
}

/// Calls `Visit(Offset, Bytes, IsShort)` for each stretch of at most `Step`
/// bytes, until it returns false or the memory cannot be read.
template <typename Visitor>
void forEachPiece(Bytes Trusted, uintptr_t Address, size_t Size, size_t Step,
                  Visitor Visit) {
  uint8_t Buffer[MaxPieceSize];
  for (size_t Done = 0; Done < Size; Done += Step) {
    size_t Wanted = min(Size - Done, Step);
    Bytes Piece =
        Trusted.holds(Address + Done, Wanted)
            ? Bytes{reinterpret_cast<const uint8_t *>(Address + Done), Wanted}
            : readSafely(Address + Done, Wanted, Buffer);
    if (!Visit(Done, Piece, Piece.Size < Wanted) || Piece.Size < Wanted)
      return;
  }
}

/// `Sink` takes each container's extent, then its bytes, then its elements'.
template <typename Sink>
void walk(const ObjectView &Object, const ValuePart &Container, Sink &To) {
  if (!hasValue(Object.Copy, Container))
    return;
  const uint8_t *Header = Object.Copy.Data + Container.Offset;
  Extent Elements = extentOf(Container.Extent, Header);
  if (!To.begin(Container, Elements, Header) || Elements.InObject)
    return;
  size_t ElementSize = Container.Extent.ElementSize;
  size_t Size =
      ElementSize *
      min<uint64_t>(Elements.Count, TheProcess.Settings.Contents / ElementSize);
  forEachPiece(Object.Original, Elements.Address, Size, MaxPieceSize,
               [&](size_t Offset, Bytes Piece, bool IsShort) {
                 To.add(Elements.Address, Offset, Piece, IsShort);
                 return true;
               });
  if (!Container.Nested || ElementSize > MaxPieceSize)
    return;
  auto WalkElements = [&](size_t Offset, Bytes Piece, bool) {
    // A short string's text is in its element, so it is read again from there.
    Bytes Original;
    if (Piece.Data ==
        reinterpret_cast<const uint8_t *>(Elements.Address + Offset))
      Original = Piece;
    for (size_t At = 0; At + ElementSize <= Piece.Size; At += ElementSize)
      for (const ValuePart *Inner = &Container + 1;
           Inner < nextContainer(&Container); Inner = nextContainer(Inner))
        walk({{Piece.Data + At, ElementSize}, Original}, *Inner, To);
    return true;
  };
  forEachPiece(Object.Original, Elements.Address, Size,
               MaxPieceSize / ElementSize * ElementSize, WalkElements);
}

struct CaptureSink {
  static bool begin(const ValuePart &Container, Extent Elements,
                    const uint8_t *) {
    if (Container.Extent.Kind != ExtentKind::Terminated)
      return true;
    if (Elements.Address)
      captureText(Builtin::Contents, Elements.Address,
                  TheProcess.Settings.Contents, true);
    return false;
  }
  static void add(uintptr_t Address, size_t Offset, Bytes Piece, bool IsShort) {
    appendPiece(Offset ? Builtin::More : Builtin::Contents, Address, Piece.Data,
                Piece.Size, IsShort);
  }
};

struct HashSink {
  uint64_t Hash = 0;
  /// Elements that are containers hold addresses and capacities, which are no
  /// part of the value.
  const ValuePart *Current = nullptr;

  void mix(uint64_t Word) {
    auto Product =
        static_cast<unsigned __int128>(Hash ^ Word ^ 0x2d358dccaa6c78a5) *
        0x9e3779b97f4a7c15;
    Hash = uint64_t(Product) ^ uint64_t(Product >> 64);
  }
  void mix(Bytes Piece) {
    size_t Done = 0;
    for (uint64_t Word; Done + sizeof Word <= Piece.Size; Done += sizeof Word) {
      __builtin_memcpy(&Word, Piece.Data + Done, sizeof Word);
      mix(Word);
    }
    uint64_t Tail = 0;
    for (; Done < Piece.Size; ++Done)
      Tail = Tail << 8 | Piece.Data[Done];
    mix(Tail);
  }

  bool begin(const ValuePart &Container, Extent Elements,
             const uint8_t *Header) {
    Current = &Container;
    mix(Elements.Count);
    if (Container.IsView)
      mix(Elements.Address);
    else if (Elements.InObject)
      mix(Bytes{Header + Elements.Address,
                min<size_t>(Elements.Count * Container.Extent.ElementSize,
                            Container.Size - Elements.Address)});
    return !Container.IsView;
  }
  void add(uintptr_t, size_t, Bytes Piece, bool) {
    if (!Current->Nested || Current[1].Size != Current->Extent.ElementSize)
      mix(Piece);
  }
};

} // namespace

void captureText(Builtin Kind, uintptr_t Address, size_t Limit, bool WithNul) {
  // One byte more shows whether text of just that length is whole.
  size_t Size = Limit + (Limit && WithNul);
  forEachPiece({}, Address, Size, MaxPieceSize,
               [&](size_t Offset, Bytes Piece, bool IsShort) {
                 size_t Length = 0;
                 while (Length < Piece.Size && Piece.Data[Length])
                   ++Length;
                 bool Ends = Length < Piece.Size;
                 appendPiece(Offset ? Builtin::More : Kind, Address, Piece.Data,
                             Ends ? Length + WithNul
                                  : min(Length, Limit - Offset),
                             IsShort && !Ends);
                 return !Ends;
               });
}

void captureContents(const ObjectView &Object, const ValuePart *Containers) {
  CaptureSink Sink;
  for (; Containers->Size; Containers = nextContainer(Containers))
    walk(Object, *Containers, Sink);
}

uint64_t hashContents(const ObjectView &Object, const ValuePart &Container) {
  HashSink Sink;
  walk(Object, Container, Sink);
  return Sink.Hash;
}

} // namespace lstrace::runtime
