#include "flow/Sources.h"

#include "LLVMCompat.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/Support/ModRef.h"

#include <bit>

#define DEBUG_TYPE "lstrace-flow"

using namespace llvm;
using namespace lstrace::format;

STATISTIC(Nodes, "Places that append a flow node");

namespace lstrace {

void Sources::add(const Source &More) {
  if (!is_contained(All, More))
    All.push_back(More);
}

void Sources::add(const Sources &More, SourceRole As) {
  for (Source Each : More.All) {
    // What located a condition's value is neither an address nor a condition
    // of this one.
    if (As == SourceRole::Condition && Each.Role == SourceRole::Address)
      continue;
    if (Each.Role == SourceRole::Data)
      Each.Role = As;
    IsWindow &= Each.Role != SourceRole::Data;
    add(Each);
  }
}

Sources Sources::data() const {
  Sources Kept = *this;
  erase_if(Kept.All,
           [](const Source &Each) { return Each.Role != SourceRole::Data; });
  return Kept;
}

CallInst *emitFlowHook(IRBuilderBase &Builder, Hook Callee,
                       ArrayRef<Value *> Arguments, Reads Reach) {
  CallInst *Call = emitSilentHook(Builder, Callee, Arguments);
  Function &Declared = *Call->getCalledFunction();
  // A step labels memory that it does not write. Unless that counts as a write,
  // the optimizer lets a copy share its original's memory, and so its labels.
  bool Relabels = Callee.Name == LSTRACE_DECLARED(flow_step).Name;
  Declared.setMemoryEffects(
      MemoryEffects::inaccessibleMemOnly() |
      MemoryEffects::argMemOnly(Relabels ? ModRefInfo::ModRef
                                         : ModRefInfo::Ref) |
      (Reach == Reads::Anything ? MemoryEffects::readOnly()
                                : MemoryEffects::none()));
  for (const Argument &Parameter : Declared.args())
    if (Parameter.getType()->isPointerTy())
      setNoCapture(Declared, Parameter.getArgNo());
  return Call;
}

static Value *advance(IRBuilderBase &Builder, Value *Named, unsigned Bytes) {
  if (!Bytes)
    return Named;
  return Builder.CreateOr(
      Builder.CreateAnd(Named, nodeOf(UINT64_MAX)),
      Builder.CreateAnd(Builder.CreateAdd(Named, Builder.getInt64(Bytes)),
                        NodeBytes - 1));
}

/// A FlowSource that has all but its label.
static uint64_t shapeOf(const Source &Each) {
  return std::bit_cast<uint64_t>(FlowSource{
      0, Each.FirstBit % 8, std::min(Each.Bits, 8 * NodeBytes), Each.Role});
}

Value *emitLabelLoad(IRBuilderBase &Builder, const Instruction &Access,
                     Value *Pointer, unsigned Bits, const Sources &Located) {
  SmallVector<Source> Locators(Located.data().All);
  if (Locators.size() > MostLocators) {
    Locators[MostLocators - 1] =
        *joinRole(Builder, ArrayRef(Locators).drop_front(MostLocators - 1),
                  SourceRole::Data);
    Locators.truncate(MostLocators);
  }
  SmallVector<Value *> Arguments = {Pointer, nullptr};
  uint64_t Shapes = 0;
  for (auto [Index, Each] : enumerate(Locators)) {
    Shapes |= shapeOf(Each) >> 48 << 16 * Index;
    Arguments.push_back(advance(Builder, Each.Label, Each.FirstBit / 8));
  }
  Arguments[1] = Builder.getInt64(Shapes);
  Arguments.resize(2 + MostLocators, PoisonValue::get(Builder.getInt64Ty()));
  Hook Load = Bits == 8    ? LSTRACE_DECLARED(flow_load_1)
              : Bits == 32 ? LSTRACE_DECLARED(flow_load_4)
              : Bits == 64 ? LSTRACE_DECLARED(flow_load_8)
                           : LSTRACE_DECLARED(flow_load);
  if (Load.Name == LSTRACE_DECLARED(flow_load).Name)
    Arguments.push_back(Builder.getInt64(Bits / 8));
  CallInst *Call = emitFlowHook(Builder, Load, Arguments);
  // It appends only nodes that join, so it can go if its label is not used.
  if (!Access.isVolatile() && !Access.isAtomic())
    Call->setOnlyReadsMemory();
  return Call;
}

void emitLabelStore(IRBuilderBase &Builder, Value *Pointer, unsigned Bits,
                    Value *Named) {
  if (Bits == 8)
    emitFlowHook(Builder, LSTRACE_DECLARED(flow_store_1), {Pointer, Named});
  else if (Bits == 32)
    emitFlowHook(Builder, LSTRACE_DECLARED(flow_store_4), {Pointer, Named});
  else if (Bits == 64)
    emitFlowHook(Builder, LSTRACE_DECLARED(flow_store_8), {Pointer, Named});
  else
    emitFlowHook(Builder, LSTRACE_DECLARED(flow_store),
                 {Pointer, Builder.getInt64(Bits / 8), Named});
}

Value *encode(IRBuilderBase &Builder, const Source &Each) {
  return Builder.CreateOr(advance(Builder, Each.Label, Each.FirstBit / 8),
                          shapeOf(Each));
}

std::optional<Source> joinRole(IRBuilderBase &Builder, ArrayRef<Source> All,
                               SourceRole Role) {
  SmallVector<Source> Joined;
  for (Source Each : All)
    if (std::exchange(Each.Role, SourceRole::Data) == Role)
      Joined.push_back(Each);
  if (Joined.empty())
    return std::nullopt;
  while (Joined.size() > 1) {
    size_t Count = std::min<size_t>(Joined.size(), NodeMarker::MaxSources);
    Value *Node = emitNode(Builder, {}, ArrayRef(Joined).take_back(Count));
    Joined.pop_back_n(Count);
    Joined.push_back({Node, 0, 1});
  }
  Joined.front().Role = Role;
  return Joined.front();
}

Value *emitNode(IRBuilderBase &Builder, FlowTag Tag, ArrayRef<Source> Given) {
  SmallVector<Source> All(Given);
  for (SourceRole Role : {SourceRole::Context, SourceRole::Condition,
                          SourceRole::Address, SourceRole::Data}) {
    if (All.size() <= NodeMarker::MaxSources)
      break;
    std::optional<Source> Joined = joinRole(Builder, All, Role);
    erase_if(All, [&](const Source &Each) { return Each.Role == Role; });
    if (Joined)
      All.push_back(*Joined);
    assert((Role != SourceRole::Data || !Tag.IsCopy) && "a copy has few parts");
  }
  ++Nodes;
  return NodeMarker::emit(Builder, Tag, All);
}

Value *emitCopyOf(IRBuilderBase &Builder, ArrayRef<Source> Parts) {
  SmallVector<Source> Next;
  for (const Source &Each : Parts) {
    if (Next.size() == NodeMarker::MaxSources) {
      unsigned Bits = 0;
      for (const Source &Done : Next)
        Bits += Done.Bits;
      Next = {{emitCopyOf(Builder, Next), 0, Bits}};
    }
    Next.push_back(Each);
  }
  return emitNode(Builder, {FlowTag::NoSite, /*IsCopy=*/true}, Next);
}

Value *emitStep(IRBuilderBase &Builder, uint32_t Site, const Sources &From,
                unsigned Bits) {
  return emitNode(Builder,
                  {Site, From.IsWindow && From.All.front().Bits >= Bits},
                  From.All);
}

Value *emitLabel(IRBuilderBase &Builder, const Sources &From, unsigned Bits) {
  if (From.All.empty())
    return Builder.getInt64(ConstantLabel);
  // Whoever reads all of the new value then reads all of the old.
  const Source &First = From.All.front();
  if (From.All.size() == 1 && First.Role == SourceRole::Data &&
      First.Bits == Bits && First.FirstBit % 8 == 0)
    return advance(Builder, First.Label, First.FirstBit / 8);
  return emitStep(Builder, FlowTag::NoSite, From, Bits);
}

} // namespace lstrace
