// The LocalStateTracker calls that stand for events between the early pass and
// the late one. docs/architecture.md lists them.
#ifndef LSTRACE_PASSES_MARKERS_H
#define LSTRACE_PASSES_MARKERS_H

#include "llvm/IR/IRBuilder.h"

#include <optional>

namespace lstrace {

/// Every marker takes the call's tracker and a site id, then what is listed.
enum class MarkerEvent : uint8_t {
  FunctionEntry,
  LambdaEntry,
  StateMachineEntry, ///< instance
  Return,            ///< value
  Unwind,
  LocalStore,     ///< value, indices
  ParameterStore, ///< value, indices
  ScalarChange,   ///< size, variable, new bits, old bits; no event if equal
  Throw,          ///< value
  Catch,          ///< value
  Suspend,
  Resume,  ///< instance, hop
  Destroy, ///< instance, hop
  Change,  ///< watch, offset, size
  Changes, ///< innermost watch, mask of those to skip
  Alias,   ///< innermost watch, target
  Switch,
  Land,
};

/// How a marker takes its value.
enum class ValueForm : uint8_t {
  None,
  Width1,
  Width2,
  Width4,
  Width8,
  Wide,      ///< An i64 for each 8 bytes.
  Memory,    ///< address, size, containers
  Reference, ///< As Memory, but the address may be wild.
  TypeName,  ///< A std::type_info.
};

/// A marker takes no more integers than this, so any one fits a record.
inline constexpr unsigned MaxMarkerFields = 4;

/// On the markers of a function that the user named in its source.
inline constexpr llvm::StringLiteral AnnotatedAttribute = "lstrace-annotated";

/// A call that is known to be a marker.
struct Marker {
  static constexpr unsigned FirstOperand = 2;

  llvm::CallInst *Call;
  MarkerEvent Event;
  ValueForm Form;

  static std::optional<Marker> of(const llvm::Instruction &I);

  llvm::Value *tracker() const { return Call->getArgOperand(0); }
  llvm::Value *site() const { return Call->getArgOperand(1); }
  llvm::Value *operand(unsigned Index) const {
    return Call->getArgOperand(FirstOperand + Index);
  }
  bool isAnnotated() const { return Call->hasFnAttr(AnnotatedAttribute); }
  bool opensCall() const {
    return Event <= MarkerEvent::StateMachineEntry ||
           Event == MarkerEvent::Resume;
  }
  bool closesCall() const {
    return Event == MarkerEvent::Return || Event == MarkerEvent::Unwind ||
           Event == MarkerEvent::Suspend;
  }
};

llvm::CallInst *emitMarker(llvm::IRBuilderBase &Builder, MarkerEvent Event,
                           ValueForm Form, llvm::Value *Tracker,
                           llvm::Value *Site,
                           llvm::ArrayRef<llvm::Value *> Operands = {});

/// The operands of a Wide marker: the bytes at `Address`.
llvm::SmallVector<llvm::Value *> loadWords(llvm::IRBuilderBase &Builder,
                                           llvm::Value *Address, uint64_t Size);

/// Calls one of the hooks of format/Hooks.h, named without its prefix.
llvm::CallInst *emitHook(llvm::IRBuilderBase &Builder, const llvm::Twine &Name,
                         llvm::ArrayRef<llvm::Value *> Arguments,
                         llvm::Type *Result = nullptr);
bool isHook(const llvm::Instruction &I);

/// Keeps the sanitizers from checking an access that the program did not make.
template <typename T> T *unsanitized(T *Access) {
  Access->setMetadata(llvm::LLVMContext::MD_nosanitize,
                      llvm::MDNode::get(Access->getContext(), {}));
  return Access;
}

/// On each function that has markers of its own.
inline constexpr llvm::StringLiteral TracedAttribute = "lstrace-traced";

/// Holds the encoded format::Symbols until the late pass empties it. Its
/// presence says that the early pass has run.
inline constexpr llvm::StringLiteral SymbolsMetadata = "lstrace.symbols";

} // namespace lstrace

#endif
