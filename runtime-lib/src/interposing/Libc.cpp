#include "interposing/Libc.h"

#include "Text.h"

#include <assert.h>
#include <gnu/lib-names.h>

namespace lstrace::runtime {
namespace {

Replacement Replacements[96];
size_t Count = 0;

template <typename Visitor> void forEachObject(Visitor Visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *Each, size_t, void *Opaque) {
        (*static_cast<Visitor *>(Opaque))(
            LoadedObject{Each->dlpi_addr, Each->dlpi_phdr, Each->dlpi_phnum});
        return 0;
      },
      &Visit);
}

/// Calls `Visit(Symbol, IsDefault)` for each version of the symbol.
template <typename Visitor>
void forEachVersion(const LoadedObject &Library, Text Name, Visitor Visit) {
  struct HashTable {
    uint32_t BucketCount, FirstSymbol, FilterWords, FilterShift;
  };
  const auto *Table = Library.table<HashTable>(DT_GNU_HASH);
  const auto *Buckets = reinterpret_cast<const uint32_t *>(
      reinterpret_cast<const uintptr_t *>(Table + 1) + Table->FilterWords);
  const uint32_t *Hashes = Buckets + Table->BucketCount - Table->FirstSymbol;
  uint32_t Hash = 5381;
  for (char Letter : Name)
    Hash = Hash * 33 + Letter;

  constexpr ElfW(Versym) IsOldVersion = 0x8000;
  auto *Symbols = Library.table<ElfW(Sym)>(DT_SYMTAB);
  const auto *Versions = Library.table<ElfW(Versym)>(DT_VERSYM);
  const char *Names = Library.table<char>(DT_STRTAB);
  // A hash's lowest bit ends its bucket.
  for (uint32_t Index = Buckets[Hash % Table->BucketCount]; Index;
       Index = Hashes[Index] & 1 ? 0 : Index + 1)
    if ((Hashes[Index] ^ Hash) <= 1 && Name == Names + Symbols[Index].st_name)
      Visit(Symbols[Index], !(Versions[Index] & IsOldVersion));
}

bool protectPages(uintptr_t Start, uintptr_t End, int Access) {
  Start &= -pageSize();
  return !systemCall(SYS_mprotect, Start, End - Start, Access);
}

} // namespace

const ElfW(Phdr) * LoadedObject::segment(uint32_t Type,
                                         const void *Address) const {
  uintptr_t Offset = reinterpret_cast<uintptr_t>(Address) - Base;
  for (const auto *Each = Headers; Each != Headers + HeaderCount; ++Each)
    if (Each->p_type == Type &&
        (!Address || Offset - Each->p_vaddr < Each->p_memsz))
      return Each;
  return nullptr;
}

uintptr_t LoadedObject::number(int64_t Tag) const {
  const ElfW(Phdr) *Dynamic = segment(PT_DYNAMIC);
  if (!Dynamic)
    return 0;
  const auto *Entry = reinterpret_cast<ElfW(Dyn) *>(Base + Dynamic->p_vaddr);
  while (Entry->d_tag != DT_NULL && Entry->d_tag != Tag)
    ++Entry;
  return Entry->d_tag == Tag ? Entry->d_un.d_val : 0;
}

const Replacement *replacementAt(const void *Address) {
  auto Wanted = reinterpret_cast<uintptr_t>(Address);
  for (const Replacement *Each = Replacements; Each != Replacements + Count;
       ++Each)
    if (Wanted - Each->Old < Each->OldSize || Wanted == Each->New)
      return Each;
  return nullptr;
}

Interposer::Interposer() {
  bool IsProgram = true;
  forEachObject([&](const LoadedObject &Each) {
    if (Each.segment(PT_LOAD, reinterpret_cast<void *>(protectPages))) {
      IsPermanent = IsProgram || Each.number(DT_FLAGS_1) & DF_1_NODELETE;
      IsAhead = !Libc.Headers;
    }
    if (uintptr_t Name = Each.number(DT_SONAME);
        Name && Text(Each.table<char>(DT_STRTAB) + Name) == LIBC_SO)
      Libc = Each;
    IsProgram = false;
  });
}

void Interposer::add(const char *Name, void *With, void *&Original) {
  assert(Count < sizeof Replacements / sizeof *Replacements);
  forEachVersion(Libc, Name, [&](const ElfW(Sym) & Symbol, bool IsDefault) {
    if (!IsDefault)
      return;
    uintptr_t Old = Libc.Base + Symbol.st_value;
    Original = reinterpret_cast<void *>(Old);
    if (!With)
      return;
    Replacements[Count++] = {Name, Old, Symbol.st_size,
                             reinterpret_cast<uintptr_t>(With)};
    Lowest = min(Lowest, Old);
    Highest = max(Highest, Old);
  });
}

