// In many chunks, each record stands for all of its run's events. Such chunks
// are counted by their records, which is several times faster than replaying
// them. A reading counts the other chunks, and the events that no record holds,
// such as gaps and restated calls.
#include "render/Statistics.h"

#include "reader/ChunkView.h"
#include "render/Json.h"
#include "render/Text.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lstrace {

static std::string subjectOf(const Site &Where) {
  if (Where.Kind == EventKind::Change)
    return "(changes from elsewhere)";
  if (Where.Kind != EventKind::Store)
    return nameOf(Where.Kind).str();
  // A site stands for all of its keys.
  std::string Text = spell(Where.Steps);
  for (size_t At; (At = Text.find("[...]")) != std::string::npos;)
    Text.replace(At, 5, "[]");
  return Text;
}

namespace {

class RecordCounter {
public:
  explicit RecordCounter(const TraceFile &File) : File(File) {}

  /// Skipping chunks needs the index, which takes time too. So a sample says
  /// whether most chunks can be counted.
  bool isWorthwhile() {
    constexpr size_t SampleEvery = 16;
    int64_t Balance = 0;
    for (ArrayRef<ChunkEntry> Chunks : File.threads())
      for (size_t Each = Chunks.size() / 2 % SampleEvery; Each < Chunks.size();
           Each += SampleEvery)
        Balance += listRuns(Chunks[Each]) ? 1 : -1;
    return Balance > 0;
  }

  /// False if the chunk has to be replayed.
  bool add(const ChunkSummary &Chunk) {
    if (!Chunk.IsRegular || !listRuns(*Chunk.Entry))
      return false;
    for (uint32_t Id : Listed)
      ++Runs[Id].Records;
    return true;
  }

  void forEachSite(function_ref<void(const Site &, uint64_t)> Visit) const {
    for (auto [Id, Count] : enumerate(Runs))
      if (Count.Records)
        for (const RunEvent &Each : File.run(Id)->Events)
          if (!has(Each.Where->Kind, format::IsHidden))
            Visit(*Each.Where, Count.Records);
  }

private:
  /// False if one of the events may be dropped, as a change to padding is, or
  /// may take another site, as a coroutine's return does.
  static bool isCountable(const Run &Layout) {
    return !Layout.Shape.MovesCoroutine &&
           none_of(Layout.Events, [](const RunEvent &Each) {
             return Each.MayBeNoEvent || Each.Where->Kind == EventKind::Result;
           });
  }

  bool listRuns(const ChunkEntry &Chunk) {
    Listed.clear();
    File.read(Chunk, Bytes);
    ArrayRef Rest = ChunkView(Chunk.Header, Bytes).Records;
    for (Record Next; !(Next = Record::at(Rest, File)).Bytes.empty();
         Rest = Rest.drop_front(Next.Bytes.size())) {
      if (!Next.Layout)
        continue;
      if (Runs.size() <= Next.Id)
        Runs.resize(Next.Id + 1);
      std::optional<bool> &IsCountable = Runs[Next.Id].IsCountable;
      if (!IsCountable)
        IsCountable = isCountable(*Next.Layout);
      if (!*IsCountable)
        return false;
      Listed.push_back(Next.Id);
    }
    return true;
  }

  struct RunCount {
    std::optional<bool> IsCountable;
    uint64_t Records = 0;
  };

  const TraceFile &File;
  /// By their ids.
  std::vector<RunCount> Runs;
  ChunkBytes Bytes;
  std::vector<uint32_t> Listed;
};

} // namespace

void Statistics::count(const Site &Where, uint64_t Times, bool StartsCall) {
  SiteCount &Count = Sites[Where.Number];
  Count.Where = &Where;
  Count.Events += Times;
  Count.Calls += StartsCall ? Times : 0;
  Events += Times;
}

