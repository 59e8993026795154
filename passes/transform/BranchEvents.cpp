#include "transform/BranchEvents.h"

#include "analysis/ControlDependence.h"
#include "transform/ValueOperands.h"
#include "types/DebugTypes.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

/// A condition that spans several lines has each part's line on what computes
/// that part. The branch itself may have the line of the `if`.
static void moveToTest(Tracker &Call, Instruction &Test) {
  const auto *Tested = dyn_cast<Instruction>(Test.getOperand(0));
  bool HasLine = Tested && !isa<PHINode>(Tested) && Tested->getDebugLoc() &&
                 Tested->getDebugLoc().getLine();
  Call.moveTo(&Test, HasLine ? *Tested : Test);
}

/// The number that a `switch` tests may be skipped. It is replaced by the place
/// of its label among the switch's, which shows as "case 3" or "default".
static Value *wayTaken(Tracker &Call, SwitchInst &Switch, const DIType *&Type) {
  IRBuilder<> &Builder = Call.Builder;
  DIBuilder Types(*Switch.getModule());
  SmallVector<Metadata *> Names = {Types.createEnumerator("default", 0)};
  Value *Way = Builder.getInt32(0);
  for (const auto &Case : Switch.cases()) {
    // Labels that share their code are one way.
    auto First = *find_if(Switch.cases(), [&](const auto &Other) {
      return Other.getCaseSuccessor() == Case.getCaseSuccessor();
    });
    Names.push_back(Types.createEnumerator(
        "case " +
            toString(Case.getCaseValue()->getValue(), 10, /*Signed=*/true),
        Case.getSuccessorIndex()));
    Way = Builder.CreateSelect(
        Builder.CreateICmpEQ(Switch.getCondition(), Case.getCaseValue()),
        Builder.getInt32(First.getSuccessorIndex()), Way);
  }
  Type = Types.createEnumerationType(
      nullptr, "label", nullptr, 0, 32, 0, Types.getOrCreateArray(Names),
      const_cast<DIType *>(Call.Index.typeFor(Way->getType(), true)));
  return Way;
}

static format::SiteId logTest(Tracker &Call, const UserTest &Test) {
  moveToTest(Call, *Test.At);
  IRBuilder<> &Builder = Call.Builder;
  format::Site Event = Call.site(format::EventKind::Branch);
  Value *Tested = Test.At->getOperand(0);
  const DIType *Type = Call.Index.basicType("bool", 1, dwarf::DW_ATE_boolean);
  if (Call.Index.SecretSwitches.contains(Test.At)) {
    Tested = wayTaken(Call, cast<SwitchInst>(*Test.At), Type);
    append_range(Event.Cases, seq(1U, Test.At->getNumSuccessors()));
  } else if (auto *Switch = dyn_cast<SwitchInst>(Test.At)) {
    Type = Test.Type;
    Tested =
        Builder.CreateZExtOrTrunc(Tested, Builder.getIntNTy(8 * sizeOf(Type)));
    unsigned Width = std::min(Tested->getType()->getIntegerBitWidth(), 64U);
    for (const auto &Case : Switch->cases())
      Event.Cases.push_back(
          Case.getCaseValue()->getValue().zextOrTrunc(Width).getZExtValue());
  } else {
    Event.Cases = {1};
    if (Test.IsInverted)
      Tested = Builder.CreateNot(Tested);
  }
  Event.Type = Call.Symbols.type(Type);
  return Call.log(MarkerEvent::Branch, Event,
                  fromRegister(Call, Tested, Type, Event));
}

/// As format::Guard counts them.
static uint32_t wayOf(const UserTest &Test, unsigned Successor) {
  return isa<SwitchInst>(Test.At) ? Successor
                                  : (Successor == 0) != Test.IsInverted;
}

static format::SiteId siteOf(const Marker &Event) {
  return cast<ConstantInt>(Event.site())->getZExtValue();
}

namespace {

/// The blocks that have the same decisions.
struct RegionParts {
  std::set<uint32_t> Lines;
  SmallVector<format::SiteId> Sites;
};

} // namespace

static void addParts(const BasicBlock &Block, RegionParts &Parts) {
  const DIFile *File = Block.getParent()->getSubprogram()->getFile();
  for (const Instruction &I : Block) {
    if (std::optional<Marker> Event = Marker::of(I)) {
      if (Event->kind())
        Parts.Sites.push_back(siteOf(*Event));
    } else if (const DebugLoc &At = I.getDebugLoc();
               At && At.getLine() && At->getFile() == File &&
               !I.isLifetimeStartOrEnd()) {
      Parts.Lines.insert(At.getLine());
    }
  }
}

void addBranchEvents(Tracker &Call, ArrayRef<UserTest> Tests) {
  SmallVector<format::SiteId> Sites;
  for (const UserTest &Test : Tests)
    Sites.push_back(logTest(Call, Test));

  std::map<std::set<Decision>, RegionParts> Regions;
  auto Decisions = findControlDependences(Call.F, Tests);
  for (const BasicBlock &Block : Call.F)
    if (auto Found = Decisions.find(&Block); Found != Decisions.end())
      addParts(Block, Regions[Found->second]);
  for (const auto &[Deciding, Parts] : Regions) {
    format::Region Added = {Call.id()};
    Added.Lines.assign(Parts.Lines.begin(), Parts.Lines.end());
    for (auto [Test, Successor] : Deciding) {
      if (Test == Decision::Entry)
        Added.RunsOnEntry = true;
      else
        Added.Guards.push_back({Sites[Test], wayOf(Tests[Test], Successor)});
    }
    Call.Symbols.addRegion(std::move(Added), Parts.Sites);
  }
}

} // namespace lstrace