uintptr_t Interposer::replacementOf(uintptr_t Function) const {
  if (Function < Lowest || Function > Highest)
    return 0;
  for (size_t Index = 0; Index < Count; ++Index)
    if (Replacements[Index].Old == Function)
      return Replacements[Index].New;
  return 0;
}

/// For lazy binding, dlsym, and libraries that are loaded later.
bool Interposer::rewriteSymbols() {
  const ElfW(Phdr) &Holder =
      *Libc.segment(PT_LOAD, Libc.table<void>(DT_SYMTAB));
  uintptr_t Start = Libc.Base + Holder.p_vaddr, End = Start + Holder.p_memsz;
  const ElfW(Phdr) *Properties = Libc.segment(PT_GNU_PROPERTY);
  const auto *Note = reinterpret_cast<const ElfW(Nhdr) *>(
      Properties ? Libc.Base + Properties->p_vaddr : 0);
  int Access = PROT_READ |
               (Holder.p_flags & PF_X ? protectionOfCode(Note) : 0) |
               (Holder.p_flags & PF_W ? PROT_WRITE : 0);
  if (!protectPages(Start, End, Access | PROT_WRITE))
    return false;
  // Nearly every page of the table is written. One call copies them all.
  auto Symbols = reinterpret_cast<uintptr_t>(Libc.table<void>(DT_SYMTAB));
  auto Names = reinterpret_cast<uintptr_t>(Libc.table<void>(DT_STRTAB));
  if (Symbols < Names && Names <= End)
    systemCall(SYS_madvise, Symbols & -pageSize(),
               Names - (Symbols & -pageSize()), MADV_POPULATE_WRITE);
  for (const Replacement *Each = Replacements; Each != Replacements + Count;
       ++Each)
    forEachVersion(Libc, Each->Name, [&](ElfW(Sym) & Symbol, bool) {
      if (Libc.Base + Symbol.st_value == Each->Old)
        storeRelease(Symbol.st_value, Each->New - Libc.Base);
    });
  protectPages(Start, End, Access);
  return true;
}

bool Interposer::rewriteBindings(const LoadedObject &Importer) {
  uintptr_t GuardedStart = 0, GuardedEnd = 0;
  if (const ElfW(Phdr) *Guarded = Importer.segment(PT_GNU_RELRO)) {
    GuardedStart = Importer.Base + Guarded->p_vaddr;
    GuardedEnd = (GuardedStart + Guarded->p_memsz) & -pageSize();
  }
  bool IsUnguarded = false, IsWhole = true;
  auto Rewrite = [&](int64_t Table, int64_t Size, size_t First) {
    const auto *Relocations = Importer.table<ElfW(Rela)>(Table);
    size_t End = Importer.number(Size) / sizeof *Relocations;
    for (size_t Index = First; Index < End; ++Index) {
      uintptr_t Address = Importer.Base + Relocations[Index].r_offset;
      if (!ELF64_R_SYM(Relocations[Index].r_info) || Address % sizeof Address)
        continue;
      auto *Slot = reinterpret_cast<uintptr_t *>(Address);
      uintptr_t Bound = loadAcquire(*Slot);
      uintptr_t New = replacementOf(Bound);
      if (!New)
        continue;
      bool IsGuarded = Address >= GuardedStart && Address < GuardedEnd;
      if (IsGuarded && !IsUnguarded)
        IsUnguarded =
            protectPages(GuardedStart, GuardedEnd, PROT_READ | PROT_WRITE);
      if (IsGuarded ? IsUnguarded
                    : Importer.segment(PT_LOAD, Slot)->p_flags & PF_W)
        storeRelease(*Slot, New);
      else
        IsWhole = false;
    }
  };
  Rewrite(DT_RELA, DT_RELASZ, Importer.number(DT_RELACOUNT));
  Rewrite(DT_JMPREL, DT_PLTRELSZ, 0);
  if (IsUnguarded)
    protectPages(GuardedStart, GuardedEnd, PROT_READ);
  return IsWhole;
}

bool Interposer::apply() {
  bool IsWhole = rewriteSymbols();
  forEachObject(
      [&](const LoadedObject &Each) { IsWhole &= rewriteBindings(Each); });
  return IsWhole;
}

} // namespace lstrace::runtime
