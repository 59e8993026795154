#include "NodeMarkers.h"

#include "CalleeName.h"

#include "llvm/Support/ModRef.h"

#include <bit>

using namespace llvm;
using namespace lstrace::format;

namespace lstrace {

/// It takes the tag, and then for each source its label, and a FlowSource with
/// the bytes to pass over in place of that.
static constexpr Hook Placeholder = {
    "node", [](LLVMContext &Context) {
      return FunctionType::get(Type::getInt64Ty(Context),
                               Type::getInt32Ty(Context), /*isVarArg=*/true);
    }};

CallInst *NodeMarker::emit(IRBuilderBase &Builder, FlowTag Tag,
                           ArrayRef<Source> All) {
  assert(All.size() <= MaxSources);
  SmallVector<Value *> Arguments = {
      Builder.getInt32(std::bit_cast<uint32_t>(Tag))};
  for (const Source &Each : All) {
    FlowSource Shape = {Each.FirstBit / 8 % NodeBytes, Each.FirstBit % 8,
                        std::min(Each.Bits, 8 * NodeBytes), Each.Role};
    Arguments.append(
        {Each.Label, Builder.getInt64(std::bit_cast<uint64_t>(Shape))});
  }
  CallInst *Call = emitSilentHook(Builder, Placeholder, Arguments);
  Call->getCalledFunction()->setMemoryEffects(
      MemoryEffects::inaccessibleMemOnly());
  // Merged calls would have no constants.
  Call->setCannotMerge();
  // Any node that joins the same labels will do, so the optimizer may drop,
  // move and share these.
  if (!NodeMarker{Call}.isStep())
    Call->setDoesNotAccessMemory();
  return Call;
}

std::optional<NodeMarker> NodeMarker::of(const Value &V) {
  if (calleeName(V) != LSTRACE_HOOK_PREFIX "node")
    return std::nullopt;
  return NodeMarker{const_cast<CallInst *>(cast<CallInst>(&V))};
}

static uint64_t constantAt(const CallInst &Call, unsigned Index) {
  return cast<ConstantInt>(Call.getArgOperand(Index))->getZExtValue();
}

FlowTag NodeMarker::tag() const {
  return std::bit_cast<FlowTag>(uint32_t(constantAt(*Call, 0)));
}

SmallVector<Source, NodeMarker::MaxSources> NodeMarker::sources() const {
  SmallVector<Source, MaxSources> All;
  for (unsigned Index = 1; Index < Call->arg_size(); Index += 2) {
    auto Shape = std::bit_cast<FlowSource>(constantAt(*Call, Index + 1));
    All.push_back({Call->getArgOperand(Index),
                   unsigned(8 * Shape.From + Shape.FirstBit),
                   unsigned(Shape.Bits), Shape.Role});
  }
  return All;
}

} // namespace lstrace
