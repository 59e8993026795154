#include "captures/Layouts.h"

#include "captures/RoutineBuilder.h"
#include "captures/Routines.h"

using namespace llvm;

namespace lstrace {

/// Null if there are no elements.
static Constant *arrayOf(Module &M, ArrayRef<Constant *> Elements) {
  if (Elements.empty())
    return nullptr;
  return privateConstant(
      M, ConstantArray::get(
             ArrayType::get(Elements.front()->getType(), Elements.size()),
             Elements));
}

static Constant *layoutOf(Module &M, const ValueDescription &Described) {
  assert(Described.Shown.size() <= format::MaxValueSize);
  assert(is_sorted(map_range(Described.Parts, [](const PartDescription &Part) {
    return Part.Place.Offset;
  })));
  SmallVector<Constant *> Parts, Subclasses;
  uint32_t Hashes = 0;
  for (const PartDescription &Part : Described.Parts) {
    bool IsHashed = isHashed(Part.Place.Kind);
    Parts.push_back(structOf(M, format::PartLayout{{}, Part.Place, Hashes},
                             {IsHashed ? routineOfPart(M, Part) : nullptr}));
    Hashes += IsHashed;
  }
  for (const ValueDescription &Subclass : Described.Subclasses)
    Subclasses.push_back(layoutOf(M, Subclass));
  bool HasText = any_of(Described.Parts, [](const PartDescription &Part) {
    return isText(Part.Place.Kind);
  });
  return structOf(M,
                  format::TypeLayout{{},
                                     {},
                                     {},
                                     {},
                                     uint32_t(Described.Shown.size()),
                                     uint32_t(Parts.size()),
                                     uint32_t(Subclasses.size()),
                                     Described.VtableHash},
                  {HasText ? nullptr : routineOfObject(M, Described),
                   maskConstant(M, Described.Shown), arrayOf(M, Parts),
                   arrayOf(M, Subclasses)});
}

void compileDescriptions(Module &M) {
  for (GlobalVariable &Global : make_early_inc_range(M.globals()))
    if (std::optional<ValueDescription> Described = descriptionIn(Global)) {
      if (!Global.use_empty())
        Global.replaceAllUsesWith(privateConstant(M, layoutOf(M, *Described)));
      Global.eraseFromParent();
    }
}

} // namespace lstrace
