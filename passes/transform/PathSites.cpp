#include "transform/PathSites.h"

#include "analysis/TypeQueries.h"
#include "transform/ValueOperands.h"
#include "types/SourceNames.h"

using namespace llvm;
using lstrace::format::EventKind;
using lstrace::format::StepKind;
using lstrace::format::StepSource;

namespace lstrace {

const DIType *shownType(const Variable &Local) {
  return isReference(Local.type()) ? pointeeOf(Local.type()) : Local.type();
}

static format::Variable describe(SymbolTable &Symbols, const Variable &Local) {
  return {.Name = Symbols.string(Local.name()),
          .Type = Symbols.type(shownType(Local)),
          .IsParameter = Local.isParameter(),
          .IsIndirect = Local.isReference(),
          .Line = Local.Info->getLine(),
          .Column = Local.Column,
          .LastLine = Local.LastLine};
}

format::VariableId variableId(Tracker &Call, const Variable &Local) {
  return Call.Symbols.variable(describe(Call.Symbols, Local));
}

/// What a pointer parameter points at is no parameter.
static format::VariableId rootId(Tracker &Call, const Place &Target) {
  const PathRoot &Root = Target.Root;
  SymbolTable &Symbols = Call.Symbols;
  if (Root.Is == PathRoot::Local && Target.IsInRoot)
    return variableId(Call, *Root.Source);
  format::Variable Described;
  if (Root.Is == PathRoot::Local)
    Described = describe(Symbols, *Root.Source);
  else if (Root.Is != PathRoot::Unnamed)
    Described = {Symbols.string(Root.Name), Symbols.type(Root.Type)};
  // A pointer's type does not name its target's layout. The reader finds that
  // by its name, to put the object together from the stores to its members.
  const DIType *RootType =
      Root.Is == PathRoot::Local ? shownType(*Root.Source) : Root.Type;
  if (RootType && isPointer(RootType) && asRecord(pointeeOf(RootType)))
    Symbols.type(pointeeOf(RootType));
  Described.IsParameter = false;
  Described.IsIndirect = true;
  Described.IsGlobal = Root.Is == PathRoot::Global;
  return Symbols.variable(Described);
}

static Value *evaluate(IRBuilder<> &Builder, const LinearSum &Sum) {
  Value *Total = nullptr;
  for (LinearSum::Term Term : Sum.Terms) {
    Value *Part = Builder.CreateSExtOrTrunc(Term.Value, Builder.getInt64Ty());
    if (Term.Scale != 1)
      Part = Builder.CreateMul(Part, Builder.getInt64(Term.Scale));
    Total = Total ? Builder.CreateAdd(Total, Part) : Part;
  }
  Value *Constant = Builder.getInt64(Sum.Constant);
  return !Total         ? Constant
         : Sum.Constant ? Builder.CreateAdd(Total, Constant)
                        : Total;
}

Value *addressOf(Tracker &Call, const Place &Target) {
  return Target.Offset.isZero()
             ? Target.Base
             : Call.Builder.CreatePtrAdd(Target.Base,
                                         evaluate(Call.Builder, Target.Offset));
}

/// The call may move from its key, so that is read before it.
static Tracker::Subscript readKey(Tracker &Call, const Key &By) {
  auto [Known, IsNew] = Call.Keys.try_emplace(By.Call);
  if (!IsNew)
    return Known->second;
  IRBuilder<> &Builder = Call.Builder;
  IRBuilderBase::InsertPointGuard Back(Builder);
  Call.moveTo(By.Call);
  if (isAggregate(By.Type) || isCString(By.Type)) {
    format::Site Event = Call.site(EventKind::Operand);
    Event.Type = Call.Symbols.type(By.Type);
    Value *Text = By.Argument;
    if (By.IsInMemory && isCString(By.Type))
      Text = unsanitized(Builder.CreateLoad(Builder.getPtrTy(), Text));
    Operands Shown =
        isCString(By.Type)
            ? fromText(Call, Text, Event)
            : fromMemory(Call, {By.Argument, By.Type, /*IsSure=*/true}, Event);
    return Known->second = {nullptr,
                            Call.log(MarkerEvent::Operand, Event, Shown)};
  }
  Value *Bits = By.IsInMemory
                    ? loadWords(Builder, By.Argument, sizeOf(By.Type)).front()
                    : Builder.CreateZExt(bitsOf(Builder, By.Argument),
                                         Builder.getInt64Ty());
  return Known->second = {Bits};
}

static void addSubscript(Tracker &Call, const PathStep &Step, size_t MostFields,
                         PathSite &Described) {
  format::PathStep &Added = Described.Event.Steps.back();
  if (Step.By && !Step.By->Argument)
    return;
  Tracker::Subscript Operand =
      Step.By ? readKey(Call, *Step.By)
              : Tracker::Subscript{evaluate(Call.Builder, Step.Index)};
  if (Step.By && Operand.Bits)
    Added.KeyType = Call.Symbols.type(Step.By->Type);
  if (auto *Constant = dyn_cast_or_null<ConstantInt>(Operand.Bits)) {
    Added.Source = StepSource::Constant;
    Added.Operand = Constant->getZExtValue();
  } else if (Operand.Bits && Described.Fields.size() < MostFields) {
    Added.Source = StepSource::Field;
    Described.Fields.push_back(Operand.Bits);
  } else {
    if (Operand.Bits) {
      format::Site Event = Call.site(EventKind::Operand);
      Event.Type = Added.KeyType ? Added.KeyType
                                 : Call.Symbols.type(Call.Index.typeFor(
                                       Operand.Bits->getType(), false));
      Operand.Site = Call.log(MarkerEvent::Operand, Event,
                              {ValueForm::Width8, {Operand.Bits}});
    }
    Added.Source = StepSource::Earlier;
    Added.Operand = Operand.Site;
  }
}

PathSite describeStore(Tracker &Call, const Place &Target, Value *Pointer) {
  assert(!Target.IsSkipped && "its bytes must stay out of the trace");
  SymbolTable &Symbols = Call.Symbols;
  const Variable *Local = Target.IsInRoot ? Target.Root.Source : nullptr;
  PathSite Described = {Call.site(EventKind::Store),
                        Local && Local->isParameter()
                            ? MarkerEvent::ParameterStore
                            : MarkerEvent::LocalStore};
  format::Site &Event = Described.Event;
  Event.Variable = rootId(Call, Target);
  Event.Type = Symbols.type(Target.Type);

  PathStep ByAddress[] = {{.Kind = StepKind::Cast, .Type = Target.Type},
                          {StepKind::Dereference}};
  for (const PathStep &Step : Target.Root.Is == PathRoot::Unnamed
                                  ? ArrayRef(ByAddress)
                                  : ArrayRef(Target.Steps)) {
    Event.Steps.push_back(
        {Step.Kind,
         Symbols.string(Step.Type ? typeName(Step.Type, Symbols.isC())
                                  : Step.Name)});
    // The value takes a field at least, and so does an address.
    if (Step.Kind == StepKind::Subscript)
      addSubscript(Call, Step, MaxMarkerFields - 1 - Target.IsIndirect,
                   Described);
  }
  if (Target.IsIndirect && !Target.HasSecretAddress) {
    Event.Flags |= format::SiteHasAddress;
    Described.Fields.push_back(Pointer);
  }
  return Described;
}

void setCause(Tracker &Call, format::Site &Event, const Instruction *Cause) {
  if (Event.Kind == EventKind::Store)
    Event.Flags |= format::SiteIsFromElsewhere;
  if (const auto *Made = dyn_cast_or_null<CallBase>(Cause))
    if (const auto *Callee = dyn_cast<Function>(
            Made->getCalledOperand()->stripPointerCastsAndAliases());
        Callee && !Callee->isIntrinsic())
      Event.Detail = Call.Symbols.calleeName(*Callee);
}

} // namespace lstrace
