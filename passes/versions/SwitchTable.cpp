#include "versions/SwitchTable.h"

#include "HookCalls.h"
#include "types/SourceNames.h"
#include "versions/InlinedVersions.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace lstrace {

using format::Switch;
using format::SwitchesHeader;

/// An array: the switches' memory, then the functions.
static constexpr StringLiteral PinsName = "lstrace.pins";
/// For each function, its name and its linkage name.
static constexpr StringLiteral NamesMetadata = "lstrace.switches";
/// Ahead of the program's constructors, and after its destructors.
static constexpr int RegistrationPriority = 0;

static size_t offsetOfSwitch(size_t Index) {
  return sizeof(SwitchesHeader) + Index * sizeof(Switch);
}

Value *SwitchField::load(IRBuilderBase &Builder) const {
  return unsanitized(
      Builder.CreateLoad(Builder.getInt32Ty(), Address, /*isVolatile=*/true));
}

void SwitchField::store(IRBuilderBase &Builder, Value *Word) const {
  unsanitized(Builder.CreateStore(Word, Address, /*isVolatile=*/true));
}

SwitchTable SwitchTable::create(Module &M, ArrayRef<Function *> Functions) {
  LLVMContext &Context = M.getContext();
  // Whole pages, so that mapping over them touches nothing of the program's.
  Align Page(Triple(M.getTargetTriple()).isX86() ? 4 << 10 : 64 << 10);
  auto *Pages = ArrayType::get(Type::getInt8Ty(Context),
                               alignTo(offsetOfSwitch(Functions.size()), Page));
  auto *Memory = new GlobalVariable(
      M, Pages, /*isConstant=*/false, GlobalValue::PrivateLinkage,
      Constant::getNullValue(Pages), "lstrace.switches");
  Memory->setAlignment(Page);

  SmallVector<Constant *> Pinned = {Memory};
  NamedMDNode *Names = M.getOrInsertNamedMetadata(NamesMetadata);
  for (Function *F : Functions) {
    Pinned.push_back(F);
    Names->addOperand(MDNode::get(
        Context, {MDString::get(Context, functionName(*F)),
                  MDString::get(Context, GlobalValue::dropLLVMManglingEscape(
                                             F->getName()))}));
  }
  Constant *Pins = ConstantArray::get(
      ArrayType::get(Memory->getType(), Pinned.size()), Pinned);
  new GlobalVariable(M, Pins->getType(), /*isConstant=*/true,
                     GlobalValue::ExternalLinkage, Pins, PinsName);
  return SwitchTable(Memory);
}

SwitchField SwitchTable::field(unsigned Index, size_t Offset) const {
  IRBuilder<> Folder(Memory->getContext());
  return {cast<Constant>(Folder.CreateConstInBoundsGEP1_64(
      Folder.getInt8Ty(), Memory, offsetOfSwitch(Index) + Offset))};
}

static std::string encodeBlock(const NamedMDNode &Names,
                               ArrayRef<std::set<unsigned>> Hosts) {
  std::string Block(offsetOfSwitch(Hosts.size()), '\0');
  std::vector<Switch> Switches(Hosts.size());
  for (auto [Entry, Indices] : zip_equal(Switches, Hosts)) {
    Entry.Hosts = Block.size();
    Entry.HostCount = Indices.size();
    for (uint32_t Index : Indices)
      Block.append(reinterpret_cast<const char *>(&Index), sizeof Index);
  }
  auto AddText = [&Block](const MDOperand &Text) {
    uint32_t Offset = Block.size();
    (Block += cast<MDString>(Text)->getString()) += '\0';
    return Offset;
  };
  for (auto [Index, Entry] : enumerate(Switches)) {
    Entry.Name = AddText(Names.getOperand(Index)->getOperand(0));
    Entry.LinkageName = AddText(Names.getOperand(Index)->getOperand(1));
    memcpy(&Block[offsetOfSwitch(Index)], &Entry, sizeof Entry);
  }
  SwitchesHeader Header = {
      {format::BlockKind::Switches,
       uint32_t(alignTo(Block.size(), format::SwitchAlignment))},
      uint32_t(Switches.size()),
      uint32_t(Block.size()),
      xxh3_64bits(Block),
      0};
  memcpy(Block.data(), &Header, sizeof Header);
  return Block;
}

static Function *createHookCaller(Module &M, Hook Callee,
                                  ArrayRef<Value *> Arguments) {
  LLVMContext &Context = M.getContext();
  Function *Caller = Function::createWithDefaultAttr(
      FunctionType::get(Type::getVoidTy(Context), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, 0, "__lstrace_" + Callee.Name, &M);
  IRBuilder<> Builder(BasicBlock::Create(Context, "", Caller));
  emitHook(Builder, Callee, Arguments);
  Builder.CreateRetVoid();
  return Caller;
}

PreservedAnalyses FinishVersionsPass::run(Module &M, ModuleAnalysisManager &) {
  GlobalVariable *Pins = M.getGlobalVariable(PinsName);
  NamedMDNode *Names = M.getNamedMetadata(NamesMetadata);
  if (!Pins || !Names)
    return PreservedAnalyses::all();
  Constant *Block = ConstantDataArray::getString(
      M.getContext(),
      encodeBlock(*Names, takeHosts(M, Names->getNumOperands())),
      /*AddNull=*/false);
  auto *Image = new GlobalVariable(M, Block->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, Block,
                                   "lstrace.switches.image");
  Image->setAlignment(Align::Of<SwitchesHeader>());

  Value *Memory = Pins->getInitializer()->getOperand(0);
  appendToGlobalCtors(
      M, createHookCaller(M, LSTRACE_DECLARED(load_switches), {Memory, Image}),
      RegistrationPriority);
  appendToGlobalDtors(
      M, createHookCaller(M, LSTRACE_DECLARED(unload_switches), {Memory}),
      RegistrationPriority);

  for (Value *Entry : drop_begin(Pins->getInitializer()->operand_values()))
    if (Function *Plain = M.getFunction(
            (Entry->getName() + "." + format::PlainSuffix).str())) {
      Plain->replaceAllUsesWith(Entry);
      Plain->eraseFromParent();
    }
  Pins->eraseFromParent();
  Names->eraseFromParent();
  return PreservedAnalyses::none();
}

} // namespace lstrace
