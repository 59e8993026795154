#include "flow/LibraryEffects.h"

#include "CalleeName.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace {
namespace {

/// An operand of a call: an argument's index, or one of these.
enum Operand : int8_t {
  None = -1,
  Result = -2,
  /// For a size: the result with its NUL, and the length of the text that was
  /// written, with its NUL.
  ResultWithNul = -3,
  Text = -4,
  /// For a source: bytes of 0.
  Zero = -5,
};

struct Writer {
  StringLiteral Name;
  int8_t To;
  int8_t Size;
  /// With None, what it writes comes from outside.
  int8_t From = None;
  /// The size is multiplied by this; and is no more than that.
  int8_t Times = None;
  int8_t Limit = None;
};

constexpr Writer Writers[] = {
    {"malloc", Result, 0},
    {"calloc", Result, 0, None, 1},
    {"aligned_alloc", Result, 1},
    {"memalign", Result, 1},
    {"mmap", Result, 1},
    {"mmap64", Result, 1},
    {"_Znwm", Result, 0},
    {"_Znam", Result, 0},
    {"__cxa_allocate_exception", Result, 0},

    {"read", 1, Result},
    {"pread", 1, Result},
    {"pread64", 1, Result},
    {"recv", 1, Result, None, None, 2},
    {"recvfrom", 1, Result, None, None, 2},
    {"readlink", 1, Result},
    {"getrandom", 0, Result},
    {"fread", 0, Result, None, 1},
    {"fread_unlocked", 0, Result, None, 1},
    {"fgets", Result, Text},
    {"sprintf", 0, ResultWithNul},
    {"vsprintf", 0, ResultWithNul},
    {"snprintf", 0, ResultWithNul, None, None, 1},
    {"vsnprintf", 0, ResultWithNul, None, None, 1},
    {"qsort", 0, 1, None, 2},
    {"qsort_r", 0, 1, None, 2},
    {"strncpy", 0, 2},

    {"memcpy", 0, 2, 1},
    {"memmove", 0, 2, 1},
    {"mempcpy", 0, 2, 1},
    {"memset", 0, 2, 1},
    {"bzero", 0, 1, Zero},
    {"explicit_bzero", 0, 1, Zero},
    {"strcpy", 0, Text, 1},
    {"stpcpy", 0, Text, 1},
    {"strdup", Result, Text, 0},
};

Value *operandOf(CallBase &Call, int8_t Which) {
  if (Which == Result || Which == ResultWithNul)
    return &Call;
  return Which >= 0 && unsigned(Which) < Call.arg_size()
             ? Call.getArgOperand(Which)
             : nullptr;
}

/// Calls a function of libc that measures what a pointer, perhaps null, leads
/// to.
Value *measure(IRBuilderBase &Builder, StringRef Name, Value *Pointer) {
  CallInst *Size = unsanitized(Builder.CreateCall(
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          Name, Builder.getInt64Ty(), Builder.getPtrTy()),
      Pointer));
  Size->setDoesNotThrow();
  return Size;
}

Value *sizeWritten(IRBuilderBase &Builder, CallBase &Call, const Writer &Known,
                   Value *To) {
  if (Known.Size == Text) {
    Value *IsNull = Builder.CreateIsNull(To);
    Value *Length = measure(
        Builder, "strlen",
        Builder.CreateSelect(IsNull, Builder.CreateGlobalString(""), To));
    return Builder.CreateAdd(
        Length,
        Builder.CreateZExt(Builder.CreateNot(IsNull), Builder.getInt64Ty()));
  }
  // A result below 0 is a failure.
  auto Number = [&](int8_t Which) {
    Value *Given =
        Builder.CreateSExtOrTrunc(operandOf(Call, Which), Builder.getInt64Ty());
    if (Which == ResultWithNul)
      Given = Builder.CreateAdd(Given, Builder.getInt64(1));
    return Builder.CreateBinaryIntrinsic(Intrinsic::smax, Given,
                                         Builder.getInt64(0));
  };
  Value *Size = Number(Known.Size);
  if (Known.Times != None)
    Size = Builder.CreateMul(Size, Number(Known.Times));
  return Known.Limit == None ? Size
                             : Builder.CreateBinaryIntrinsic(
                                   Intrinsic::umin, Size, Number(Known.Limit));
}

/// A program may declare one of these names as something else.
bool fits(CallBase &Call, const Writer &Known) {
  auto Is = [&](int8_t Which, bool (Type::*Test)() const) {
    Value *Given = operandOf(Call, Which);
    return Given ? (Given->getType()->*Test)()
                 : Which == None || Which == Text || Which == Zero;
  };
  return Is(Known.To, &Type::isPointerTy) &&
         Is(Known.From, &Type::isIntOrPtrTy) &&
         all_of(ArrayRef({Known.Size, Known.Times, Known.Limit}),
                [&](int8_t Which) { return Is(Which, &Type::isIntegerTy); });
}

