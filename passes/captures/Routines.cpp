// A routine goes through its object from the start to the end. It writes the
// tokens of the usual cases by itself, with constant offsets and masks: a few
// plain bytes, a string or vector that is not cut, and what an optional holds.
// For any other case, and whenever the runtime allows it no inline work, it
// calls a hook. The hook must write the same tokens, as their hashes are
// compared.
#include "captures/Routines.h"

#include "captures/Formulas.h"
#include "captures/Rows.h"
#include "format/CaptureHooks.h"
#include "format/Packing.h"

using namespace llvm;
using namespace lstrace::format;

namespace lstrace {
namespace {

/// An object's bytes, and its address. The bytes may be a copy.
struct Object {
  Value *Data, *Address;
};

llvm::Function *routineOfElements(llvm::Module &M,
                                  const ValueDescription &Element,
                                  uint64_t Stride);
llvm::Function *routineOfPart(llvm::Module &M, PartDescription Part,
                              bool IsOutermost);

/// Each `emit` takes the cursor, and returns the one after its tokens.
class RoutineWriter {
public:
  /// An outermost object is in no container.
  RoutineWriter(llvm::Function &F, bool IsOutermost)
      : Builder(F), M(*F.getParent()), State(F.getArg(0)),
        IsOutermost(IsOutermost) {}

  Value *emitObject(Value *At, Object Of, const ValueDescription &Described) {
    return emitRange(At, Of, Described, Described.Parts, 0,
                     Described.Shown.size());
  }

  Value *emitHidden(Value *At, uint64_t Size) {
    return Size ? emitHook(Builder, LSTRACE_DECLARED(pack_hidden),
                           {State, At, Builder.getInt64(Size)})
                : At;
  }

  Object offsetBy(Object Outer, uint64_t Offset) {
    return {Builder.offsetBy(Outer.Data, Offset),
            Builder.offsetBy(Outer.Address, Offset)};
  }

  RoutineBuilder Builder;

private:
  /// `Parts` are those of the object that start from `Done` and before `End`.
  Value *emitRange(Value *At, Object Of, const ValueDescription &Described,
                   ArrayRef<PartDescription> Parts, uint64_t Done,
                   uint64_t End) {
    // An array of strings would otherwise repeat the same code for each.
    constexpr unsigned MostPartsInLine = 4;
    ArrayRef<uint8_t> Shown = Described.Shown;
    while (!Parts.empty()) {
      const PartDescription &Part = Parts.front();
      uint64_t Start = Part.Place.Offset;
      uint64_t PartEnd = std::min<uint64_t>(Start + Part.Place.Size, End);
      Parts = Parts.drop_front();
      if (Start > Done)
        At = emitBytes(At, offsetBy(Of, Done), Shown.slice(Done, Start - Done));
      Start = std::max(Start, Done);
      Done = std::max(Start, PartEnd);
      if (Part.Place.Kind == PartKind::VirtualBase) {
        ArrayRef Inside = Parts.take_while([&](const PartDescription &Each) {
          return Each.Place.Offset < Done;
        });
        Parts = Parts.drop_front(Inside.size());
        At = Builder.branch(
            emitIsInPlace(Of, Part.Place),
            [&] { return emitRange(At, Of, Described, Inside, Start, Done); },
            [&] { return emitHidden(At, Done - Start); });
      } else if (!isHashed(Part.Place.Kind) || Done - Start < Part.Place.Size) {
        At = emitHidden(At, Done - Start);
      } else if (Object Own = offsetBy(Of, Start);
                 Described.hashCount() > MostPartsInLine) {
        At = Builder.CreateCall(
            routineOfPart(M, Part, IsOutermost),
            {State, At, Own.Data, Own.Address, Builder.getInt64(1)});
      } else {
        At = emitPart(At, Own, Part);
      }
    }
    return emitBytes(At, offsetBy(Of, Done), Shown.slice(Done, End - Done));
  }

  Value *emitIsInPlace(Object Of, const PartPlace &Base) {
    return Builder.CreateIsNotNull(
        emitHook(Builder, LSTRACE_DECLARED(is_base_in_place),
                 {Builder.loadAt(Builder.getInt64Ty(), Of.Data, Base.Anchor),
                  Builder.getInt64(Base.Detail),
                  Builder.getInt64(Base.Offset - Base.Anchor)}));
  }

  Value *emitBytes(Value *At, Object Of, ArrayRef<uint8_t> Shown) {
    // Zeros stand for padding, unless a token of its own takes less room.
    constexpr size_t LongPadding = 16;
    const auto *Gap = std::search_n(Shown.begin(), Shown.end(), LongPadding, 0);
    if (Gap == Shown.end())
      return Shown.empty() ? At : emitRun(At, Of, Shown);
    size_t Start = Gap - Shown.begin(), End = Start;
    while (End < Shown.size() && !Shown[End])
      ++End;
    At = emitHidden(emitBytes(At, Of, Shown.take_front(Start)), End - Start);
    return emitBytes(At, offsetBy(Of, End), Shown.drop_front(End));
  }

