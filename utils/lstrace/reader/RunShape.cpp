#include "reader/RunShape.h"

#include "reader/Symbols.h"

using namespace llvm;

namespace lstrace {

static void noteOverwriting(const RunEvent &Each, RunShape &Shape) {
  const Site &Where = *Each.Where;
  // A captured change stores only the part that differs.
  bool IsPartial = Each.IsCaptured && Each.MayBeNoEvent;
  bool TargetVaries =
      Where.Kind == EventKind::Change &&
      Each.Fields[1].Encoding != format::FieldEncoding::Constant;
  Shape.Supersedes &=
      !IsPartial && !TargetVaries && Where.Kind != EventKind::Operand;
  size_t Index = Each.Fields.size() - Where.trailingFields();
  for (const Hole &Open : Where.Holes) {
    if (Open.Earlier) {
      Shape.Supersedes = false;
      return;
    }
    const format::Field &Field = Each.Fields[Index++];
    if (Field.Encoding == format::FieldEncoding::Constant)
      continue;
    if (!Shape.Subscripted) {
      Shape.Subscripted = &Each;
      Shape.Subscript = Index - 1;
    }
    const format::Field &First = Shape.Subscripted->Fields[Shape.Subscript];
    Shape.Supersedes &=
        First.Encoding == Field.Encoding && First.offset() == Field.offset();
  }
}

RunShape RunShape::of(ArrayRef<RunEvent> Events) {
  RunShape Shape;
  int32_t &Depth = Shape.FinalDepth;
  size_t Groups = Events.size();
  for (const RunEvent &Each : Events) {
    EventKind Kind = Each.Where->Kind;
    Groups -= Each.StoresAfter != 0;
    Shape.CanBeMasked &= traitsOf(Kind).Name != nullptr;
    Shape.Shown += !has(Kind, format::IsHidden);
    Shape.Ends += has(Kind, format::EndsCall);
    Shape.MovesCoroutine |=
        Each.Where->Owner->IsCoroutine &&
        has(Kind, format::PushesCall | format::PopsCall | format::IsHop);
    if (Each.opens()) {
      ++Depth;
      Shape.LeftOpen.push_back(Kind == EventKind::Enter ? Shape.Entries++
                                                        : UINT32_MAX);
    } else if (!has(Kind, format::PopsCall)) {
      Shape.TouchesLowest |=
          Depth == Shape.LowestDepth && Kind != EventKind::Allocate;
    } else if (--Depth < Shape.LowestDepth) {
      Shape.LowestDepth = Depth;
      Shape.TouchesLowest = false;
    } else {
      Shape.LeftOpen.pop_back();
    }
    noteOverwriting(Each, Shape);
  }
  assert(std::ssize(Shape.LeftOpen) == Depth - Shape.LowestDepth);
  Shape.CanBeMasked &= Groups <= MaxGroups;
  Shape.StartsWithArgument =
      !Events.empty() && Events.front().Where->isArgument();
  return Shape;
}

} // namespace lstrace
