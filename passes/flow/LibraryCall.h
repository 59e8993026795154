// A call of a known function, and the words in which KnownFunctions.cpp says
// what that function does.
#ifndef LSTRACE_PASSES_FLOW_LIBRARYCALL_H
#define LSTRACE_PASSES_FLOW_LIBRARYCALL_H

#include "flow/Calls.h"
#include "format/LibraryHooks.h"

namespace lstrace {

/// For the hooks of formats.
template <typename Result, typename... Parameters>
struct IRType<Result(Parameters..., ...)> {
  static llvm::FunctionType *get(llvm::LLVMContext &Context) {
    llvm::FunctionType *Named = IRType<Result(Parameters...)>::get(Context);
    return llvm::FunctionType::get(Named->getReturnType(), Named->params(),
                                   /*isVarArg=*/true);
  }
};

class LibraryCall {
public:
  /// An argument of a hook: a value, or a number that is known now.
  struct Operand {
    Operand(llvm::Value *Given) : Given(Given) {}
    template <typename T>
      requires std::is_integral_v<T> || std::is_enum_v<T>
    Operand(T Number) : Number(int64_t(Number)) {}

    llvm::Value *Given = nullptr;
    int64_t Number = 0;
  };
  /// In place of an argument's index.
  static constexpr int Result = -1;

  /// Code that follows the call goes before `Next`. `Unit` is the size of the
  /// function's characters.
  LibraryCall(llvm::CallBase &Call, llvm::Instruction &Next, Registers &Values,
              CallFlow &Calls, unsigned Unit);

  llvm::Value *operator[](int Index) const {
    return Index == Result ? &Call : Call.getArgOperand(Index);
  }
  llvm::Value *label(int Index);
  /// The size in bytes of the argument itself.
  unsigned width(int Index) const;
  /// The label of what the function brings in from outside.
  llvm::Value *origin();

  // These compute in 64 bits, after the call.
  llvm::Value *times(Operand Left, Operand Right);
  llvm::Value *plus(Operand Left, Operand Right);
  llvm::Value *least(Operand Left, Operand Right);
  llvm::Value *distance(llvm::Value *From, llvm::Value *To);
  /// The size of as many characters as that argument says.
  llvm::Value *characters(int Index) { return times((*this)[Index], Unit); }
  /// The word at that offset from a pointer.
  llvm::Value *field(llvm::Value *Pointer, unsigned Offset = 0);

  /// Calls a hook before or after the call.
  llvm::CallInst *before(Hook Callee, llvm::ArrayRef<Operand> Operands,
                         Reads Reach = Reads::Arguments);
  llvm::CallInst *after(Hook Callee, llvm::ArrayRef<Operand> Operands,
                        Reads Reach = Reads::Arguments);
  /// For a hook that takes these operands, and then the call's format and what
  /// that formats. The format is the last argument before those.
  void afterFormat(Hook Callee, llvm::ArrayRef<Operand> Operands);

  /// The result has the label that the hook returns. The hook does nothing
  /// else, so it is dropped if nothing uses the label.
  void returns(Hook Callee, llvm::ArrayRef<Operand> Operands);
  void returnsLabel(llvm::Value *Label);
  /// The result is computed from those arguments.
  void returnsFrom(llvm::ArrayRef<int> Indices);
  /// Unless one of the above has said otherwise, the result is from outside.
  void finish();

  llvm::CallBase &Call;
  Registers &Values;
  llvm::IRBuilder<> Before, After;
  const unsigned Unit;

private:
  llvm::Value *convert(llvm::IRBuilderBase &Builder, Operand Given,
                       llvm::Type *Wanted);
  llvm::Value *word(Operand Given) {
    return convert(After, Given, After.getInt64Ty());
  }
  llvm::SmallVector<llvm::Value *> convert(llvm::IRBuilderBase &Builder,
                                           Hook Callee,
                                           llvm::ArrayRef<Operand> Operands);

  CallFlow &Calls;
  llvm::Value *Origin = nullptr;
  bool HasResult = false;
};

} // namespace lstrace

#endif
