#include "values/SymbolNames.h"

#include "System.h"
#include "Words.h"
#include "format/Records.h"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>

namespace lstrace::runtime {
namespace {

enum class Wanted : uint8_t { Function, Vtable };

/// A place in a table that is filled once, by whoever claims it.
template <typename T> struct Slot {
  uint64_t Key = 0;
  bool IsReady = false;
  T Value = {};
};

/// The value for a key that is not 0; `Make` makes it the first time. Null if
/// the table is full there, or if another is still making it.
template <typename T, size_t Size, typename Maker>
const T *findOrMake(Slot<T> (&Table)[Size], uint64_t Key, Maker Make) {
  constexpr size_t MaxProbes = 32;
  size_t Start = Key * 0x9e3779b97f4a7c15 >> 40;
  for (size_t Probe = Start; Probe < Start + MaxProbes; ++Probe) {
    Slot<T> &Each = Table[Probe % Size];
    uint64_t Found = loadAcquire(Each.Key);
    if (Found == Key && loadAcquire(Each.IsReady))
      return &Each.Value;
    // One that is not ready is passed over, as nothing here may wait.
    if (!Found && compareExchange(Each.Key, Found, Key)) {
      Each.Value = Make();
      storeRelease(Each.IsReady, true);
      return &Each.Value;
    }
  }
  return nullptr;
}

constinit Slot<Bytes> Files[256];
constinit Slot<Bytes> Names[16384];

/// Its headers and its build id tell one version of a file from another.
constexpr size_t IdentifyingSize = 1024;

/// Empty if the file is no longer the one that was loaded. It stays mapped, as
/// names point into it.
Bytes mapFile(const dl_find_object &Object) {
  SignalsBlocked Blocked;
  const char *Path = Object.dlfo_link_map->l_name;
  long File = systemCall(SYS_openat, AT_FDCWD, *Path ? Path : "/proc/self/exe",
                         O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return {};
  struct stat Status;
  long Mapped = systemCall(SYS_fstat, File, &Status)
                    ?: systemCall(SYS_mmap, 0, Status.st_size, PROT_READ,
                                  MAP_PRIVATE, File, 0);
  systemCall(SYS_close, File);
  if (Mapped < 0)
    return {};
  Bytes Image = {reinterpret_cast<const uint8_t *>(Mapped),
                 size_t(Status.st_size)};
  uint8_t Loaded[IdentifyingSize];
  if (!*Path ||
      (Image.Size >= sizeof Loaded &&
       loadSafely(reinterpret_cast<uintptr_t>(Object.dlfo_map_start), Loaded) &&
       !differ(Loaded, Image.Data, sizeof Loaded)))
    return Image;
  unmapMemory(Image.Data, Image.Size);
  return {};
}

/// Empty unless all of it is in the file.
Bytes slice(Bytes File, uint64_t Offset, uint64_t Size) {
  if (Offset > File.Size || Size > File.Size - Offset)
    return {};
  return {File.Data + Offset, Size};
}

Bytes stringAt(Bytes Strings, size_t Offset) {
  size_t End = Offset;
  while (End < Strings.Size && Strings.Data[End] &&
         End - Offset <= format::MaxValueSize)
    ++End;
  // Half a mangled name says nothing.
  return End - Offset > format::MaxValueSize
             ? Bytes()
             : slice(Strings, Offset, End - Offset);
}

/// Of several names for one function, such as `puts` and `_IO_puts`, the
/// shortest is the one that programs use.
void search(Bytes Symbols, Bytes Strings, uint64_t Offset, Wanted Kind,
            Bytes &Best) {
  for (size_t At = 0; At + sizeof(Elf64_Sym) <= Symbols.Size;
       At += sizeof(Elf64_Sym)) {
    auto Symbol = load<Elf64_Sym>(Symbols.Data + At);
    if (Kind == Wanted::Function
            ? Symbol.st_value != Offset ||
                  ELF64_ST_TYPE(Symbol.st_info) != STT_FUNC
            : Offset - Symbol.st_value - 1 >= Symbol.st_size)
      continue;
    Bytes Name = stringAt(Strings, Symbol.st_name);
    bool IsVtable =
        Name.Size > 4 &&
        !differ(Name.Data, reinterpret_cast<const uint8_t *>("_ZTV"), 4);
    if (Name.Size && IsVtable == (Kind == Wanted::Vtable) &&
        (!Best.Size || Name.Size < Best.Size))
      Best = Name;
  }
}

Bytes findSymbol(Bytes File, uint64_t Offset, Wanted Kind) {
  Bytes Best;
  if (File.Size < sizeof(Elf64_Ehdr))
    return Best;
  auto Header = load<Elf64_Ehdr>(File.Data);
  Bytes Sections =
      slice(File, Header.e_shoff, Header.e_shnum * sizeof(Elf64_Shdr));
  size_t Count = Sections.Size / sizeof(Elf64_Shdr);
  auto SectionAt = [&](size_t Index) {
    return load<Elf64_Shdr>(Sections.Data + Index * sizeof(Elf64_Shdr));
  };
  for (size_t Index = 0; Index < Count; ++Index) {
    Elf64_Shdr Table = SectionAt(Index);
    if ((Table.sh_type != SHT_SYMTAB && Table.sh_type != SHT_DYNSYM) ||
        Table.sh_link >= Count)
      continue;
    Elf64_Shdr Strings = SectionAt(Table.sh_link);
    search(slice(File, Table.sh_offset, Table.sh_size),
           slice(File, Strings.sh_offset, Strings.sh_size), Offset, Kind, Best);
  }
  return Best;
}

/// After dlclose, another library may be loaded at the same address.
uint64_t identityOf(const dl_find_object &Object) {
  uint64_t Hash = reinterpret_cast<uintptr_t>(Object.dlfo_map_start) +
                  31 * reinterpret_cast<uintptr_t>(Object.dlfo_map_end) +
                  961 * reinterpret_cast<uintptr_t>(Object.dlfo_eh_frame);
  for (const char *Letter = Object.dlfo_link_map->l_name; *Letter; ++Letter)
    Hash = 33 * Hash + *Letter;
  return Hash * 0xff51afd7ed558ccd | 1;
}

Bytes nameOf(uintptr_t Address, Wanted Kind) {
  dl_find_object Object;
  if (_dl_find_object(reinterpret_cast<void *>(Address), &Object))
    return {};
  uint64_t Identity = identityOf(Object);
  auto Find = [&] {
    const Bytes *File =
        findOrMake(Files, Identity, [&] { return mapFile(Object); });
    return File
               ? findSymbol(*File, Address - Object.dlfo_link_map->l_addr, Kind)
               : Bytes();
  };
  const Bytes *Name =
      findOrMake(Names, Identity + 4 * Address + 2 * size_t(Kind), Find);
  return Name ? *Name : Bytes();
}

} // namespace

Bytes nameOfFunction(uintptr_t Address) {
  return nameOf(Address, Wanted::Function);
}

Bytes nameOfVtable(uintptr_t Address) {
  return nameOf(Address, Wanted::Vtable);
}

} // namespace lstrace::runtime