void followRealloc(CallBase &Call) {
  IRBuilder<> Before(&Call);
  Value *Old = Call.getArgOperand(0), *Size = Call.getArgOperand(1);
  Value *OldSize = measure(Before, "malloc_usable_size", Old);
  BuilderAfter Builder(Call);
  Size = Builder.CreateSelect(Builder.CreateIsNull(&Call), Builder.getInt64(0),
                              Size);
  Value *Moved = Builder.CreateBinaryIntrinsic(Intrinsic::umin, OldSize, Size);
  // Only the old block's labels are read, and none of its bytes.
  emitFlowHook(Builder, LSTRACE_DECLARED(flow_copy),
               {&Call, Old,
                Builder.CreateSelect(Builder.CreateICmpEQ(&Call, Old),
                                     Builder.getInt64(0), Moved)});
  emitFlowHook(
      Builder, LSTRACE_DECLARED(flow_forget),
      {Builder.CreatePtrAdd(&Call, Moved), Builder.CreateSub(Size, Moved)});
}

void forgetScanned(CallBase &Call, Registers &Values) {
  BuilderAfter Builder(Call);
  for (Value *Argument :
       drop_begin(Call.args(), Call.getFunctionType()->getNumParams()))
    if (auto *Slot = dyn_cast<AllocaInst>(Argument))
      emitFlowHook(Builder, LSTRACE_DECLARED(flow_forget),
                   {Slot, Builder.getInt64(
                              Values.bitsOf(Slot->getAllocatedType()) / 8)});
}

} // namespace

void emitCopy(IRBuilderBase &Builder, Registers &Values, Value *To, Value *From,
              Value *Size) {
  Size = Builder.CreateZExtOrTrunc(Size, Builder.getInt64Ty());
  const auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(From));
  if (From->getType()->isPointerTy() && !(Global && Global->isConstant())) {
    emitFlowHook(Builder, LSTRACE_DECLARED(flow_copy), {To, From, Size});
    return;
  }
  // Every byte is alike, so the label must be of a node that is no copy.
  Sources Byte = Global ? Sources() : Sources{Values.of(From).All};
  emitFlowHook(Builder, LSTRACE_DECLARED(flow_store),
               {To, Size, emitLabel(Builder, Byte, 0)});
}

void addLibraryEffects(CallBase &Call, Registers &Values) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || Call.isMustTailCall())
    return;
  StringRef Name = Callee->getName();
  // _FORTIFY_SOURCE adds arguments, but leaves these in their places.
  if (Name.starts_with("__") && Name.ends_with("_chk") &&
      !Name.contains("fread"))
    Name = Name.drop_front(2).drop_back(4);
  if (Name == "realloc" && Call.arg_size() == 2 &&
      Call.getType()->isPointerTy() &&
      Call.getArgOperand(0)->getType()->isPointerTy() &&
      Call.getArgOperand(1)->getType()->isIntegerTy(64))
    return followRealloc(Call);
  if (Name.ends_with("scanf") && Callee->isVarArg())
    return forgetScanned(Call, Values);
  // The aligned and the nothrow forms of `new` have longer names.
  const Writer *Known = find_if(Writers, [&](const Writer &Each) {
    return Name == Each.Name ||
           (Name.starts_with("_Zn") && Name.starts_with(Each.Name) &&
            !Name.ends_with("Pv"));
  });
  if (Known == std::end(Writers) || !fits(Call, *Known))
    return;
  BuilderAfter Builder(Call);
  Value *To = operandOf(Call, Known->To);
  Value *Size = sizeWritten(Builder, Call, *Known, To);
  if (Known->From == None)
    emitFlowHook(Builder, LSTRACE_DECLARED(flow_forget), {To, Size});
  else
    emitCopy(Builder, Values, To,
             Known->From == Zero ? Builder.getInt8(0)
                                 : operandOf(Call, Known->From),
             Size);
}

bool isArithmetic(const CallBase &Call, const TargetLibraryInfo &Library) {
  const Function *Callee = Call.getCalledFunction();
  auto IsNumber = [](const Value *V) {
    return V->getType()->isIntegerTy() || V->getType()->isFloatingPointTy();
  };
  LibFunc Known;
  return Callee && Callee->isDeclaration() && !Call.arg_empty() &&
         IsNumber(&Call) && all_of(Call.args(), IsNumber) &&
         (Call.doesNotAccessMemory() ||
          (Library.getLibFunc(*Callee, Known) &&
           !Callee->getName().starts_with("put")));
}

} // namespace lstrace
