#include "control/SharedState.h"

#include "format/Blocks.h"

#include "llvm/ADT/STLExtras.h"

#include <atomic>

using namespace llvm;

namespace lstrace {

Expected<SharedState> SharedState::open(StringRef Path, Access Mode) {
  using sys::fs::mapped_file_region;
  sys::fs::file_status Status;
  if (std::error_code Failure = sys::fs::status(Path, Status))
    return errorCodeToError(Failure);
  if (!is_regular_file(Status) ||
      Status.getSize() < format::DescriptorOffset + sizeof(format::Descriptor))
    return createStringError("not an lstrace trace");

  Expected<sys::fs::file_t> Opened = sys::fs::openNativeFile(
      Path, sys::fs::CD_OpenExisting,
      Mode == ReadOnly ? sys::fs::FA_Read
                       : sys::fs::FA_Read | sys::fs::FA_Write,
      sys::fs::OF_None);
  if (!Opened)
    return Opened.takeError();
  std::error_code Failure;
  SharedState State(mapped_file_region(*Opened,
                                       Mode == ReadOnly
                                           ? mapped_file_region::readonly
                                           : mapped_file_region::readwrite,
                                       Status.getSize(), 0, Failure));
  Failure = Failure ? Failure : sys::fs::closeFile(*Opened);
  if (Failure)
    return errorCodeToError(Failure);
  if (Error Unusable = State.readDescriptor())
    return Unusable;
  return State;
}

Error SharedState::readDescriptor() {
  const char *Start = Mapping.const_data();
  if (!equal(ArrayRef(Start, sizeof format::FileMagic), format::FileMagic))
    return createStringError("not an lstrace trace");
  format::Descriptor Found;
  memcpy(&Found, Start + format::DescriptorOffset, sizeof Found);
  if (Found.Magic != format::DescriptorMagic)
    return createStringError("the trace has no data contract");
  if (Found.Version != format::ContractVersion)
    return createStringError(
        "the trace's data contract has version " + Twine(Found.Version) +
        ", and this lstrace knows version " + Twine(format::ContractVersion));
  for (const format::DescriptorEntry &Entry : Found.Entries)
    Entries[{Entry.Name, strnlen(Entry.Name, sizeof Entry.Name)}] = Entry;
  return Error::success();
}

format::DescriptorEntry SharedState::entry(StringRef Name) {
  if (!Entries.contains(Name))
    fail("its data contract lacks " + Name);
  return Entries.lookup(Name);
}

std::vector<FileRange> SharedState::blocks(StringRef Kind) {
  uint64_t Wanted = constant(Kind), Step = constant("Block.alignment");
  SmallVector<uint64_t> Kinds;
  for (const auto &[Name, Entry] : Entries)
    if (Name.starts_with("Kind."))
      Kinds.push_back(Entry.Value);

  std::vector<FileRange> Found;
  uint64_t Is = 0;
  format::scanBlocks(
      header().Size, Step,
      [&](uint64_t Offset) {
        return !Step || Offset + Step > File.Size || hasFailed();
      },
      [&](uint64_t Offset) {
        FileRange Start = File.part(Offset, Step);
        Is = load(Start, "Block.Kind");
        return is_contained(Kinds, Is) ? load(Start, "Block.Size") : 0;
      },
      [&](uint64_t Offset, uint64_t Size) {
        FileRange Block = File.part(Offset, Size);
        if (Block.Size && Is == Wanted)
          Found.push_back(Block);
        return Block.Size != 0;
      });
  return Found;
}

FileRange SharedState::element(FileRange Block, StringRef Head, StringRef Type,
                               uint64_t Index) {
  uint64_t Size = constant((Type + ".size").str());
  return Block.part(constant((Head + ".size").str()) + Index * Size, Size);
}

template <typename Operation>
uint64_t SharedState::access(FileRange Owner, StringRef Field,
                             Operation Apply) {
  format::DescriptorEntry Entry = entry(Field);
  FileRange Place = Owner.part(Entry.Value, Entry.Width);
  char *Address = const_cast<char *>(Mapping.const_data()) + Place.Offset;
  if (Place.Size == 4 && Place.Offset % 4 == 0)
    return Apply(std::atomic_ref(*reinterpret_cast<uint32_t *>(Address)));
  if (Place.Size == 8 && Place.Offset % 8 == 0)
    return Apply(std::atomic_ref(*reinterpret_cast<uint64_t *>(Address)));
  fail(Field + " is out of place");
  return 0;
}

uint64_t SharedState::load(FileRange Owner, StringRef Field) {
  return access(Owner, Field, [](auto Word) { return Word.load(); });
}

uint64_t SharedState::exchange(FileRange Owner, StringRef Field,
                               uint64_t Value) {
  return access(Owner, Field, [=](auto Word) { return Word.exchange(Value); });
}

uint64_t SharedState::add(FileRange Owner, StringRef Field, int64_t Amount) {
  return access(Owner, Field,
                [=](auto Word) { return Word.fetch_add(Amount); });
}

void SharedState::setInCopy(std::string &Copy, StringRef Field,
                            uint64_t Value) {
  format::DescriptorEntry Entry = entry(Field);
  FileRange Place = FileRange{0, Copy.size()}.part(Entry.Value, Entry.Width);
  if (!Place.Size || Place.Size > sizeof Value)
    return fail(Field + " is out of place");
  memcpy(&Copy[Place.Offset], &Value, Place.Size);
}

MutableArrayRef<char> SharedState::bytes(FileRange Owner, uint64_t From,
                                         uint64_t Length) {
  FileRange Place = Owner.part(From, Length);
  if (Place.Size != Length)
    fail("an offset points outside its block");
  return {const_cast<char *>(Mapping.const_data()) + Place.Offset, Place.Size};
}

std::string SharedState::text(FileRange Owner, uint64_t From) {
  ArrayRef<char> Rest = bytes(Owner, From, Owner.Size - From);
  return {Rest.data(), strnlen(Rest.data(), Rest.size())};
}

void SharedState::fail(const Twine &Cause) {
  if (!hasFailed())
    Failure = Cause.str();
}

Error SharedState::takeError() {
  if (!hasFailed())
    return Error::success();
  return createStringError("the trace is damaged: " + Failure);
}

} // namespace lstrace
