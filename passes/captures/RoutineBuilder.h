// Makes the functions and constants that captures need. No optimizer runs after
// this, so the code is emitted in its final shape.
#ifndef LSTRACE_PASSES_CAPTURES_ROUTINEBUILDER_H
#define LSTRACE_PASSES_CAPTURES_ROUTINEBUILDER_H

#include "HookCalls.h"
#include "format/TableCodec.h"

#include "llvm/IR/Module.h"

namespace lstrace {

inline constexpr uint64_t TokenSize = sizeof(uint16_t);

class RoutineBuilder : public llvm::IRBuilder<> {
public:
  /// Starts the body of a function that has none.
  explicit RoutineBuilder(llvm::Function &F)
      : IRBuilder(llvm::BasicBlock::Create(F.getContext(), "", &F)), F(F) {}

  llvm::Value *offsetBy(llvm::Value *PointerOrNumber, uint64_t Offset);
  /// An access of the program's memory that is volatile stays as it is, and in
  /// its order, even under link-time optimization.
  llvm::Value *loadAt(llvm::Type *Loaded, llvm::Value *Base, uint64_t Offset,
                      bool IsVolatile = false);
  void storeAt(llvm::Value *Stored, llvm::Value *Base, uint64_t Offset);
  llvm::BasicBlock *newBlock() {
    return llvm::BasicBlock::Create(Context, "", &F);
  }

  /// Every routine's first argument is a format::PackState.
  llvm::Value *state() const { return F.getArg(0); }
  /// Of the state's flag at that offset.
  llvm::Value *isSet(uint64_t Offset);
  /// Whether the routine may write by itself at that cursor.
  llvm::Value *hasRoom(llvm::Value *At);

  /// Goes on if the test holds, as it usually does, and else to `Otherwise`.
  void expect(llvm::Value *Test, llvm::BasicBlock *Otherwise);
  /// Likewise, but otherwise the runtime starts the routine again, carefully.
  void startAnewUnless(llvm::Value *Test);
  using Arm = llvm::function_ref<llvm::Value *()>;
  /// Emits both arms, and gives the value of the one that ran.
  llvm::Value *branch(llvm::Value *Test, Arm IfTrue, Arm IfFalse);
  /// The same for `Quick`, which may leave for the block that it is given.
  llvm::Value *
  attempt(llvm::function_ref<llvm::Value *(llvm::BasicBlock *)> Quick,
          Arm Otherwise);

  llvm::Function &F;
};

/// The function that `Identity` fully determines. Its name is a hash of that,
/// so the linker keeps one copy for all the types and files that need it. It
/// has no body if it is new.
llvm::Function &sharedRoutine(llvm::Module &M, llvm::StringRef Role,
                              llvm::StringRef Identity,
                              llvm::FunctionType *Type);

template <typename T> std::string identityOf(const T &Described) {
  std::string Encoded;
  format::encode(Described, Encoded);
  return Encoded;
}

llvm::Constant *privateConstant(llvm::Module &M, llvm::Constant *Value);
/// A null pointer if every bit of the mask is set.
llvm::Constant *maskConstant(llvm::Module &M, llvm::ArrayRef<uint8_t> Mask);

llvm::Constant *structOfBytes(llvm::Module &M, llvm::StringRef Bytes,
                              llvm::ArrayRef<llvm::Constant *> Pointers);
/// A struct of format/, with `Pointers` as its first fields. Those may be null.
template <typename T>
llvm::Constant *structOf(llvm::Module &M, const T &Fields,
                         llvm::ArrayRef<llvm::Constant *> Pointers) {
  static_assert(std::has_unique_object_representations_v<T>);
  return structOfBytes(
      M, {reinterpret_cast<const char *>(&Fields), sizeof Fields}, Pointers);
}

} // namespace lstrace

#endif
