#include "reader/Symbols.h"

#include "format/Records.h"
#include "format/TableCodec.h"
#include "reader/Format1.h"
#include "reader/Syntax.h"
#include "values/ValueDecoder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace lstrace {
namespace {

/// The least number of fields that an event at this site has.
size_t fieldsNeeded(const Site &Where, bool IsCaptured) {
  bool HasInstance = Where.Kind == EventKind::Enter && Where.Owner->IsCoroutine;
  size_t Needed = traitsOf(Where.Kind).LeastFields;
  if (Where.Kind == EventKind::Change)
    return IsCaptured ? Needed : Needed + 2;
  return std::max(Needed, HasInstance + IsCaptured + Where.trailingFields());
}

bool fitsRecord(const format::Field &Field, uint32_t RecordSize) {
  using enum format::FieldEncoding;
  if (Field.Encoding == Constant)
    return true;
  uint64_t Width = Field.Encoding == Word64 ? 8 : 4;
  return Field.Encoding <= Word64 && Field.offset() + Width <= RecordSize;
}

bool nodesFit(const Run &Layout) {
  using enum format::LabelPlace;
  for (auto [Index, Node] : enumerate(Layout.Nodes))
    for (const format::RunNodeSource &Each : Node.Sources)
      if (Each.Place > Sibling ||
          (Each.Place == Sibling && Each.Operand >= Index) ||
          (Each.Place == Record &&
           Each.Operand + sizeof(format::Label) > Layout.Size))
        return false;
  return Layout.Nodes.size() * sizeof(uint32_t) <= Layout.Size;
}

void countStoresAfter(MutableArrayRef<RunEvent> Events) {
  for (size_t Index = Events.size(); Index-- > 1;) {
    RunEvent &First = Events[Index - 1];
    const RunEvent &Next = Events[Index];
    if ((First.opens() || First.Where->Kind == EventKind::Store) &&
        !First.MayBeNoEvent && Next.Where->Kind == EventKind::Store &&
        !Next.IsCaptured && Next.Where->Owner == First.Where->Owner &&
        Next.IsLinked == First.IsLinked && Next.StoresAfter < UINT16_MAX)
      First.StoresAfter = Next.StoresAfter + 1;
  }
}

/// Fills a Table from its raw form, and checks each index, offset and size.
class TableLinker {
public:
  TableLinker(Table &Out, uint32_t &NextSite) : Out(Out), NextSite(NextSite) {}

  bool link(format::Symbols &Symbols, std::vector<format::Run> &Runs,
            ArrayRef<format::StringId> PathTexts) {
    Out.Strings = std::move(Symbols.Strings);
    Out.Directory = string(Symbols.Directory);
    require(linkTypes(Symbols.Types, Out.Strings, Out.Types));
    addAll(Symbols.Functions, Out.Functions);
    addAll(Symbols.Variables, Out.Variables);
    addAll(Symbols.Sites, Out.Sites);
    addAll(Symbols.Regions, Out.Regions);
    for (auto [Where, Raw] : zip(Out.Sites, Symbols.Sites))
      if (Raw.Region)
        Where.Within = at(Out.Regions, Raw.Region - 1);
    for (auto [Where, Text] : zip(Out.Sites, PathTexts))
      if (Where.Kind == EventKind::Store && Text)
        parseSteps(Where, string(Text));
    for (const format::SourceFile &Each : Symbols.Files)
      Out.Checksums[string(Each.Name)] = string(Each.Checksum);
    addAll(Runs, Out.Runs);
    return IsSound;
  }

private:
  template <typename Raw, typename Linked>
  void addAll(std::vector<Raw> &From, std::vector<Linked> &To) {
    To.reserve(From.size());
    for (Raw &Each : From)
      if (IsSound)
        add(Each);
  }

  bool require(bool Condition) { return IsSound &= Condition; }

  template <typename T> const T *at(const std::vector<T> &All, uint32_t Index) {
    return require(Index < All.size()) ? &All[Index] : nullptr;
  }

  StringRef string(format::StringId Id) {
    const std::string *Found = at(Out.Strings, Id);
    return Found ? StringRef(*Found) : "";
  }

  void add(const format::Function &Raw) {
    Function &New = Out.Functions.emplace_back(Function{
        string(Raw.Name), string(Raw.LinkageName), string(Raw.Container),
        Raw.IsCoroutine, &Out, Site(), string(Raw.Test), Raw.Lines});
    New.Start.Owner = &New;
    New.Start.File = string(Raw.File);
    New.Start.Line = Raw.Line;
    New.Start.Number = NextSite++;
  }

  void add(const format::Variable &Raw) {
    Out.Variables.push_back({string(Raw.Name), at(Out.Types, Raw.Type),
                             Raw.IsParameter, Raw.IsIndirect, Raw.Line,
                             Raw.Column, Raw.LastLine, Raw.IsGlobal});
  }

  void add(const format::Region &Raw) {
    Region &New = Out.Regions.emplace_back(Region{
        at(Out.Functions, Raw.Function), {}, Raw.RunsOnEntry, Raw.Lines});
    for (const format::Guard &Each : Raw.Guards)
      New.Guards.push_back({at(Out.Sites, Each.Test), Each.Way});
  }

