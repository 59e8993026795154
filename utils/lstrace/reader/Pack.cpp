#include "reader/Pack.h"

#include "reader/HugePages.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/Parallel.h"

#include <atomic>
#include <zstd.h>

using namespace llvm;

namespace lstrace {
namespace {

constexpr StringLiteral FirstLine = R"({"lstrace_pack":1})";
constexpr size_t FrameSize = 4 << 20;
constexpr size_t MaxManifestSize = 16 << 20;
constexpr int CompressionLevel = 7;

Error damaged() {
  return createStringError("the pack is damaged or cut short");
}

Error tooLarge() {
  return createStringError("a pack holds at most " + Twine(MaxPackSize >> 30) +
                           " GB");
}

std::string compress(StringRef Bytes) {
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> Context(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(Context.get(), ZSTD_c_compressionLevel,
                         CompressionLevel);
  ZSTD_CCtx_setParameter(Context.get(), ZSTD_c_checksumFlag, 1);
  std::string Frame(ZSTD_compressBound(Bytes.size()), '\0');
  Frame.resize(ZSTD_compress2(Context.get(), Frame.data(), Frame.size(),
                              Bytes.data(), Bytes.size()));
  Frame.shrink_to_fit();
  return Frame;
}

/// Empty if no whole frame is there.
StringRef takeFrame(StringRef &Rest) {
  size_t Size = ZSTD_findFrameCompressedSize(Rest.data(), Rest.size());
  StringRef Frame = Rest.take_front(ZSTD_isError(Size) ? 0 : Size);
  Rest = Rest.drop_front(Frame.size());
  return Frame;
}

bool expand(StringRef Frame, MutableArrayRef<char> Into) {
  return ZSTD_decompress(Into.data(), Into.size(), Frame.data(),
                         Frame.size()) == Into.size();
}

struct Listed {
  PackMember Member;
  uint64_t Size = 0;
};

bool fromJSON(const json::Value &Entry, Listed &Out, json::Path Place) {
  json::ObjectMapper Fields(Entry, Place);
  return Fields && Fields.map("source", Out.Member.IsSource) &&
         Fields.map("name", Out.Member.Name) &&
         Fields.map("checksum", Out.Member.Checksum) &&
         Fields.map("size", Out.Size);
}

Expected<std::vector<Listed>> takeManifest(StringRef &Rest) {
  auto NoPack = [] {
    return createStringError("compressed, but not an lstrace pack");
  };
  unsigned long long Size = ZSTD_getFrameContentSize(Rest.data(), Rest.size());
  if (Size > MaxManifestSize)
    return Size == ZSTD_CONTENTSIZE_ERROR ? damaged() : NoPack();
  std::vector<char> Text(Size);
  if (!expand(takeFrame(Rest), Text))
    return damaged();
  auto [First, Members] = StringRef(Text.data(), Text.size()).split('\n');
  if (!First.starts_with(FirstLine.split(':').first))
    return NoPack();
  if (First != FirstLine)
    return createStringError("the pack needs a newer lstrace");
  std::vector<Listed> All;
  for (StringRef Line; !Members.empty();) {
    std::tie(Line, Members) = Members.split('\n');
    // This bounds the parser's recursion.
    constexpr size_t MaxBrackets = 256;
    if (Line.count('[') + Line.count('{') > MaxBrackets)
      return damaged();
    if (Error Failure =
            json::parse<Listed>(Line).moveInto(All.emplace_back())) {
      consumeError(std::move(Failure));
      return damaged();
    }
  }
  return All;
}

} // namespace

bool isPack(StringRef Start) { return Start.starts_with("\x28\xb5\x2f\xfd"); }

Expected<std::vector<PackMember>> readPack(StringRef Packed) {
  Expected<std::vector<Listed>> Manifest = takeManifest(Packed);
  if (!Manifest)
    return Manifest.takeError();
  uint64_t Total = 0;
  for (const Listed &Each : *Manifest)
    Total = SaturatingAdd(Total, Each.Size);
  if (Total > MaxPackSize)
    return tooLarge();

  std::vector<PackMember> Members;
  std::vector<std::pair<StringRef, MutableArrayRef<char>>> Frames;
  for (Listed &Each : *Manifest) {
    auto Bytes = WritableMemoryBuffer::getNewUninitMemBuffer(Each.Size);
    if (!Bytes)
      return errorCodeToError(make_error_code(std::errc::not_enough_memory));
    preferHugePages(Bytes->getBuffer());
    for (size_t Done = 0; Done < Each.Size; Done += FrameSize)
      if (Frames
              .emplace_back(
                  takeFrame(Packed),
                  Bytes->getBuffer().drop_front(Done).take_front(FrameSize))
              .first.empty())
        return damaged();
    Each.Member.Bytes = std::move(Bytes);
    Members.push_back(std::move(Each.Member));
  }
  std::atomic<bool> IsSound = Packed.empty();
  parallelForEach(Frames, [&](const auto &Each) {
    if (IsSound && !expand(Each.first, Each.second))
      IsSound = false;
  });
  if (!IsSound)
    return damaged();
  return Members;
}

Error writePack(raw_ostream &OS, ArrayRef<PackMember> Members) {
  std::string Manifest = FirstLine.str() + '\n';
  std::vector<std::pair<StringRef, bool>> Pieces = {{}};
  uint64_t Total = 0;
  for (const PackMember &Each : Members) {
    StringRef Bytes = Each.Bytes->getBuffer();
    Total += Bytes.size();
    raw_string_ostream(Manifest)
        << json::Value(json::Object{
               {"source", Each.IsSource},
               {"name",
                json::isUTF8(Each.Name) ? Each.Name : json::fixUTF8(Each.Name)},
               {"checksum", json::isUTF8(Each.Checksum) ? Each.Checksum : ""},
               {"size", Bytes.size()}})
        << '\n';
    for (size_t Done = 0; Done < Bytes.size(); Done += FrameSize)
      Pieces.emplace_back(Bytes.substr(Done, FrameSize),
                          Each.Bytes->getBufferKind() ==
                              MemoryBuffer::MemoryBuffer_MMap);
  }
  if (Total > MaxPackSize || Manifest.size() > MaxManifestSize)
    return tooLarge();
  Pieces.front().first = Manifest;
  // A few frames at a time, so that a large trace takes no more memory.
  constexpr size_t FramesAtOnce = 16;
  for (ArrayRef Left = Pieces; !Left.empty();) {
    std::vector<std::string> Frames(std::min(Left.size(), FramesAtOnce));
    parallelFor(0, Frames.size(), [&](size_t Index) {
      auto [Bytes, IsMapped] = Left[Index];
      Frames[Index] = compress(Bytes);
      if (IsMapped)
        madvise(const_cast<char *>(Bytes.data()), Bytes.size(), MADV_DONTNEED);
    });
    for (const std::string &Frame : Frames)
      OS << Frame;
    Left = Left.drop_front(Frames.size());
  }
  return Error::success();
}

} // namespace lstrace