  /// One Bytes token.
  Value *emitRun(Value *At, Object Of, ArrayRef<uint8_t> Shown) {
    auto ByHook = [&]() -> Value * {
      return emitHook(Builder, LSTRACE_DECLARED(pack_bytes),
                      {State, At, Of.Data, Of.Address,
                       Builder.getInt64(Shown.size()), maskConstant(M, Shown)});
    };
    if (Shown.size() > MaxInlineRun)
      return ByHook();
    return Builder.attempt(
        [&](BasicBlock *Otherwise) {
          Builder.expect(Builder.hasRoom(At), Otherwise);
          Builder.storeAt(Builder.getInt16(token(Tag::Bytes, Shown.size())), At,
                          0);
          emitMaskedCopy(Builder.offsetBy(At, TokenSize), Of.Data, Shown);
          return Builder.offsetBy(At, TokenSize + Shown.size());
        },
        ByHook);
  }

  /// In words, of which the last may overlap the one before it. The program has
  /// often just written the members, and a wider load would wait for all.
  void emitMaskedCopy(Value *To, Value *From, ArrayRef<uint8_t> Shown) {
    uint64_t Size = Shown.size();
    assert(Size && Size <= MaxInlineRun);
    uint64_t Width = std::min<uint64_t>(bit_floor(Size), sizeof(uint64_t));
    for (uint64_t Next = 0; Next < Size; Next += Width) {
      uint64_t Offset = std::min(Next, Size - Width), Mask = 0;
      std::memcpy(&Mask, &Shown[Offset], Width);
      Builder.storeAt(
          Builder.CreateAnd(
              Builder.loadAt(Builder.getIntNTy(8 * Width), From, Offset), Mask),
          To, Offset);
    }
    // The fill for unset memory stays whole, so that the reader still knows it.
    for (auto [Offset, Bits] : enumerate(Shown))
      if (Bits && Bits != UINT8_MAX) {
        Value *Byte = Builder.loadAt(Builder.getInt8Ty(), From, Offset);
        Builder.storeAt(
            Builder.CreateSelect(
                Builder.CreateICmpEQ(Byte, Builder.getInt8(UnsetByte)), Byte,
                Builder.CreateAnd(Byte, Bits)),
            To, Offset);
      }
  }

  Value *emitPart(Value *At, Object Of, const PartDescription &Part) {
    if (Part.Place.Kind == PartKind::Choice)
      return emitChoice(At, Of, Part);
    if (Part.Place.Kind == PartKind::Opaque)
      return emitIfComparing(
          [&] { return emitRun(At, Of, allShown(Part.Place.Size)); },
          [&] { return emitHidden(At, Part.Place.Size); });
    if (!Part.Container.Shape.IsView)
      return emitContainer(At, Of, Part);
    return emitIfComparing([&] { return emitRun(At, Of, membersOfView(Part)); },
                           [&] { return emitContainer(At, Of, Part); });
  }

  static std::vector<uint8_t> allShown(size_t Size) {
    return std::vector<uint8_t>(Size, UINT8_MAX);
  }

  /// A view is compared by the members that say what it looks at.
  static std::vector<uint8_t> membersOfView(const PartDescription &View) {
    std::vector<uint8_t> Used(View.Place.Size);
    SmallVector<const Formula *> Pending = {&View.Container.First,
                                            &View.Container.Count};
    while (!Pending.empty()) {
      const Formula &Next = *Pending.pop_back_val();
      if (Next.Applied == Formula::Member)
        std::fill_n(&Used[Next.Number], Next.Size, UINT8_MAX);
      append_range(Pending, make_pointer_range(Next.Operands));
    }
    return Used;
  }

  /// `Compared` writes bytes that count in a comparison, but are never shown.
  Value *emitIfComparing(RoutineBuilder::Arm Compared,
                         RoutineBuilder::Arm Recorded) {
    return Builder.branch(
        Builder.isSet(offsetof(PackState, IsComparing)),
        [&] {
          Builder.storeAt(Builder.getInt8(false), State,
                          offsetof(PackState, IsRecordable));
          return Compared();
        },
        Recorded);
  }

  Value *emitChoice(Value *At, Object Of, const PartDescription &Choice) {
    auto LoadIndex = [&] {
      return Builder.loadAt(Builder.getIntNTy(8 * Choice.Place.Detail), Of.Data,
                            Choice.Place.Anchor, /*IsVolatile=*/true);
    };
    Value *Index = LoadIndex();
    BasicBlock *Join = Builder.newBlock(), *AnyOther = Builder.newBlock();
    SwitchInst *Switch = Builder.CreateSwitch(Index, AnyOther);
    auto *End = PHINode::Create(At->getType(), Choice.Nested.size(), "", Join);
    for (auto [Number, Held] : enumerate(Choice.Nested)) {
      bool IsLast = Number + 1 == Choice.Nested.size();
      BasicBlock *Case = IsLast ? AnyOther : Builder.newBlock();
      if (!IsLast)
        Switch->addCase(Builder.getIntN(8 * Choice.Place.Detail, Number), Case);
      Builder.SetInsertPoint(Case);
      Value *After = emitObject(At, Of, Held);
      End->addIncoming(After, Builder.CreateBr(Join)->getParent());
    }
    // The index that picked the bytes must be the one that was recorded.
    Builder.SetInsertPoint(Join);
    Builder.startAnewUnless(Builder.CreateICmpEQ(Index, LoadIndex()));
    return End;
  }

