// lstrace pack: traces and their sources in one compressed file.
#include "reader/Pack.h"
#include "cli/Options.h"
#include "control/Snapshot.h"
#include "render/Sources.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <set>

using namespace llvm;
using namespace lstrace;

static Expected<int> pack();
static Command
    Pack("pack", "Put traces and their sources in one compressed file", pack);
static TracePaths Paths(Pack);
static cl::opt<std::string> OutputPath("o", cl::sub(Pack), cl::Required,
                                       cl::value_desc("FILE"),
                                       cl::desc("The file to write"));
static cl::opt<bool> NoSources("no-sources", cl::sub(Pack),
                               cl::desc("Leave the sources out"));

static Expected<std::unique_ptr<MemoryBuffer>> bytesOf(const TraceFile &File) {
  if (File.packed())
    return MemoryBuffer::getMemBuffer(*File.packed()->Bytes,
                                      /*RequiresNullTerminator=*/false);
  if (!File.isLive())
    return errorOrToExpected(MemoryBuffer::getFile(
        File.path(), /*IsText=*/false, /*RequiresNullTerminator=*/false));
  SmallVector<char, 0> Bytes;
  raw_svector_ostream OS(Bytes);
  if (Error Failure = writeSnapshot(File.path(), OS))
    return Failure;
  return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes));
}

static void addSources(const Traces &Input, std::vector<PackMember> &Members) {
  std::set<const Table *> SeenTables;
  std::set<SourceName> SeenFiles;
  auto Add = [&](const TraceFile &File, const Site &Where) {
    auto [Name, IsNew] = SeenFiles.insert(SourceName::of(Where));
    if (!IsNew || Where.File.empty())
      return;
    SourceText Read = readSource(File, *Name);
    if (Read.Bytes && !Read.HasChanged)
      Members.push_back(
          {true, Name->Path, Name->Checksum.str(), std::move(Read.Bytes)});
    else
      note(Name->Path +
           (Read.Bytes ? " has changed since it was compiled"
                       : " cannot be read") +
           ", and is left out");
  };
  for (const std::unique_ptr<TraceFile> &File : Input.Files)
    for (const std::shared_ptr<Table> &Each : File->tables()) {
      if (!SeenTables.insert(Each.get()).second)
        continue;
      for (const lstrace::Function &Owner : Each->Functions)
        Add(*File, Owner.Start);
      for (const Site &Where : Each->Sites)
        Add(*File, Where);
    }
}

static Expected<int> pack() {
  Expected<Traces> Input = openTraces(Paths);
  if (!Input)
    return Input.takeError();
  std::vector<PackMember> Members;
  StringMap<unsigned> NameCounts;
  for (const std::unique_ptr<TraceFile> &File : Input->Files) {
    PackMember &New = Members.emplace_back();
    New.Name = sys::path::filename(File->name());
    // Traces from several folders or hosts may share a name.
    if (unsigned Count = NameCounts[New.Name]++)
      New.Name += "#" + std::to_string(Count + 1);
    if (Error Failure = bytesOf(*File).moveInto(New.Bytes))
      return createFileError(File->path(), std::move(Failure));
  }
  if (!NoSources)
    addSources(*Input, Members);
  if (Error Failure = writeFile(OutputPath, *Input, [&](raw_ostream &OS) {
        Error Refused = writePack(OS, Members);
        return Refused ? createFileError(OutputPath, std::move(Refused))
                       : Error::success();
      }))
    return Failure;
  return 0;
}
