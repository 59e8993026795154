#include "mcp/KeptTraces.h"

#include "llvm/Support/FileSystem.h"

#include <list>

using namespace llvm;

namespace lstrace::mcp {
namespace {

/// A pack is held in memory, so only a few are kept.
constexpr size_t MaxKept = 4;

using FileVersion = std::tuple<sys::fs::UniqueID, uint64_t, sys::TimePoint<>>;

struct KeptGroup {
  std::vector<std::string> Paths;
  std::vector<FileVersion> Versions;
  Traces Opened;
  /// The files have been compared with `Versions` during this call.
  bool IsChecked = true;
};

/// The group that was used last comes first.
std::list<KeptGroup> Kept;

std::vector<FileVersion> versionsOf(ArrayRef<std::string> Paths) {
  std::vector<FileVersion> Versions;
  for (const std::string &Path : Paths)
    if (sys::fs::file_status Status; !sys::fs::status(Path, Status))
      Versions.emplace_back(Status.getUniqueID(), Status.getSize(),
                            Status.getLastModificationTime());
  return Versions;
}

auto findKept(ArrayRef<std::string> Paths) {
  return find_if(
      Kept, [&](const KeptGroup &Each) { return equal(Each.Paths, Paths); });
}

} // namespace

void keepTraces(ArrayRef<std::string> Paths) {
  // Read before the files are opened, so that no later change goes unnoticed.
  std::vector<FileVersion> Versions = versionsOf(Paths);
  if (auto Found = findKept(Paths); Found != Kept.end()) {
    if (Found->Versions == Versions) {
      Found->IsChecked = true;
      return Kept.splice(Kept.begin(), Kept, Found);
    }
    Kept.erase(Found);
  }

  std::optional<Traces> Opened = expectedToOptional(Traces::open(Paths));
  // A running process writes through a mapping, which the file's time misses.
  if (!Opened || any_of(Opened->Files, std::mem_fn(&TraceFile::isLive)))
    return;
  for (const std::unique_ptr<TraceFile> &File : Opened->Files)
    Opened->indexOf(*File);
  Kept.push_front({Paths.vec(), std::move(Versions), std::move(*Opened)});
  if (Kept.size() > MaxKept)
    Kept.pop_back();
}

Expected<Traces> takeOrOpenTraces(ArrayRef<std::string> Paths) {
  auto Found = findKept(Paths);
  if (Found == Kept.end() || !Found->IsChecked)
    return Traces::open(Paths);
  Traces Taken = std::move(Found->Opened);
  Kept.erase(Found);
  return Taken;
}

void distrustKeptTraces() {
  for (KeptGroup &Each : Kept)
    Each.IsChecked = false;
}

} // namespace lstrace::mcp
