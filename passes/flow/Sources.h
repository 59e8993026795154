// What a value in a register was made from, and how that becomes one label.
#ifndef LSTRACE_PASSES_FLOW_SOURCES_H
#define LSTRACE_PASSES_FLOW_SOURCES_H

#include "NodeMarkers.h"
#include "format/FlowHooks.h"

namespace lstrace {

/// An expression's sources are gathered while compiling, so that only a value
/// which is stored or passed on costs a record. A constant has none.
struct Sources {
  /// All of a value of that many bits.
  static Sources of(llvm::Value *Label, unsigned Bits) {
    return {{{Label, 0, Bits}}, /*IsWindow=*/true};
  }

  void add(const Source &More);
  /// Those of `More` that are data take that role.
  void add(const Sources &More, SourceRole As = SourceRole::Data);
  /// Without the addresses and the conditions.
  Sources data() const;

  /// A window's data source is the first.
  llvm::SmallVector<Source, 2> All = {};
  /// The value's low bits are just the bits of its one data source.
  bool IsWindow = false;
};

/// What a flow hook reads of the program's memory. None writes any.
enum class Reads : uint8_t { Arguments, Anything };
llvm::CallInst *emitFlowHook(llvm::IRBuilderBase &Builder, Hook Callee,
                             llvm::ArrayRef<llvm::Value *> Arguments,
                             Reads Reach = Reads::Arguments);

/// The label of the memory that `Access` reads. If that turns out to be a
/// constant table, the value comes from `Located`.
llvm::Value *emitLabelLoad(llvm::IRBuilderBase &Builder,
                           const llvm::Instruction &Access,
                           llvm::Value *Pointer, unsigned Bits,
                           const Sources &Located = {});
void emitLabelStore(llvm::IRBuilderBase &Builder, llvm::Value *Pointer,
                    unsigned Bits, llvm::Value *Named);

/// A format::FlowSource.
llvm::Value *encode(llvm::IRBuilderBase &Builder, const Source &Each);
/// Appends a node. With `Tag.IsCopy`, the data sources lie end to end.
llvm::Value *emitNode(llvm::IRBuilderBase &Builder, format::FlowTag Tag,
                      llvm::ArrayRef<Source> All);
/// The label of any number of parts that lie end to end.
llvm::Value *emitCopyOf(llvm::IRBuilderBase &Builder,
                        llvm::ArrayRef<Source> Parts);
/// The label of a step's value, which has `Bits` bits.
llvm::Value *emitStep(llvm::IRBuilderBase &Builder, uint32_t Site,
                      const Sources &From, unsigned Bits);
/// The label of a value that is no step. It takes a node only if it must.
llvm::Value *emitLabel(llvm::IRBuilderBase &Builder, const Sources &From,
                       unsigned Bits);
/// Stands for all of those that have the role, or nothing if none has.
std::optional<Source> joinRole(llvm::IRBuilderBase &Builder,
                               llvm::ArrayRef<Source> All, SourceRole Role);

} // namespace lstrace

#endif
