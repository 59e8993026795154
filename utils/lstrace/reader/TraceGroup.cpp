#include "reader/TraceGroup.h"

using namespace llvm;

namespace lstrace {

Expected<std::unique_ptr<TraceFile>> TraceFile::open(StringRef Path) {
  auto Files = openAll(Path.str());
  if (!Files)
    return Files.takeError();
  return std::move(Files->front());
}

Expected<TraceFile::List> TraceFile::openAll(ArrayRef<std::string> Paths) {
  auto Common = std::make_shared<Group>();
  List Files;
  for (const std::string &Path : Paths)
    if (Error Failure = addFile(Path, Common, Files))
      return createFileError(Path, std::move(Failure));
  shareClocks(Files);
  return Files;
}

Error TraceFile::addFile(const std::string &Path,
                         const std::shared_ptr<Group> &Common, List &Files) {
  auto Opened = std::make_shared<OpenFile>(Path);
  if (Opened->Descriptor < 0)
    return errorCodeToError(errnoAsErrorCode());
  if (!is_regular_file(Opened->Status))
    return createStringError("not a regular file");
  std::array<char, 4> Magic = {};
  std::ignore = pread(Opened->Descriptor, Magic.data(), Magic.size(), 0);
  if (!isPack({Magic.data(), Magic.size()})) {
    Common->Files.add(Opened);
    TraceFile &New = *Files.emplace_back(new TraceFile(Path, Common));
    New.Identity = Opened->Status.getUniqueID();
    return New.load();
  }

  auto Bytes = MemoryBuffer::getOpenFile(Opened->Descriptor, Path,
                                         Opened->Status.getSize(),
                                         /*RequiresNullTerminator=*/false);
  if (!Bytes)
    return errorCodeToError(Bytes.getError());
  Expected<std::vector<PackMember>> Members = readPack((*Bytes)->getBuffer());
  if (!Members)
    return Members.takeError();
  if (all_of(*Members, std::mem_fn(&PackMember::IsSource)))
    return createStringError("the pack holds no trace");
  for (PackMember &Each : *Members) {
    const PackMember &Kept = Common->Unpacked.emplace_back(std::move(Each));
    if (Kept.IsSource) {
      Common->Sources[{Kept.Name, Kept.Checksum}] = Kept.Bytes->getBuffer();
      continue;
    }
    TraceFile &New = *Files.emplace_back(new TraceFile(Path, Common));
    New.Packed = &Kept;
    if (Error Failure = New.load())
      return createFileError(Kept.Name, std::move(Failure));
  }
  return Error::success();
}

void TraceFile::shareClocks(ArrayRef<std::unique_ptr<TraceFile>> Files) {
  auto ByStart =
      to_vector(map_range(Files, [](auto &File) { return File.get(); }));
  sort(ByStart, [](const TraceFile *A, const TraceFile *B) {
    return A->Header.StartWallNanos < B->Header.StartWallNanos;
  });
  std::vector<TraceFile *> FirstOfMachine;
  std::vector<std::pair<TraceFile *, const TraceFile *>> Followers;
  for (TraceFile *File : ByStart) {
    auto First = find_if(FirstOfMachine, [&](TraceFile *Earlier) {
      return Earlier->Clock.absorb(File->Clock);
    });
    if (First == FirstOfMachine.end())
      FirstOfMachine.push_back(File);
    else
      Followers.emplace_back(File, *First);
  }
  for (auto [File, First] : Followers)
    File->Clock = First->Clock;
}

uint32_t TraceFile::siteCount() const { return Common->NextSite; }

StringRef TraceFile::name() const {
  return Packed ? StringRef(Packed->Name) : StringRef(Path);
}

std::optional<StringRef> TraceFile::packedSource(StringRef Name,
                                                 StringRef Checksum) const {
  auto Found = Common->Sources.find({Name, Checksum});
  return Found == Common->Sources.end() ? std::nullopt
                                        : std::optional(Found->second);
}

} // namespace lstrace
