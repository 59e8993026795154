#include "TraceBuilder.h"

#include "Exercise.h"
#include "format/TableCodec.h"
#include "render/Json.h"
#include "render/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace lstrace::test {

using format::Builtin;

static uint32_t headerOf(Builtin Kind, size_t Size) {
  return format::recordHeader(static_cast<uint32_t>(Kind), Size);
}

static std::string padded(std::string Bytes, size_t Unit) {
  Bytes.resize(alignTo(Bytes.size(), Unit));
  return Bytes;
}

TraceBuilder::TraceBuilder() {
  std::ranges::copy(format::FileMagic, Header.Magic);
  Header.Version = format::FormatVersion;
  Header.NanosPerTick = uint64_t{1} << 32;
  string("");
  type({});
  type({.Kind = TypeKind::Signed, .Name = string("int"), .Size = 4});
  type({.Kind = TypeKind::Char, .Name = string("char"), .Size = 1});
  type({.Kind = TypeKind::Float, .Name = string("double"), .Size = 8});
}

format::StringId TraceBuilder::string(const std::string &Text) {
  if (!is_contained(Symbols.Strings, Text))
    Symbols.Strings.push_back(Text);
  return find(Symbols.Strings, Text) - Symbols.Strings.begin();
}

TypeId TraceBuilder::type(const format::Type &Added) {
  Symbols.Types.push_back(Added);
  return Symbols.Types.size() - 1;
}

format::VariableId TraceBuilder::variable(const std::string &Name,
                                          TypeId Type) {
  Symbols.Variables.push_back({string(Name), Type});
  return Symbols.Variables.size() - 1;
}

format::FunctionId TraceBuilder::function(const std::string &Name) {
  format::StringId Id = string(Name);
  size_t Found =
      std::ranges::find(Symbols.Functions, Id, &format::Function::Name) -
      Symbols.Functions.begin();
  if (Found == Symbols.Functions.size())
    Symbols.Functions.push_back(
        {.Name = Id, .IsCoroutine = Name.starts_with("co")});
  return Found;
}

format::ChunkHeader &TraceBuilder::chunk(uint32_t Thread, uint64_t Index,
                                         uint64_t Ticks) {
  format::ChunkHeader &New = Chunks.emplace_back().Header;
  New.Block = {format::BlockKind::Chunk, BlockSize};
  New.Base = Chunks.size() << 32;
  New.Ticks = Ticks;
  New.Index = Index;
  New.Thread = New.ThreadSerial = Thread;
  return New;
}

void TraceBuilder::restate(Token Call) {
  for (const auto &[Entered, Record] : Entries)
    if (Entered == Call)
      Chunks.back().Restated += bytesOf(Call) + Record;
  Chunks.back().Header.Current = Call;
}

Token TraceBuilder::record(const format::Site &Where,
                           const std::vector<uint64_t> &Fields, uint32_t Flags,
                           uint64_t Ticks, Token Caller) {
  format::RunEvent Step = {
      format::SiteId(Symbols.Sites.size()), Flags | format::EventIsLinked, {}};
  Symbols.Sites.push_back(Where);
  for (uint64_t Field : Fields)
    Step.Fields.push_back({format::FieldEncoding::Constant, Field});
  bool Opens =
      Where.Kind == EventKind::Enter || Where.Kind == EventKind::Resume;
  std::string Payload = Opens ? bytesOf(Caller) : "";
  uint32_t Id = format::FirstRunId + Runs.size();
  Runs.push_back({uint32_t(4 + Payload.size()), {Step}});
  if (Ticks)
    Payload += bytesOf(Ticks);

  const Chunk &Last = Chunks.back();
  Token Position = Last.Header.Base + sizeof Last.Header +
                   Last.Restated.size() + Last.Records.size();
  Entries.emplace_back(Position,
                       bytesOf(format::recordHeader(Id, 4 + Payload.size())) +
                           Payload);
  append(Entries.back().second);
  return Position;
}

