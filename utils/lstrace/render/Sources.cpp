#include "render/Sources.h"

#include "render/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace lstrace {

static constexpr uint64_t MaxSourceSize = 16 << 20;
static constexpr size_t TabWidth = 8;

static std::string displayed(StringRef Line) {
  std::string Spaced;
  for (char Letter : Line.rtrim())
    if (Letter == '\t')
      Spaced.append(TabWidth - Spaced.size() % TabWidth, ' ');
    else
      Spaced += Letter;
  return printable(Spaced);
}

const SourceFile &Sources::fileOf(const Site &Where) {
  SmallString<128> Name(Where.File);
  if (sys::path::is_relative(Name)) {
    Name = Where.Owner->Home->Directory;
    sys::path::append(Name, Where.File);
  }
  auto [Entry, IsNew] = Files.try_emplace(Name);
  SourceFile &File = Entry->second;
  // The name comes from the trace, and could be a device's or a pipe's.
  sys::fs::file_status Status;
  if (!IsNew || sys::fs::status(Name, Status) || !is_regular_file(Status) ||
      Status.getSize() > MaxSourceSize)
    return File;
  File.IsNewer =
      uint64_t(Status.getLastModificationTime().time_since_epoch().count()) >
      StartWallNanos;
  if (auto Buffer = MemoryBuffer::getFile(Name))
    for (StringRef Line : split((*Buffer)->getBuffer(), '\n'))
      File.Lines.push_back(displayed(Line));
  return File;
}

} // namespace lstrace