  void add(const format::Site &Raw) {
    require(!has(Raw.Kind, format::IsInferred));
    Site &New = Out.Sites.emplace_back();
    New.Kind = Raw.Kind;
    New.Flags = Raw.Flags;
    New.Owner = at(Out.Functions, Raw.Function);
    New.File = string(Raw.File);
    New.Line = Raw.Line;
    New.Layout = at(Out.Types, Raw.Type);
    New.Detail = string(Raw.Detail);
    New.FirstBit = Raw.FirstBit;
    New.Bits = Raw.Bits;
    New.Number = NextSite++;
    New.Cases = Raw.Cases;
    if (has(Raw.Kind, format::HasVariable))
      New.Subject = at(Out.Variables, Raw.Variable);
    if (Raw.Kind == EventKind::Enter && New.hasAddress() && IsSound)
      Out.Functions[Raw.Function].Class = New.Layout;
    if (Raw.Kind == EventKind::Locate && IsSound) {
      Out.Functions[Raw.Function].HasWatches = true;
      Out.Variables[Raw.Variable].IsWatched = true;
    }
    if (Raw.Kind != EventKind::Store || !IsSound)
      return;
    New.Steps = {PathStep::member(New.Subject->Name)};
    for (const format::PathStep &Each : Raw.Steps)
      // A base's members go by their own names.
      if (Each.Kind != StepKind::Base || &Each == &Raw.Steps.back())
        New.Steps.push_back(linkStep(New, Each));
  }

  PathStep linkStep(Site &Of, const format::PathStep &Raw) {
    if (Raw.Kind != StepKind::Subscript)
      return {Raw.Kind, string(Raw.Name)};
    const Type *KeyType = Raw.KeyType ? at(Out.Types, Raw.KeyType) : nullptr;
    if (Raw.Source == format::StepSource::Constant)
      return subscriptOf(KeyType, Raw.Operand);
    if (Raw.Source == format::StepSource::Field)
      Of.Holes.push_back({Of.Steps.size(), KeyType, std::nullopt});
    else if (Raw.Source == format::StepSource::Earlier)
      Of.Holes.push_back({Of.Steps.size(), KeyType, Raw.Operand});
    return PathStep::keyed({});
  }

  /// In format 1, a path is text with "[]" for each index in a field.
  static void parseSteps(Site &Where, StringRef Text) {
    Where.Steps = parsePath(Text);
    for (auto [Index, Each] : enumerate(Where.Steps))
      if (Each.Key)
        Where.Holes.push_back({Index, nullptr, std::nullopt});
  }

  void add(format::Run &Raw) {
    Run &New = Out.Runs.emplace_back();
    New.Size = Raw.Size;
    require(Raw.Size >= sizeof(uint32_t) &&
            Raw.Size <= format::recordSize(UINT32_MAX));
    New.Events.reserve(Raw.Events.size());
    for (format::RunEvent &Each : Raw.Events)
      if (const Site *Where = at(Out.Sites, Each.Site))
        addEvent(New, {Where, (Each.Flags & format::EventIsLinked) != 0,
                       (Each.Flags & format::EventIsCaptured) != 0,
                       std::move(Each.Fields)});
    New.Nodes = std::move(Raw.Nodes);
    require(New.Nodes.empty() || (New.Events.empty() && nodesFit(New)));
    countStoresAfter(New.Events);
    if (IsSound)
      New.Shape = RunShape::of(New.Events);
  }

  void addEvent(Run &To, RunEvent Unchecked) {
    RunEvent &New = To.Events.emplace_back(std::move(Unchecked));
    New.Index = To.Events.size() - 1;
    New.MayBeNoEvent =
        !traitsOf(New.Where->Kind).Name ||
        has(New.Where->Kind, format::HasTarget) ||
        (New.IsCaptured && New.Where->Flags & format::SiteIsFromElsewhere);
    require(New.Fields.size() >= fieldsNeeded(*New.Where, New.IsCaptured));
    for (const format::Field &Field : New.Fields)
      require(fitsRecord(Field, To.Size));
    if (New.opens() && New.IsLinked)
      require(To.Size >= sizeof(uint32_t) + sizeof(format::Token));
    To.CaptureCount += New.IsCaptured;
    To.IsTimedWithCalls |= has(New.Where->Kind, format::IsTimedWithCalls);
    if (!To.Hop && has(New.Where->Kind, format::IsHop))
      To.Hop = &New;
  }

  Table &Out;
  uint32_t &NextSite;
  bool IsSound = true;
};

} // namespace

PathStep subscriptOf(const Type *KeyType, uint64_t Bits) {
  if (!KeyType)
    return PathStep::element(static_cast<int64_t>(Bits));
  ArrayRef Bytes(reinterpret_cast<const uint8_t *>(&Bits), sizeof Bits);
  return PathStep::keyed(ValueDecoder(nullptr, /*MayBeUnset=*/false)
                             .decode(*KeyType, {Bytes}, KeyType->Size));
}

std::unique_ptr<Table> Table::load(StringRef Bytes, uint32_t Version,
                                   uint32_t &NextSite) {
  if (Bytes.size() < sizeof(uint64_t))
    return nullptr;
  std::string_view Body = Bytes.drop_front(sizeof(uint64_t));
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  if (xxh3_64bits(arrayRefFromStringRef(Body)) !=
      loadUnaligned<uint64_t>(Bytes.bytes_begin()))
    return nullptr;
#endif
  format::Symbols Symbols;
  std::vector<format::Run> Runs;
  std::vector<format::StringId> PathTexts;
  auto Loaded = std::make_unique<Table>();
  bool IsWhole = Version == 1 ? decodeFormat1(Body, Symbols, Runs, PathTexts)
                              : format::decode(Body, Symbols) &&
                                    format::decode(Body, Runs);
  Loaded->HasCallLines = Version != 1;
  if (!IsWhole ||
      !TableLinker(*Loaded, NextSite).link(Symbols, Runs, PathTexts))
    return nullptr;
  return Loaded;
}

} // namespace lstrace