Token TraceBuilder::event(EventKind Kind, const std::string &Function,
                          const std::vector<uint64_t> &Fields, uint64_t Ticks) {
  return record({.Kind = Kind, .Function = function(Function)}, Fields, 0,
                Ticks, 0);
}

Token TraceBuilder::enter(const std::string &Function, Token Caller) {
  return record({.Function = function(Function)}, {}, 0, 0, Caller);
}

void TraceBuilder::store(const std::string &Function, uint64_t Value) {
  record({.Kind = EventKind::Store,
          .Function = function(Function),
          .Variable = variable("x", Int),
          .Type = Int},
         {Value}, 0, 0, 0);
}

void TraceBuilder::event(format::Site Where,
                         const std::vector<uint64_t> &Fields, uint32_t Flags) {
  Where.Function = function("f");
  record(Where, Fields, Flags, 0, 0);
}

void TraceBuilder::piece(Builtin Kind, const std::string &Bytes, uint64_t Where,
                         bool EndsUnreadable) {
  bool IsPlaced = Kind == Builtin::Contents || Kind == Builtin::Difference;
  std::string Rest = padded((IsPlaced ? bytesOf(Where) : "") + Bytes, 4);
  format::Piece Start = {headerOf(Kind, sizeof Start + Rest.size()),
                         uint16_t(Bytes.size()), EndsUnreadable};
  append(bytesOf(Start) + Rest);
}

void TraceBuilder::transfer(Builtin Kind, Token Call, uint64_t Ticks) {
  append(bytesOf(format::Transfer{
      {headerOf(Kind, sizeof(format::Transfer)), Ticks}, Call}));
}

std::string TraceBuilder::bytes() const {
  std::string Table;
  format::encode(Symbols, Table);
  format::encode(Runs, Table);
  Table = bytesOf(xxh3_64bits(arrayRefFromStringRef(Table))) + Table;
  format::TableHeader Start = {
      {format::BlockKind::Table,
       uint32_t(alignTo(sizeof Start + Table.size(), BlockSize))},
      format::FirstRunId,
      uint32_t(Runs.size()),
      Table.size()};
  std::string Blocks = padded(bytesOf(Start) + Table, BlockSize);
  for (Chunk Each : Chunks) {
    Each.Header.Start = sizeof Each.Header + Each.Restated.size();
    Each.Header.Used = Each.Header.Start + Each.Records.size();
    Blocks +=
        padded(bytesOf(Each.Header) + Each.Restated + Each.Records, BlockSize);
  }
  format::FileHeader Complete = Header;
  Complete.End = format::HeaderSize + Blocks.size();
  return padded(bytesOf(Complete), format::HeaderSize) + Blocks;
}

static std::string summarize(const Event &Happened) {
  std::string Line = utostr(Happened.On->Id) + ": " +
                     (Happened.IsRestated ? "restated " : "") +
                     nameOf(Happened.Kind).str() + ' ';
  if (Happened.Kind == EventKind::Gap)
    return Line + nameOf(Happened.Cause).str();
  Line += Happened.In->Callee->Name.str() + '#' + utostr(Happened.In->Number);
  return Happened.isStore() ? Line + ' ' + spell(decodeStore(Happened).New)
                            : Line;
}

Lines summarize(const std::string &Trace) {
  Expected<Traces> Input = openBytes(Trace);
  if (!Input)
    return {StringRef(toString(Input.takeError())).split(": ").second.str()};
  Lines Summary;
  Reader Events(*Input);
  while (const Event *Next = Events.next())
    Summary.push_back(summarize(*Next));
  return Summary;
}

std::string lastJson(const std::string &Trace, const std::string &FromKey) {
  Traces Input = cantFail(openBytes(Trace));
  std::string Json;
  raw_string_ostream Stream(Json);
  Reader Events(Input);
  while (const Event *Next = Events.next()) {
    Json.clear();
    printJsonLine(Stream, *Next);
  }
  return StringRef(Json).drop_back(2).substr(Json.find('"' + FromKey)).str();
}

void exercise(const std::string &Trace) {
  if (auto Input = expectedToOptional(openBytes(Trace)))
    exerciseCommands(*Input);
}

} // namespace lstrace::test
