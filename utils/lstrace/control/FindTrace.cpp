#include "control/FindTrace.h"

#include "format/Layout.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <filesystem>

using namespace llvm;

namespace lstrace {

static bool isProcessId(StringRef Target) {
  return !Target.empty() && all_of(Target, isDigit);
}

static bool isTrace(const Twine &Path) {
  StringRef Magic(format::FileMagic, sizeof format::FileMagic);
  if (!sys::fs::is_regular_file(Path))
    return false;
  auto Start = MemoryBuffer::getFileSlice(Path, Magic.size(), 0);
  return Start && (*Start)->getBuffer() == Magic;
}

/// The files whose start the process has mapped shared and writable.
static SmallVector<StringRef> sharedFiles(StringRef Maps) {
  SmallVector<StringRef> Paths;
  for (StringRef Line : split(Maps, '\n'))
    if (Line.split(' ').second.starts_with("rw-s 00000000 "))
      Paths.push_back(Line.substr(Line.find('/')));
  return Paths;
}

Expected<std::string> findTrace(StringRef Target) {
  if (!isProcessId(Target))
    return Target.str();
  std::string Folder = "/proc/" + Target.str();
  auto Maps = MemoryBuffer::getFileAsStream(Folder + "/maps");
  if (Maps.getError() == std::errc::no_such_file_or_directory)
    return createStringError("there is no such process");
  if (Maps.getError() == std::errc::permission_denied)
    return createStringError("permission denied: it is not yours");
  if (!Maps)
    return errorCodeToError(Maps.getError());
  SmallVector<StringRef> Mapped = sharedFiles((*Maps)->getBuffer());

  // A descriptor reaches the file even if it is deleted, or in a container.
  std::error_code Failure, Closed;
  for (sys::fs::directory_iterator Open(Folder + "/fd", Failure), End;
       !Failure && Open != End; Open.increment(Failure))
    if (is_contained(
            Mapped,
            std::filesystem::read_symlink(Open->path(), Closed).string()) &&
        isTrace(Open->path()))
      return Open->path();
  // Daemons close the descriptors that they do not know.
  for (StringRef Path : Mapped)
    if (isTrace(Path))
      return Path.str();
  return createStringError("it is not traced, or has no trace file");
}

Error errorAbout(StringRef Target, Error Cause) {
  if (!isProcessId(Target))
    return createFileError(Target, std::move(Cause));
  return createStringError("process " + Target + ": " +
                           toString(std::move(Cause)));
}

} // namespace lstrace
