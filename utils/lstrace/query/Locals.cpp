#include "query/Locals.h"

#include "format/Records.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

/// These keep a call's memory bounded, whatever it writes.
static constexpr size_t MaxElements = 1024;
static constexpr size_t MaxPlacesBehindPointers = 16;

static bool overlap(const Member &A, const Member &B) {
  auto End = [](const Member &Part) {
    return Part.BitOffset +
           (Part.BitSize ? Part.BitSize : Part.Layout->Size * 8);
  };
  return A.BitOffset < End(B) && B.BitOffset < End(A);
}

static void assignLetter(Value &Text, uint64_t Index, const Value &Letter) {
  if (Text.Is != Form::String) {
    Text = Form::String;
    Text.IsCut = true;
  }
  size_t Length = Text.Text.size();
  if (Index > Length)
    return;
  bool IsNul = Letter.Text == StringRef("\0", 1);
  if (IsNul || Letter.Is != Form::Char) {
    Text.Text.resize(Index);
    Text.IsCut = !IsNul;
  } else if (Index < Length) {
    Text.Text.replace(Index, 1, Letter.Text);
  } else {
    // What followed the NUL is not known.
    Text.IsCut = true;
    if (Length < MaxElements)
      Text.Text += Letter.Text;
  }
}

static Value *elementToAssign(Value &Array, const Type &Layout, int64_t Index) {
  if (Array.Is != Form::Array) {
    Array = Form::Array;
    Array.IsCut = true;
  }
  auto Found =
      std::ranges::lower_bound(Array.Parts, Index, {}, &Value::Part::Index);
  if (Found != Array.Parts.end() && Found->Index == Index)
    return &Found->Held;
  if (Array.Parts.size() >= MaxElements)
    return nullptr;
  Found = Array.Parts.insert(Found, {"", Index, Value()});
  Array.IsCut = Array.Parts.size() != Layout.Count;
  return &Found->Held;
}

static Value *memberToAssign(Value &Record, const Type &Layout,
                             const Member &Place) {
  if (Record.Is != Form::Record)
    Record = Form::Record;
  auto IsAnonymous = [](const Member &Each) { return Each.Name.empty(); };
  if (Layout.Kind == TypeKind::Union || any_of(Layout.Members, IsAnonymous))
    erase_if(Record.Parts, [&](const Value::Part &Other) {
      std::optional<Member> Its = findPart(Layout, {Other.Name});
      return Other.Name != Place.Name && Its && overlap(*Its, Place);
    });
  auto Found = std::ranges::find(Record.Parts, Place.Name, &Value::Part::Name);
  if (Found == Record.Parts.end())
    Found = Record.Parts.insert(Found, {Place.Name, 0, Value()});
  return &Found->Held;
}

/// The steps are known to lie within the type.
static void assignPart(Value &Whole, const Type &Wrapped, PathRef Steps,
                       const Value &New) {
  if (Steps.empty()) {
    Whole = New;
    return;
  }
  const Type &Layout = unwrap(Wrapped);
  if (Layout.isCharArray() && Layout.Element->Size == 1)
    return assignLetter(Whole, Steps.front().Index, New);
  Member Place = *findPart(Layout, Steps.front());
  if (Value *Part = Layout.isRecord()
                        ? memberToAssign(Whole, Layout, Place)
                        : elementToAssign(Whole, Layout, Steps.front().Index))
    assignPart(*Part, *Place.Layout, Steps.drop_front(), New);
}

void Locals::dropOutdated(const Variable &Subject, ArrayRef<size_t> Steps,
                          bool IsPlace) {
  erase_if(Entries, [&](const Entry &Each) {
    bool IsBehind = !Each.Subject || (IsPlace && Each.Subject == &Subject);
    auto [Mine, Theirs] = std::ranges::mismatch(Steps, Each.StepHashes);
    return IsBehind && (Mine == Steps.end() || Theirs == Each.StepHashes.end());
  });
}

