#include "reader/Symbols.h"

#include "format/Records.h"
#include "format/TableCodec.h"
#include "reader/Format1.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace lstrace {
namespace {

/// The least number of fields that an event at this site has.
size_t fieldsNeeded(const Site &Where, bool IsCaptured) {
  switch (Where.Kind) {
  case EventKind::Enter:
    return Where.Owner->IsCoroutine;
  case EventKind::Store:
    return Where.Path.count("[]") + IsCaptured;
  case EventKind::Change:
    return IsCaptured ? 2 : 4;
  case EventKind::Alias:
  case EventKind::Resume:
  case EventKind::Destroy:
    return 2;
  default:
    return IsCaptured;
  }
}

bool fitsRecord(const format::Field &Field, uint32_t RecordSize) {
  using enum format::FieldEncoding;
  if (Field.Encoding == Constant)
    return true;
  uint64_t Width = Field.Encoding == Word64 ? 8 : 4;
  return Field.Encoding <= Word64 && Field.offset() + Width <= RecordSize;
}

void countStoresAfter(MutableArrayRef<Step> Steps) {
  for (size_t Index = Steps.size(); Index-- > 1;) {
    Step &First = Steps[Index - 1];
    const Step &Next = Steps[Index];
    if ((First.opens() || First.Where->Kind == EventKind::Store) &&
        Next.Where->Kind == EventKind::Store && !Next.IsCaptured &&
        Next.Where->Owner == First.Where->Owner &&
        Next.IsLinked == First.IsLinked && Next.StoresAfter < UINT16_MAX)
      First.StoresAfter = Next.StoresAfter + 1;
  }
}

/// Fills a Table from its raw form, and checks each index, offset and size.
class TableLinker {
public:
  TableLinker(Table &Out, uint32_t &NextSite) : Out(Out), NextSite(NextSite) {}

  bool link(format::Symbols &Symbols, std::vector<format::Run> &Runs) {
    Out.Strings = std::move(Symbols.Strings);
    Out.Directory = string(Symbols.Directory);
    require(linkTypes(Symbols.Types, Out.Strings, Out.Types));
    addAll(Symbols.Functions, Out.Functions);
    addAll(Symbols.Variables, Out.Variables);
    addAll(Symbols.Sites, Out.Sites);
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
    Function &New = Out.Functions.emplace_back(
        Function{string(Raw.Name), string(Raw.LinkageName),
                 string(Raw.Container), Raw.IsCoroutine, &Out, Site()});
    New.Start.Owner = &New;
    New.Start.File = string(Raw.File);
    New.Start.Line = Raw.Line;
    New.Start.Number = NextSite++;
  }

  void add(const format::Variable &Raw) {
    Out.Variables.push_back({string(Raw.Name), at(Out.Types, Raw.Type),
                             Raw.IsParameter, Raw.IsIndirect, Raw.Line});
  }

  void add(const format::Site &Raw) {
    require(Raw.Kind <= EventKind::Destroy);
    bool HasSubject =
        Raw.Kind == EventKind::Store || Raw.Kind == EventKind::Alias;
    Out.Sites.push_back({Raw.Kind, Raw.Flags, at(Out.Functions, Raw.Function),
                         string(Raw.File), Raw.Line,
                         HasSubject ? at(Out.Variables, Raw.Variable) : nullptr,
                         string(Raw.Path), at(Out.Types, Raw.Type),
                         string(Raw.Detail), NextSite++});
  }

  void add(format::Run &Raw) {
    Run &New = Out.Runs.emplace_back();
    New.Size = Raw.Size;
    require(Raw.Size >= sizeof(uint32_t) &&
            Raw.Size <= format::recordSize(UINT32_MAX));
    New.Steps.reserve(Raw.Events.size());
    for (format::RunEvent &Each : Raw.Events)
      if (const Site *Where = at(Out.Sites, Each.Site))
        addStep(New, {Where, (Each.Flags & format::EventIsLinked) != 0,
                      (Each.Flags & format::EventIsCaptured) != 0,
                      std::move(Each.Fields)});
    countStoresAfter(New.Steps);
  }

  void addStep(Run &To, Step Unchecked) {
    const Step &New = To.Steps.emplace_back(std::move(Unchecked));
    require(New.Fields.size() >= fieldsNeeded(*New.Where, New.IsCaptured));
    for (const format::Field &Field : New.Fields)
      require(fitsRecord(Field, To.Size));
    if (New.opens() && New.IsLinked)
      require(To.Size >= sizeof(uint32_t) + sizeof(format::Token));
    To.CaptureCount += New.IsCaptured;
    EventKind Kind = New.Where->Kind;
    if (!To.Hop && (Kind == EventKind::Resume || Kind == EventKind::Destroy))
      To.Hop = &New;
  }

  Table &Out;
  uint32_t &NextSite;
  bool IsSound = true;
};

} // namespace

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
  auto Loaded = std::make_unique<Table>();
  bool IsWhole = Version == 1 ? decodeFormat1(Body, Symbols, Runs)
                              : format::decode(Body, Symbols) &&
                                    format::decode(Body, Runs);
  if (!IsWhole || !TableLinker(*Loaded, NextSite).link(Symbols, Runs))
    return nullptr;
  return Loaded;
}

} // namespace lstrace
