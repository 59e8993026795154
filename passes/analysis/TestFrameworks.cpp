#include "analysis/TestFrameworks.h"

#include "HookCalls.h"
#include "types/DebugTypes.h"
#include "types/SourceNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace lstrace {

static bool isInFramework(const Function &F) {
  // By its symbol, which spares most functions the demangler.
  return F.getName().contains("7testing") || F.getName().contains("7doctest") ||
         F.getName().contains("5Catch");
}

/// Empty unless the callee may be a framework's.
static std::string frameworkName(const CallBase &Call, ModuleIndex &Index) {
  const Function *Target = Call.getCalledFunction();
  if (!Target || !isInFramework(*Target))
    return "";
  const Callee &Called = Index.calleeOf(*Target);
  return Called.Scope + "::" + Called.Name;
}

namespace {

/// Functions whose names start with `Prefix` take `Count` operands from the
/// parameter `First` on. `this` counts as a parameter.
struct Comparer {
  StringLiteral Prefix;
  unsigned First, Count;
};

constexpr Comparer Comparers[] = {
    {"testing::internal::EqHelper::Compare", 2, 2},
    {"testing::internal::CmpHelper", 2, 2},
    {"testing::internal::DoubleNearPredFormat", 3, 2},
    {"testing::AssertionResult::AssertionResult", 1, 1},
    {"testing::internal::PredicateFormatterFromMatcher::operator()", 2, 1},
    {"doctest::detail::ExpressionDecomposer::operator<<", 1, 1},
    {"doctest::detail::Expression_lhs::operator", 1, 1},
    {"doctest::detail::ResultBuilder::binary_assert", 1, 2},
    {"doctest::detail::ResultBuilder::unary_assert", 1, 1},
    {"doctest::detail::binary_assert", 4, 2},
    {"doctest::detail::unary_assert", 4, 1},
    {"Catch::Decomposer::operator<=", 1, 1},
    {"Catch::ExprLhs::operator", 1, 1},
    {"Catch::makeMatchExpr", 0, 1},
};

} // namespace

/// For a function of the framework's library, which has no debug info here.
static const DIType *typeInLibrary(const CallBase &Call, const Value &Argument,
                                   ModuleIndex &Index) {
  if (!Argument.getType()->isPointerTy())
    return Index.typeFor(Argument.getType(), /*IsUnsigned=*/false);
  // Those take strings, of which the wide ones are not recorded.
  if (Call.getCalledFunction()->getName().contains("PKw"))
    return nullptr;
  return Index.pointerTo(Index.basicType("char", 1, dwarf::DW_ATE_signed_char));
}

SmallVector<CheckedOperand, 2> checkedOperandsOf(CallBase &Call,
                                                 ModuleIndex &Index) {
  std::string Name = frameworkName(Call, Index);
  const Comparer *Found = find_if(Comparers, [&](const Comparer &Each) {
    return Name.starts_with(Each.Prefix);
  });
  if (Found == std::end(Comparers))
    return {};
  // A framework that is traced itself passes its operands on.
  StringRef Own = StringRef(Name).split("::").first;
  if (StringRef(Index.calleeOf(*Call.getFunction()).Scope).split("::").first ==
      Own)
    return {};
  const Callee &Called = Index.calleeOf(*Call.getCalledFunction());
  SmallVector<CheckedOperand, 2> Operands;
  unsigned First = firstArgument(Call) + Found->First;
  for (unsigned Number = First;
       Number < std::min(First + Found->Count, Call.arg_size()); ++Number) {
    Value *Argument = Call.getArgOperand(Number);
    const DIType *Type = Called.Info ? Called.parameterType(Call, Number)
                                     : typeInLibrary(Call, *Argument, Index);
    if (Type && !isAggregate(Type))
      Operands.push_back({Argument, Type});
  }
  return Operands;
}

