// Reads any number of files through a few descriptors, from any thread.
#ifndef LSTRACE_READER_FILEPOOL_H
#define LSTRACE_READER_FILEPOOL_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <mutex>
#include <unistd.h>

namespace lstrace {

struct OpenFile {
  /// If it fails, `Descriptor` is negative and errno says why. Without
  /// O_NONBLOCK, opening a named pipe would wait for a writer.
  explicit OpenFile(const std::string &Path)
      : Descriptor(open(Path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (Descriptor >= 0)
      std::ignore = llvm::sys::fs::status(Descriptor, Status);
  }
  OpenFile(const OpenFile &) = delete;
  ~OpenFile() {
    if (Descriptor >= 0)
      close(Descriptor);
  }

  const int Descriptor;
  llvm::sys::fs::file_status Status;
};

class FilePool {
public:
  using Handle = std::shared_ptr<const OpenFile>;

  /// Null if the file was closed, and another now has its name.
  Handle get(const std::string &Path, llvm::sys::fs::UniqueID Identity) {
    auto IsWanted = [&](const Handle &Each) {
      return Each->Descriptor >= 0 && Each->Status.getUniqueID() == Identity;
    };
    std::lock_guard Locked(Lock);
    if (auto Found = llvm::find_if(Recent, IsWanted); Found != Recent.end()) {
      std::rotate(Recent.begin(), Found, Found + 1);
      return Recent.front();
    }
    Handle Opened = std::make_shared<OpenFile>(Path);
    return IsWanted(Opened) ? keep(Opened) : nullptr;
  }

  /// For a file that has just been opened for the first time.
  void add(const Handle &Opened) {
    std::lock_guard Locked(Lock);
    keep(Opened);
  }

private:
  static constexpr size_t MostOpen = 8;

  const Handle &keep(const Handle &Opened) {
    if (Recent.size() == MostOpen)
      Recent.pop_back();
    return *Recent.insert(Recent.begin(), Opened);
  }

  std::mutex Lock;
  /// The one that was used last comes first.
  std::vector<Handle> Recent;
};

} // namespace lstrace

#endif