Statistics::Statistics(const Traces &Input)
    : File(*Input.Files.front()), Sites(File.siteCount()) {
  RecordCounter Records(File);
  const Index *Chunks = Records.isWorthwhile() ? Input.indexOf(File) : nullptr;
  Focus Rest;
  DenseSet<uint64_t> CountedChunks;
  if (Chunks)
    for (ArrayRef<ChunkSummary> Thread : Chunks->threads())
      for (const ChunkSummary &Chunk : Thread) {
        if (Records.add(Chunk))
          CountedChunks.insert(Chunk.serial());
        else
          Rest.Whole.insert(&Chunk);
      }
  Records.forEachSite([&](const Site &Where, uint64_t Times) {
    count(Where, Times, Where.Kind == EventKind::Enter);
  });

  Reader All =
      Chunks ? Reader(Input, &Rest) : Reader(Input, Reader::Unnumbered());
  while (const Event *Next = All.next()) {
    if (Next->isHidden() || (Chunks && !Next->id().IsInferred &&
                             CountedChunks.contains(Next->Chunk)))
      continue;
    if (Next->Where) {
      count(*Next->Where, 1, Next->startsCall());
      continue;
    }
    ++Events;
    if (Next->Kind == EventKind::Gap) {
      ++Gaps;
      ++Losses[Next->Cause];
    }
  }
  Unknown = All.unknownEvents();
  erase_if(Sites, [](const SiteCount &Each) { return !Each.Where; });
  sort(Sites, [](const SiteCount &A, const SiteCount &B) {
    return std::pair(B.Events, A.Where->Number) <
           std::pair(A.Events, B.Where->Number);
  });
  sumByFunction();
}

void Statistics::sumByFunction() {
  std::map<StringRef, FunctionCount> ByName;
  for (const SiteCount &Each : Sites) {
    FunctionCount &Sum = ByName[Each.Where->Owner->Name];
    Sum.Name = Each.Where->Owner->Name;
    Sum.Calls += Each.Calls;
    Sum.Events += Each.Events;
    Calls += Each.Calls;
  }
  append_range(Functions, make_second_range(ByName));
  sort(Functions, [](const FunctionCount &A, const FunctionCount &B) {
    return std::pair(B.Events, A.Name) < std::pair(A.Events, B.Name);
  });
}

void Statistics::printText(raw_ostream &OS, size_t Top) const {
  OS << printable(File.program()) << ", process " << File.header().Process
     << ": " << counted(Events, "event") << ", " << counted(Calls, "call")
     << ", " << counted(File.threads().size(), "thread") << ", "
     << counted(Gaps, "gap") << '\n';
  for (auto [Cause, Count] : Losses)
    OS << "  " << counted(Count, "gap") << ": " << explain(Cause) << '\n';
  if (Functions.empty())
    return;

  auto Share = [this](uint64_t Part) { return double(Part) / double(Events); };
  OS << formatv("\n{0,14} {1,6} {2,13}  function\n", "events", "", "calls");
  for (const FunctionCount &Each : ArrayRef(Functions).take_front(Top))
    OS << formatv("{0,14:N} {1,6:P1} {2,13:N}  {3}\n", Each.Events,
                  Share(Each.Events), Each.Calls, printable(Each.Name));
  if (Functions.size() > Top)
    OS << "  and " << counted(Functions.size() - Top, "more function") << '\n';

  OS << formatv("\n{0,14} {1,6}  site\n", "events", "");
  for (const SiteCount &Each : ArrayRef(Sites).take_front(Top))
    OS << formatv("{0,14:N} {1,6:P1}  {2} {3} in {4}\n", Each.Events,
                  Share(Each.Events), placeOf(*Each.Where),
                  printable(subjectOf(*Each.Where)),
                  printable(Each.Where->Owner->Name));

  OS << "\nTo leave out the costliest functions: lstrace select "
     << printable(File.path()) << " -o hot.list\n";
}

void Statistics::printJson(raw_ostream &OS, size_t Top) const {
  printJsonLine(OS, [&](JsonWriter &Json) {
    writeAttribute(Json, "program", File.program());
    Json.attribute("process", File.header().Process);
    Json.attribute("threads", File.threads().size());
    Json.attribute("events", Events);
    Json.attribute("calls", Calls);
    Json.attribute("gaps", Gaps);
    Json.attribute("unknown", Unknown);
    Json.attributeObject("losses", [&] {
      for (auto [Cause, Count] : Losses)
        Json.attribute(nameOf(Cause), Count);
    });
    writeObjects(Json, "functions", Functions, [&](const FunctionCount &Each) {
      writeAttribute(Json, "function", Each.Name);
      Json.attribute("events", Each.Events);
      Json.attribute("calls", Each.Calls);
      writeAttribute(Json, "skip", "fun:" + spellGlob(Each.Name) + "=skip");
    });
    writeObjects(Json, "sites", ArrayRef(Sites).take_front(Top),
                 [&](const SiteCount &Each) {
                   writePlace(Json, *Each.Where);
                   writeAttribute(Json, "what", subjectOf(*Each.Where));
                   Json.attribute("events", Each.Events);
                 });
  });
}

} // namespace lstrace