/// Loads a member of a member, and so on, of the object that an argument points
/// at. Null if this version of the framework has none.
static Value *loadMember(IRBuilderBase &Builder, CallBase &Call,
                         unsigned Argument, ArrayRef<StringRef> Names,
                         ModuleIndex &Index) {
  const DIType *Type =
      Index.calleeOf(*Call.getCalledFunction()).parameterType(Call, Argument);
  Type = Type ? pointeeOf(Type) : nullptr;
  uint64_t Offset = 0;
  for (StringRef Name : Names) {
    if (!asRecord(Type))
      return nullptr;
    std::vector<DataMember> Members = membersOf(*asRecord(Type));
    auto Found = std::ranges::find(Members, Name, &DataMember::Name);
    if (Found == Members.end())
      return nullptr;
    Type = Found->Type;
    Offset += Found->BitOffset / 8;
  }
  return unsanitized(
      Builder.CreateLoad(Builder.getIntNTy(8 * sizeOf(Type)),
                         Builder.CreatePtrAdd(Call.getArgOperand(Argument),
                                              Builder.getInt64(Offset))));
}

static Value *hasFlag(IRBuilderBase &Builder, Value *Flags, unsigned Flag) {
  return Builder.CreateIsNotNull(Builder.CreateAnd(Flags, Flag));
}

static Value *googleTestFails(IRBuilderBase &Builder, CallBase &Call) {
  constexpr unsigned NonFatalFailure = 1, FatalFailure = 2;
  Value *Result = Call.getArgOperand(1);
  return Builder.CreateOr(
      Builder.CreateICmpEQ(Result, Builder.getInt32(NonFatalFailure)),
      Builder.CreateICmpEQ(Result, Builder.getInt32(FatalFailure)));
}

static Value *doctestFails(IRBuilderBase &Builder, CallBase &Call,
                           ModuleIndex &Index) {
  constexpr unsigned OnlyWarns = 1;
  Value *Failed = loadMember(Builder, Call, 0, {"m_failed"}, Index);
  Value *Kind = loadMember(Builder, Call, 0, {"m_at"}, Index);
  if (!Failed || !Kind)
    return nullptr;
  return Builder.CreateAnd(
      Builder.CreateIsNotNull(Failed),
      Builder.CreateNot(hasFlag(Builder, Kind, OnlyWarns)));
}

static Value *catchFails(IRBuilderBase &Builder, CallBase &Call,
                         ModuleIndex &Index) {
  constexpr unsigned ExpectsFalse = 4, MayFail = 8;
  Value *Result = loadMember(Builder, Call, 1, {"m_result"}, Index);
  Value *Flags = loadMember(Builder, Call, 0,
                            {"m_assertionInfo", "resultDisposition"}, Index);
  if (!Result || !Flags)
    return nullptr;
  Value *IsWrong = Builder.CreateICmpEQ(Builder.CreateIsNotNull(Result),
                                        hasFlag(Builder, Flags, ExpectsFalse));
  return Builder.CreateAnd(IsWrong,
                           Builder.CreateNot(hasFlag(Builder, Flags, MayFail)));
}