void Locals::assign(const Event &From, const Store &Stored) {
  Path Steps = parsePath(Stored.Path);
  bool IsPlace = !typeAt(*Stored.Subject, Steps);
  auto Hashes =
      to_vector<4>(map_range(Steps, [](const PathStep &Step) -> size_t {
        return hash_combine(Step.Name, Step.Index);
      }));
  dropOutdated(*Stored.Subject, Hashes, IsPlace);
  if (IsPlace) {
    if (size_t(std::ranges::count(Entries, nullptr, &Entry::Subject)) ==
        MaxPlacesBehindPointers)
      Entries.erase(std::ranges::find(Entries, nullptr, &Entry::Subject));
    Entries.push_back(
        {nullptr, Stored.Path, Hashes, Stored.New, false, false, ++Stores});
    return;
  }

  auto Found = std::ranges::find(Entries, Stored.Subject, &Entry::Subject);
  // In the order of their declarations, wherever the ring has cut the call.
  auto IsLater = [&](const Entry &Each) {
    return Each.Subject && Each.Subject->Line > Stored.Subject->Line;
  };
  if (Found == Entries.end())
    Found =
        Entries.insert(find_if(Entries, IsLater), {Stored.Subject,
                                                   Stored.Subject->Name.str(),
                                                   {Hashes.front()},
                                                   Value()});
  if (Found->IsStale)
    Found->Held = Value();
  assignPart(Found->Held, *Stored.Subject->Layout, PathRef(Steps).drop_front(),
             Stored.shown());
  Found->IsStale = From.IsRestated;
  Found->IsArgument = From.isArgument();
  Found->StoredAt = ++Stores;
}

void Locals::markStale() {
  for (Entry &Each : Entries)
    Each.IsStale = true;
}

std::optional<Value> Locals::before(const Store &Stored) const {
  std::optional<Value> Old = Stored.Old;
  auto Found = std::ranges::find(Entries, Stored.Subject, &Entry::Subject);
  // Others can write behind a pointer, or far into a large object, with no
  // event in this call. A VLA has no size.
  uint64_t Size = Stored.Subject->Layout->Size;
  bool IsWatched =
      !Stored.Subject->IsIndirect && Size != 0 && Size <= format::MaxValueSize;
  if (!Old && IsWatched && Found != Entries.end() && !Found->IsStale)
    Old = partOf(Found->Held, PathRef(parsePath(Stored.Path)).drop_front());
  return Old && Old->isKnown() ? Old : std::nullopt;
}

std::optional<Value> Locals::find(PathRef Steps) const {
  std::optional<Value> Latest;
  uint64_t LatestAt = 0;
  for (const Entry &Each : Entries) {
    Path Own = parsePath(Each.Name);
    if (Each.StoredAt < LatestAt || !startsWith(Steps, Own))
      continue;
    Latest = partOf(Each.Held, Steps.drop_front(Own.size()));
    LatestAt = Each.StoredAt;
  }
  return Latest && Latest->isKnown() ? Latest : std::nullopt;
}

void Frame::observe(const Event &Next, const Store *Stored) {
  if (Next.startsCall()) {
    Variables.clear();
    Arguments.clear();
    IsRestated = Next.IsRestated;
  } else if (Next.Kind == EventKind::Enter) {
    Variables.markStale();
  }
  Process = Next.On->Process;
  Thread = Next.On->Id;
  Number = Next.In->Number;
  Instance =
      Next.In->HasInstance ? std::optional(Next.In->Instance) : std::nullopt;
  Where = Next.Where;
  if (!Stored)
    return;
  if (Next.isArgument()) {
    if (is_contained(make_first_range(Arguments), Stored->Subject->Name) &&
        Next.IsRestated)
      return;
    Arguments.emplace_back(Stored->Subject->Name, Stored->shown());
  }
  Variables.assign(Next, *Stored);
}

void Frames::observe(const Event &Next) {
  if (!Next.isStore())
    return observe(Next, nullptr);
  Store Stored = decodeStore(Next);
  observe(Next, &Stored);
}

void Frames::observe(const Event &Next, const Store *Stored) {
  if (Next.Kind == EventKind::Gap)
    for (const Call *Open = Next.In; Open; Open = Open->Parent.get())
      All[*Open].Variables.markStale();
  else if (Next.In)
    All[*Next.In].observe(Next, Stored);
}

} // namespace lstrace
