// A packed capture is a stream of tokens, in which each container's elements
// stand in place of its pointers; format/Packing.h defines them. Unpacking
// sorts the bytes into levels. Level 0 is the object as it lay in memory, level
// 1 has the elements of its containers, and so on. Each level notes where its
// containers are, and which range of the next level holds their elements.
// ValueDecoder can then read each level by plain offsets.
#include "values/Unpacked.h"

#include "values/Types.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lstrace {

using format::Tag;

/// Well past what the runtime writes. Two bytes of a damaged file may ask for
/// thousands.
static constexpr size_t MaxDepth = 8, MaxLevelSize = 32 << 20;

void Unpacked::clear() {
  Levels.resize(std::max<size_t>(Levels.size(), 1));
  for (Level &Each : Levels) {
    Each.Bytes.clear();
    Each.Hidden.clear();
    Each.Containers.clear();
  }
  Text.clear();
  Changes.clear();
  Symbol.clear();
  Depth = 0;
  TextUnit = 1;
  IsPerhaps = EndsUnreadable = TextEndsUnreadable = false;
}

static size_t bytesAfter(Tag Kind, size_t Number) {
  switch (Kind) {
  case Tag::Bytes:
  case Tag::Flat:
  case Tag::Text:
  case Tag::Name:
    return Number;
  case Tag::Close:
    return Number == format::LargestToken ? sizeof(uint64_t) : 0;
  case Tag::Difference:
    return sizeof(uint16_t) + Number;
  default:
    return 0;
  }
}

bool Unpacked::add(ArrayRef<uint8_t> Tokens) {
  while (Tokens.size() >= sizeof(uint16_t)) {
    auto Token = loadUnaligned<uint16_t>(Tokens.data());
    Tokens = Tokens.drop_front(sizeof Token);
    auto Kind = static_cast<Tag>(Token >> format::TagShift);
    size_t Number = Token & format::LargestToken;
    size_t Size = bytesAfter(Kind, Number);
    if (Size > Tokens.size() ||
        !addToken(Kind, Number, Tokens.take_front(Size)))
      return false;
    Tokens = Tokens.drop_front(Size);
  }
  return true;
}

bool Unpacked::open() {
  if (Depth == MaxDepth)
    return false;
  Levels.resize(std::max(Levels.size(), Depth + 2));
  size_t Start = Levels[Depth + 1].Bytes.size();
  // It has no value until it is closed.
  Levels[Depth].Containers.push_back({Levels[Depth].Bytes.size(),
                                      {Start, Start},
                                      Start,
                                      std::nullopt,
                                      format::Flaw::Unsound});
  ++Depth;
  return true;
}

bool Unpacked::close(std::optional<uint64_t> Count) {
  if (Depth == 0)
    return false;
  Container &Closed = Levels[Depth - 1].Containers.back();
  Closed.End = Levels[Depth--].Bytes.size();
  if (!Closed.HasLast)
    Closed.First.End = Closed.End;
  Closed.Count = Count;
  Closed.Flaw.reset();
  return true;
}

bool Unpacked::addToken(Tag Kind, size_t Number, ArrayRef<uint8_t> Bytes) {
  Level &Current = Levels[Depth];
  size_t Offset = Current.Bytes.size();
  switch (Kind) {
  case Tag::Padding:
    return true;
  case Tag::Bytes:
    append_range(Current.Bytes, Bytes);
    return true;
  case Tag::Hidden:
    Current.Hidden.push_back({Offset, Offset + Number});
    Current.Bytes.resize(Offset + Number);
    return Offset < MaxLevelSize;
  case Tag::Flat:
    return open() && addToken(Tag::Bytes, Number, Bytes) && close(std::nullopt);
  case Tag::Open:
    return open();
  case Tag::Last:
    if (Depth == 0)
      return false;
    Levels[Depth - 1].Containers.back().First.End = Offset;
    return Levels[Depth - 1].Containers.back().HasLast = true;
  case Tag::Close:
    return close(Bytes.empty() ? Number
                               : loadUnaligned<uint64_t>(Bytes.data()));
  case Tag::Flawed:
    if (!Current.Containers.empty())
      Current.Containers.back().Flaw = static_cast<format::Flaw>(Number);
    return true;
  case Tag::Text:
    append_range(Text, Bytes);
    return true;
  case Tag::Name:
    append_range(Symbol, Bytes);
    SymbolOffset = Offset;
    return true;
  case Tag::Difference: {
    size_t Start = loadUnaligned<uint16_t>(Bytes.data());
    Changes.resize(std::max(Changes.size(), Start + Number));
    copy(Bytes.drop_front(sizeof(uint16_t)), Changes.data() + Start);
    return true;
  }
  case Tag::Unreadable:
    return (Number ? TextEndsUnreadable : EndsUnreadable) = true;
  case Tag::TextUnit:
    TextUnit = std::max<size_t>(Number, 1);
    return true;
  case Tag::Perhaps:
    return IsPerhaps = true;
  }
  return false;
}

const Unpacked::Level *Unpacked::levelOf(Memory From) const {
  auto Address = reinterpret_cast<uintptr_t>(From.Bytes.data());
  for (const Level &Each : Levels)
    if (Address - reinterpret_cast<uintptr_t>(Each.Bytes.data()) <
        Each.Bytes.size())
      return &Each;
  return nullptr;
}

Memory Unpacked::copied(Memory From) const {
  const Level *In = levelOf(From);
  if (!In)
    return From;
  size_t Offset = From.Bytes.data() - In->Bytes.data();
  auto Next = partition_point(
      In->Hidden, [&](const Range &Each) { return Each.End <= Offset; });
  if (Next == In->Hidden.end() || Next->Start >= Offset + From.Bytes.size())
    return From;
  return {From.Bytes.take_front(std::max(Next->Start, Offset) - Offset)};
}

std::optional<Elements> Unpacked::elementsAt(Memory From) const {
  const Level *In = levelOf(From);
  if (!In)
    return std::nullopt;
  size_t Offset = From.Bytes.data() - In->Bytes.data();
  auto Found = partition_point(In->Containers, [&](const Container &Each) {
    return Each.Offset < Offset;
  });
  if (Found == In->Containers.end() || Found->Offset != Offset)
    return std::nullopt;
  if (Found->Flaw)
    return Elements{{}, {}, std::nullopt, Found->Flaw};
  ArrayRef All = In[1].Bytes;
  auto [Start, Middle] = Found->First;
  return Elements{{All.slice(Start, Middle - Start)},
                  {All.slice(Middle, Found->End - Middle)},
                  Found->Count};
}

StringRef Unpacked::symbolAt(Memory From) const {
  return From.Bytes.data() == object().from(SymbolOffset).Bytes.data()
             ? StringRef(Symbol)
             : "";
}

std::optional<Difference> Unpacked::difference() const {
  return Changes.empty() ? std::nullopt : std::optional(Difference{0, Changes});
}

} // namespace lstrace