Value *emitReportsFailure(IRBuilderBase &Builder, CallBase &Call,
                          ModuleIndex &Index) {
  std::string Qualified = frameworkName(Call, Index);
  StringRef Name = Qualified;
  if (Name == "testing::internal::AssertHelper::AssertHelper")
    return googleTestFails(Builder, Call);
  // GoogleMock's headers report a call that no expectation allows.
  if (Name == "testing::internal::Expect")
    return Builder.CreateIsNull(Call.getArgOperand(0));
  constexpr unsigned IsStrictMock = 2;
  if (Name == "testing::internal::ReportUninterestingCall")
    return Builder.CreateICmpEQ(Call.getArgOperand(0),
                                Builder.getInt32(IsStrictMock));
  // Its library checks for calls that did not come, and returns the verdict.
  if (Name == "testing::internal::UntypedFunctionMockerBase::"
              "VerifyAndClearExpectationsLocked" ||
      Name == "testing::Mock::VerifyAndClearExpectations" ||
      Name == "testing::Mock::VerifyAndClear") {
    std::optional<BasicBlock::iterator> After =
        Call.getInsertionPointAfterDef();
    if (!After || (isa<InvokeInst>(Call) &&
                   !(*After)->getParent()->getSinglePredecessor()))
      return nullptr;
    Builder.SetInsertPoint(*After);
    return Builder.CreateIsNull(&Call);
  }
  if (Name == "doctest::detail::ResultBuilder::react")
    return doctestFails(Builder, Call, Index);
  if (Name == "doctest::detail::MessageBuilder::react") {
    constexpr unsigned ChecksOrRequires = 6;
    Value *Severity = loadMember(Builder, Call, 0, {"m_severity"}, Index);
    return Severity ? hasFlag(Builder, Severity, ChecksOrRequires) : nullptr;
  }
  if (!Name.consume_front("Catch::AssertionHandler::"))
    return nullptr;
  if (Name == "handleExpr")
    return catchFails(Builder, Call, Index);
  constexpr unsigned FailureBit = 0x10;
  if (Name == "handleMessage")
    return hasFlag(Builder, Call.getArgOperand(1), FailureBit);
  return Name.starts_with("handleUnexpected") ? Builder.getTrue() : nullptr;
}

static bool isTestBody(const DISubprogram &Info) {
  StringRef Symbol = Info.getLinkageName();
  return !isLambda(Info) &&
         (Info.getName() == "TestBody" ||
          Info.getName().starts_with("DOCTEST_ANON_FUNC") ||
          // A fixture's class has the generated name, and its member is `test`.
          ((Symbol.contains("C_A_T_C_H_T_E_S_T") ||
            Symbol.contains("CATCH2_INTERNAL_TEST")) &&
           (Info.getName() == "test" || Info.getName().starts_with("C"))));
}

/// Each framework's macro registers its test by a function of its own, whose
/// literals are the parts of the name, the file's name, and tags.
static std::string nameRegisteredBy(const Function &Registering,
                                    const DIFile &File) {
  SmallVector<StringRef> Parts;
  for (const Instruction &I : instructions(Registering))
    for (const Value *Operand : I.operand_values())
      if (StringRef Text;
          isa<GlobalVariable>(Operand) &&
          getConstantStringInfo(Operand, Text) && !Text.empty() &&
          !Text.starts_with("[") &&
          !Text.ends_with(sys::path::filename(File.getFilename())) &&
          !is_contained(Parts, Text))
        Parts.push_back(Text);
  return join(Parts, ".");
}

DenseMap<const Function *, std::string> findTests(const Module &M,
                                                  ModuleIndex &Index) {
  constexpr StringLiteral Registrars[] = {
      "testing::internal::MakeAndRegisterTestInfo",
      "testing::internal::ParameterizedTestSuiteInfo::AddTestPattern",
      "doctest::detail::regTest", "Catch::AutoReg::AutoReg"};
  std::map<std::pair<const DIFile *, unsigned>, std::string> NamesByLine;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && I.getDebugLoc() &&
          is_contained(Registrars, frameworkName(*Call, Index))) {
        const DIFile *File = I.getDebugLoc()->getFile();
        NamesByLine[{File, I.getDebugLoc().getLine()}] =
            nameRegisteredBy(F, *File);
      }

  DenseMap<const Function *, std::string> Tests;
  for (const Function &F : M)
    if (const DISubprogram *Info = F.getSubprogram();
        Info && isTestBody(*Info)) {
      const std::string &Name = NamesByLine[{Info->getFile(), Info->getLine()}];
      Tests[&F] = Name.empty() ? functionName(F) : Name;
    }
  return Tests;
}

} // namespace lstrace
