#include "codemap/SourceIndex.h"

#include "codemap/SymbolName.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"

using namespace llvm;

namespace lstrace {

SourceIndex::SourceIndex(const object::ObjectFile &Binary) {
  std::unique_ptr<DWARFContext> Dwarf = DWARFContext::create(
      Binary, DWARFContext::ProcessDebugRelocations::Process, nullptr, "",
      consumeError, consumeError);
  for (const std::unique_ptr<DWARFUnit> &Skeleton : Dwarf->compile_units()) {
    DWARFUnit *Unit = Skeleton->getNonSkeletonUnitDIE().getDwarfUnit();
    if (!Unit)
      continue;
    for (const DWARFDebugInfoEntry &Entry : Unit->dies()) {
      DWARFDie Die(Unit, &Entry);
      if (Die.getTag() == dwarf::DW_TAG_namespace &&
          Die.find(dwarf::DW_AT_export_symbols))
        Unspelt.insert(dwarf::toStringRef(Die.find(dwarf::DW_AT_name)));
      if (!Die.isSubprogramDIE())
        continue;
      std::optional<DWARFAddressRangesVector> Ranges =
          expectedToOptional(Die.getAddressRanges());
      if (!Ranges || Ranges->empty())
        continue;
      SymbolName Name(Die.getName(DINameKind::LinkageName));
      SourcePlace Place = {
          Die.getDeclFile(
              DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath),
          Die.getDeclLine()};
      for (const DWARFAddressRange &Range : *Ranges)
        Places.try_emplace({Range.LowPC, Name.Linkage.str()}, Place);
    }
  }
}

SourcePlace SourceIndex::find(uint64_t Start, StringRef Linkage) const {
  auto Found = Places.find({Start, Linkage.str()});
  return Found == Places.end() ? SourcePlace() : Found->second;
}

} // namespace lstrace
