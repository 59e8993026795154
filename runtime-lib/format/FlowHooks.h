// The hooks that keep each byte's label, and the data they take.
#ifndef LSTRACE_FORMAT_FLOWHOOKS_H
#define LSTRACE_FORMAT_FLOWHOOKS_H

#include "format/Flow.h"
#include "format/Hooks.h"
#include "format/TypeLayout.h"

namespace lstrace::format {

/// How the processor's ABI passes a variable argument.
enum class ArgumentClass : uint32_t {
  End,
  Integer,
  Float,
  LongDouble,
  /// In memory. Its label is the address of the original.
  Struct,
  /// The runtime cannot place it, nor those after it.
  Other,
};

/// A caller lists these for a variadic function, up to an End.
struct VariadicArgument {
  ArgumentClass Class;
  uint32_t Size;
  Label Named;
};

/// A load tells its hook of this many sources of its address.
inline constexpr unsigned MostLocators = 3;

/// The thread-local LSTRACE_HOOK(flow_passed): the labels of a call's arguments
/// and result. Each side names the function that they are for, since code that
/// was compiled without the flag may lie between.
struct PassedLabels {
  static constexpr unsigned MaxArguments = 16;

  /// A hash of its name, or its address for an indirect call.
  uint64_t Callee;
  uint64_t Returner;
  Label Result;
  /// For a struct that is passed in memory: the address of the original.
  Label Arguments[MaxArguments];
  /// The Line step of the latest call that a running selected function made.
  Label Context;
  /// The FlowSource of the test that governs the change which is looked for
  /// next, or 0.
  uint64_t Chosen;
  const VariadicArgument *Variadics;
  /// The stack pointer at the latest call of a function that may have no flow.
  uint64_t Stack;
};

#pragma GCC visibility push(default)
extern "C" {

/// These follow the access that they are for, and read the memory again. A
/// label holds only while its bytes are the ones that it was stored with.
///
/// A value in read-only memory comes from its address. The three labels are the
/// sources of that, and `Shapes` has the high 16 bits of each one's FlowSource,
/// the first lowest. Those that it lacks are undefined.
Label LSTRACE_HOOK(flow_load)(const void *Address, uint64_t Shapes, Label First,
                              Label Second, Label Third, uint64_t Size);
void LSTRACE_HOOK(flow_store)(const void *Address, uint64_t Size, Label First);
/// The same, for the usual sizes.
Label LSTRACE_HOOK(flow_load_1)(const void *Address, uint64_t Shapes,
                                Label First, Label Second, Label Third);
Label LSTRACE_HOOK(flow_load_4)(const void *Address, uint64_t Shapes,
                                Label First, Label Second, Label Third);
Label LSTRACE_HOOK(flow_load_8)(const void *Address, uint64_t Shapes,
                                Label First, Label Second, Label Third);
void LSTRACE_HOOK(flow_store_1)(const void *Address, Label First);
void LSTRACE_HOOK(flow_store_4)(const void *Address, Label First);
void LSTRACE_HOOK(flow_store_8)(const void *Address, Label First);
/// `FromLabel` is the label of the pointer. With no `From`, it forgets.
void LSTRACE_HOOK(flow_copy)(const void *To, const void *From, Label FromLabel,
                             int64_t Size);
/// Reads none of the memory.
void LSTRACE_HOOK(flow_forget)(const void *Address, int64_t Size);
/// Adds the thread's Context to the labels of memory that was just written.
void LSTRACE_HOOK(flow_context)(const void *Address, int64_t Size);
/// Its label tells those that are made later from those that were made before.
Label LSTRACE_HOOK(flow_empty_node)();
/// For a function that code without the flag has called back, if `IsCallback`.
/// That code's frames lie over the labels of calls that have returned.
void LSTRACE_HOOK(flow_entered)(uint32_t IsCallback);
/// Labels the variable arguments. `Given` is null if the caller has no flow.
void LSTRACE_HOOK(flow_va_start)(const void *List,
                                 const VariadicArgument *Given);

/// Each translation unit calls it first. It finds the read-only memory.
void LSTRACE_HOOK(flow_start)();
/// For a global's initial value.
void LSTRACE_HOOK(flow_define)(const void *Address, uint64_t Size);

/// Makes a step of the memory as it is, which may be wild. `Located` and
/// `Chosen` are its FlowSources of the other roles, or 0. Unless it `Writes`,
/// the memory keeps its labels.
void LSTRACE_HOOK(flow_step)(const void *Address, uint64_t Size, uint32_t Site,
                             uint32_t Writes, uint64_t Located,
                             uint64_t Chosen);
/// Follows the nodes of a step whose value has a `Layout`.
void LSTRACE_HOOK(flow_contents)(const void *Object, uint64_t Size,
                                 const TypeLayout *Layout, uint32_t Site,
                                 uint32_t Writes, uint64_t Chosen);

/// These surround an atomic access with its hooks. `Written` is the label that
/// it stored, if `Writes`.
void LSTRACE_HOOK(flow_lock)(const void *Address);
void LSTRACE_HOOK(flow_unlock)(const void *Address, uint32_t Writes,
                               Label Written);
/// Selected code passes 1 before it calls a library function that writes an
/// atomic, and 0 after it has made that write's step. The lock is kept in
/// between, so that no other thread reads the value before it has the step's
/// label.
void LSTRACE_HOOK(flow_expect_atomic_step)(uint32_t IsExpected);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