  Constant *layoutOf(const PartDescription &Part) {
    const ContainerDescription &Found = Part.Container;
    const ValueDescription &Element = Part.Nested.front();
    uint64_t Stride = Found.Shape.ElementSize;
    ContainerShape Shape = Found.Shape;
    Shape.IsOutermost = IsOutermost;
    return privateConstant(
        M,
        structOf(M, ContainerLayout{{}, {}, {}, Shape},
                 {locateRoutine(M, Found.First, Found.Count),
                  Found.Shape.Kind == ContainerKind::Slots
                      ? locateRoutine(M, Found.SlotAddress, Found.InRow)
                      : nullptr,
                  Element.isPlain() ? nullptr
                                    : routineOfElements(M, Element, Stride)}));
  }

  Value *emitContainer(Value *At, Object Of, const PartDescription &Part) {
    const ContainerDescription &Found = Part.Container;
    auto ByHook = [&]() -> Value * {
      return emitHook(Builder, LSTRACE_DECLARED(pack_container),
                      {State, At, Of.Data, Of.Address, layoutOf(Part)});
    };
    if (Found.Shape.Kind != ContainerKind::Row || hasLoad(Found.First) ||
        hasLoad(Found.Count))
      return ByHook();
    const ValueDescription &Element = Part.Nested.front();
    return Builder.attempt(
        [&](BasicBlock *Otherwise) {
          RowWriter Row(Builder, {State, Of.Data, Of.Address, nullptr}, Found,
                        IsOutermost, Otherwise);
          return Element.isPlain()
                     ? Row.emitPlain(At)
                     : Row.emitEach(
                           At, *routineOfElements(M, Element,
                                                  Found.Shape.ElementSize));
        },
        ByHook);
  }

  llvm::Module &M;
  Value *State;
  bool IsOutermost;
};

llvm::Function &declareRoutine(llvm::Module &M, StringRef Identity) {
  return sharedRoutine(M, "capture", Identity,
                       IRType<CaptureRoutine>::get(M.getContext()));
}

llvm::Function *routineOfObject(llvm::Module &M,
                                const ValueDescription &Described,
                                bool IsOutermost) {
  llvm::Function &F = declareRoutine(
      M, (IsOutermost ? "outermost" : "nested") +
             identityOf(ValueDescription{Described.Shown, Described.Parts}));
  if (F.empty()) {
    RoutineWriter Writer(F, IsOutermost);
    Writer.Builder.CreateRet(
        Writer.emitObject(F.getArg(1), {F.getArg(2), F.getArg(3)}, Described));
  }
  return &F;
}

llvm::Function *routineOfPart(llvm::Module &M, PartDescription Part,
                              bool IsOutermost) {
  Part.Place.Offset = 0;
  return routineOfObject(M, {std::vector<uint8_t>(Part.Place.Size), {Part}},
                         IsOutermost);
}

/// The runtime never asks it for no elements.
llvm::Function *routineOfElements(llvm::Module &M,
                                  const ValueDescription &Element,
                                  uint64_t Stride) {
  llvm::Function &F =
      declareRoutine(M, "elements" + identityOf(Stride) + identityOf(Element));
  if (!F.empty())
    return &F;
  RoutineWriter Writer(F, /*IsOutermost=*/false);
  RoutineBuilder &Builder = Writer.Builder;
  BasicBlock *Loop = Builder.newBlock(), *Exit = Builder.newBlock();
  BasicBlock *Entry = Builder.CreateBr(Loop)->getParent();
  Builder.SetInsertPoint(Loop);
  SmallVector<PHINode *, 4> Current;
  for (Argument &Each : drop_begin(F.args())) {
    Current.push_back(Builder.CreatePHI(Each.getType(), 2));
    Current.back()->addIncoming(&Each, Entry);
  }
  Object Each = {Current[1], Current[2]};
  // Only the start of a large element is described.
  Value *At = Writer.emitHidden(Writer.emitObject(Current[0], Each, Element),
                                Stride - Element.Shown.size());
  Object Next = Writer.offsetBy(Each, Stride);
  Value *Left = Builder.CreateSub(Current[3], Builder.getInt64(1));
  for (auto [Phi, After] :
       zip_equal(Current, std::array{At, Next.Data, Next.Address, Left}))
    Phi->addIncoming(After, Builder.GetInsertBlock());
  Builder.CreateCondBr(Builder.CreateIsNull(Left), Exit, Loop);
  Builder.SetInsertPoint(Exit);
  Builder.CreateRet(At);
  return &F;
}

} // namespace

llvm::Function *routineOfObject(llvm::Module &M,
                                const ValueDescription &Described) {
  return routineOfObject(M, Described, /*IsOutermost=*/true);
}

llvm::Function *routineOfPart(llvm::Module &M, const PartDescription &Part) {
  return routineOfPart(M, Part, /*IsOutermost=*/true);
}

} // namespace lstrace
