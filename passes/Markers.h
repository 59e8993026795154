// The LocalStateTracker calls that stand for events between the early pass and
// the late one. Markers.def lists them.
#ifndef LSTRACE_PASSES_MARKERS_H
#define LSTRACE_PASSES_MARKERS_H

#include "HookCalls.h"
#include "format/Events.h"

#include <optional>

namespace lstrace {

enum class MarkerEvent : uint8_t {
#define LSTRACE_MARKER(Name, Symbol, Kind, Properties) Name,
#include "Markers.def"
};

enum MarkerProperty : uint8_t {
  /// Its sites differ in how many fields follow the value.
  IsVariadic = 1 << 0,
  /// It becomes a call of its own, and so is in no run.
  HasOwnHook = 1 << 1,
  /// Whether it makes an event shows only at run time.
  IsConditional = 1 << 2,
  /// Its first operand is the runtime's copy of some memory, to compare with.
  UsesWatch = 1 << 3,
};

/// How a marker takes its value.
enum class ValueForm : uint8_t {
  None,
  Width1,
  Width2,
  Width4,
  Width8,
  Pointer,   ///< As Width8, but the optimizer need not take it to escape.
  Wide,      ///< An i64 for each 8 bytes.
  Memory,    ///< address, size, ValueDescription
  Reference, ///< As Memory, but the address may be wild.
  Exception, ///< pointer, format::ExceptionSource
  Appended,  ///< size. A hook has just made the capture.
};

/// A marker takes no more fields than this, so any one fits a record.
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
  llvm::SmallVector<llvm::Value *> operands() const {
    return llvm::SmallVector<llvm::Value *>(
        llvm::drop_begin(Call->args(), FirstOperand));
  }
  /// Whether it records the pointer at that argument, and does not follow it.
  bool onlyRecords(unsigned Argument) const;

  std::optional<format::EventKind> kind() const;
  bool has(MarkerProperty Property) const;
  bool has(format::EventProperty Property) const {
    return kind() && format::has(*kind(), Property);
  }
  bool opensCall() const { return has(format::PushesCall); }
  bool closesCall() const { return has(format::PopsCall); }
  /// Its value goes ahead of its record.
  bool isCaptured() const;
  bool isAnnotated() const { return Call->hasFnAttr(AnnotatedAttribute); }
};

/// Nothing for a marker that makes no event.
std::optional<format::EventKind> kindOf(MarkerEvent Event);

llvm::CallInst *emitMarker(llvm::IRBuilderBase &Builder, MarkerEvent Event,
                           ValueForm Form, llvm::Value *Tracker,
                           llvm::Value *Site,
                           llvm::ArrayRef<llvm::Value *> Operands = {});
/// Makes a marker for the same call and site as `Old`, which stays.
llvm::CallInst *emitMarkerLike(llvm::IRBuilderBase &Builder, const Marker &Old,
                               MarkerEvent Event, ValueForm Form,
                               llvm::ArrayRef<llvm::Value *> Operands);

/// The operands of a Wide marker: the bytes at `Address`.
llvm::SmallVector<llvm::Value *> loadWords(llvm::IRBuilderBase &Builder,
                                           llvm::Value *Address, uint64_t Size);

/// On each function that has markers of its own.
inline constexpr llvm::StringLiteral TracedAttribute = "lstrace-traced";

/// Holds the encoded format::Symbols until the late pass empties it. Its
/// presence says that the early pass has run.
inline constexpr llvm::StringLiteral SymbolsMetadata = "lstrace.symbols";

} // namespace lstrace

#endif
