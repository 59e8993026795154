// Calls of the runtime's hooks. Each hook's name and IR type come from its C++
// declaration in format/, which the runtime's definition must match too.
#ifndef LSTRACE_PASSES_HOOKCALLS_H
#define LSTRACE_PASSES_HOOKCALLS_H

#include "format/Hooks.h"

#include "llvm/IR/IRBuilder.h"

namespace lstrace {

struct Hook {
  /// Without its prefix.
  llvm::StringRef Name;
  llvm::FunctionType *(*Type)(llvm::LLVMContext &);
};

/// The Hook of that name. One that no header declares does not compile.
#define LSTRACE_DECLARED(Name)                                                 \
  lstrace::Hook {                                                              \
    #Name, lstrace::IRType<decltype(lstrace::format::LSTRACE_HOOK(Name))>::get \
  }

template <typename T> struct IRType {
  static llvm::Type *get(llvm::LLVMContext &Context) {
    if constexpr (std::is_void_v<T>) {
      return llvm::Type::getVoidTy(Context);
    } else if constexpr (std::is_pointer_v<T>) {
      return llvm::PointerType::getUnqual(Context);
    } else {
      static_assert((std::is_integral_v<T> || std::is_enum_v<T>) &&
                        (sizeof(T) == 4 || sizeof(T) == 8),
                    "other types need attributes that depend on the target");
      return llvm::Type::getIntNTy(Context, 8 * sizeof(T));
    }
  }
};

template <typename Result, typename... Parameters>
struct IRType<Result(Parameters...)> {
  static llvm::FunctionType *get(llvm::LLVMContext &Context) {
    std::vector<llvm::Type *> Types = {IRType<Parameters>::get(Context)...};
    return llvm::FunctionType::get(IRType<Result>::get(Context), Types,
                                   /*isVarArg=*/false);
  }
};

llvm::CallInst *emitHook(llvm::IRBuilderBase &Builder, Hook Callee,
                         llvm::ArrayRef<llvm::Value *> Arguments = {});
/// For one that records nothing, reads no tracker, and writes only what its
/// arguments point at. A run of events may go on past it.
llvm::CallInst *emitSilentHook(llvm::IRBuilderBase &Builder, Hook Callee,
                               llvm::ArrayRef<llvm::Value *> Arguments);
/// For one that keeps every register but rax and r11.
void emitKeepingHook(llvm::IRBuilderBase &Builder, Hook Callee,
                     llvm::ArrayRef<llvm::Value *> Arguments);
/// Appends a run. `Values` are i64s and then i32s. `Tracker` is null unless
/// the kind takes one. A label is the first part of the result.
llvm::CallInst *emitRunHook(llvm::IRBuilderBase &Builder, format::RunKind Kind,
                            llvm::Value *Tracker, llvm::Value *Cell,
                            llvm::ArrayRef<llvm::Value *> Values);

bool isHook(const llvm::Instruction &I);
bool isSilentHook(const llvm::Instruction &I);

/// What hooks and markers have in common.
llvm::Function *declareRuntimeFunction(llvm::Module &M, llvm::StringRef Name,
                                       llvm::FunctionType *Type);
llvm::CallInst *callRuntimeFunction(llvm::IRBuilderBase &Builder,
                                    llvm::Function &Callee,
                                    llvm::ArrayRef<llvm::Value *> Arguments);

/// Keeps the sanitizers from checking an access that the program did not make.
template <typename T> T *unsanitized(T *Access) {
  Access->setMetadata(llvm::LLVMContext::MD_nosanitize,
                      llvm::MDNode::get(Access->getContext(), {}));
  return Access;
}

} // namespace lstrace

#endif
