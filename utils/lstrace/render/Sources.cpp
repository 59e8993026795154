#include "render/Sources.h"

#include "render/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/SHA256.h"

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

SourceName SourceName::of(const Site &Where) {
  const Table &Home = *Where.Owner->Home;
  SmallString<128> Path(sys::path::is_relative(Where.File) ? Home.Directory
                                                           : "");
  sys::path::append(Path, Where.File);
  return {Path.str().str(), Home.Checksums.lookup(Where.File)};
}

static bool hasChecksum(StringRef Text, StringRef Checksum) {
  ArrayRef Bytes = arrayRefFromStringRef(Text);
  auto Matches = [&](auto Hash) {
    return toHex(Hash, /*LowerCase=*/true) == Checksum;
  };
  return Matches(MD5::hash(Bytes)) || Matches(SHA1::hash(Bytes)) ||
         Matches(SHA256::hash(Bytes));
}

SourceText readSource(const TraceFile &Trace, const SourceName &Name) {
  if (std::optional<StringRef> Packed =
          Trace.packedSource(Name.Path, Name.Checksum))
    return {MemoryBuffer::getMemBuffer(*Packed, "",
                                       /*RequiresNullTerminator=*/false)};
  // The name comes from the trace, and could be a device's or a pipe's.
  sys::fs::file_status Status;
  if (sys::fs::status(Name.Path, Status) || !is_regular_file(Status) ||
      Status.getSize() > MaxSourceSize)
    return {};
  auto Buffer = MemoryBuffer::getFile(Name.Path);
  if (!Buffer)
    return {};
  bool HasChanged =
      Name.Checksum.empty()
          ? uint64_t(
                Status.getLastModificationTime().time_since_epoch().count()) >
                Trace.header().StartWallNanos
          : !hasChecksum((*Buffer)->getBuffer(), Name.Checksum);
  return {std::move(*Buffer), HasChanged};
}

const SourceFile &Sources::fileOf(const Site &Where) {
  auto [Entry, IsNew] = Files.try_emplace(SourceName::of(Where));
  SourceFile &File = Entry->second;
  if (!IsNew)
    return File;
  SourceText Read = readSource(Trace, Entry->first);
  File.IsNewer = Read.HasChanged;
  if (Read.Bytes)
    for (StringRef Line : split(Read.Bytes->getBuffer(), '\n'))
      File.Lines.push_back(displayed(Line));
  return File;
}

} // namespace lstrace
