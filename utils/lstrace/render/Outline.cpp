#include "render/Outline.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace lstrace {

static constexpr size_t MaxPending = 16 << 10;

void Outline::Passage::write(StringRef Text) {
  Pending += Text;
  if (!Link || Pending.size() >= MaxPending)
    flush();
}

void Outline::Passage::flush() {
  if (!Link)
    Whole->OS << Pending;
  else if (!Pending.empty())
    appendBlock();
  Pending.clear();
}

uint64_t Outline::Passage::appendBlock() {
  uint64_t Offset = Whole->append(Pending);
  Pending.clear();
  if (Link)
    Whole->writeAt(*Link, &Offset, sizeof Offset);
  else
    Whole->Starts.front() = Offset;
  Link = Offset + offsetof(Block, Next);
  return Offset;
}

Outline::Passage Outline::Passage::nest() {
  return {*Whole, appendBlock() + offsetof(Block, Nested)};
}

Outline::Passage Outline::add() {
  if (Starts.empty()) {
    Starts.push_back(0);
    return {*this, std::nullopt};
  }
  Starts.push_back(append(""));
  return {*this, Starts.back() + offsetof(Block, Next)};
}

uint64_t Outline::append(StringRef Text) {
  if (!Spool && !Failure) {
    Spool.reset(MayWriteFiles
                    ? std::tmpfile()
                    : fdopen(memfd_create("outline", MFD_CLOEXEC), "w+"));
    Failure = Spool ? std::error_code() : errnoAsErrorCode();
  }
  Block Header = {Text.size(), 0, 0};
  std::string Bytes(reinterpret_cast<const char *>(&Header), sizeof Header);
  Bytes += Text;
  writeAt(End, Bytes.data(), Bytes.size());
  return std::exchange(End, End + Bytes.size());
}

void Outline::writeAt(uint64_t Offset, const void *Bytes, size_t Length) {
  if (!Failure &&
      size_t(pwrite(fileno(Spool.get()), Bytes, Length, Offset)) != Length)
    Failure = make_error_code(std::errc::no_space_on_device);
}

void Outline::readAt(uint64_t Offset, void *Bytes, size_t Length) {
  if (size_t(pread(fileno(Spool.get()), Bytes, Length, Offset)) != Length)
    Failure = make_error_code(std::errc::io_error);
}

Error Outline::finish() {
  std::vector<uint64_t> ToPrint(Starts.rbegin(), Starts.rend());
  std::string Text;
  while (!ToPrint.empty() && !Failure) {
    uint64_t Offset = ToPrint.back();
    ToPrint.pop_back();
    if (Offset == 0)
      continue;
    Block Header = {};
    readAt(Offset, &Header, sizeof Header);
    Text.resize(Header.Length);
    readAt(Offset + sizeof Header, Text.data(), Text.size());
    OS << Text;
    ToPrint.insert(ToPrint.end(), {Header.Next, Header.Nested});
  }
  return Failure ? createFileError("a temporary file", Failure)
                 : Error::success();
}

} // namespace lstrace
