// The hooks that keep each byte's label, and the data they take.
#ifndef LSTRACE_FORMAT_FLOWHOOKS_H
#define LSTRACE_FORMAT_FLOWHOOKS_H

#include "format/Flow.h"
#include "format/Hooks.h"

namespace lstrace::format {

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
};

#pragma GCC visibility push(default)
extern "C" {

/// These follow the access that they are for, and read the memory again. A
/// label holds only while its bytes are the ones that it was stored with.
Label LSTRACE_HOOK(flow_load)(const void *Address, uint64_t Size);
void LSTRACE_HOOK(flow_store)(const void *Address, uint64_t Size, Label First);
/// The same, for the usual sizes.
Label LSTRACE_HOOK(flow_load_1)(const void *Address);
Label LSTRACE_HOOK(flow_load_4)(const void *Address);
Label LSTRACE_HOOK(flow_load_8)(const void *Address);
void LSTRACE_HOOK(flow_store_4)(const void *Address, Label First);
void LSTRACE_HOOK(flow_store_8)(const void *Address, Label First);
/// With no `From`, it forgets.
void LSTRACE_HOOK(flow_copy)(const void *To, const void *From, uint64_t Size);
/// Reads none of the memory.
void LSTRACE_HOOK(flow_forget)(const void *Address, uint64_t Size);
/// For a global's initial value.
void LSTRACE_HOOK(flow_define)(const void *Address, uint64_t Size);

/// Makes a step of the memory as it is, which may be wild. `Located` and
/// `Chosen` are its FlowSources of the other roles, or 0. Unless it `Writes`,
/// the memory keeps its labels.
void LSTRACE_HOOK(flow_step)(const void *Address, uint64_t Size, uint32_t Site,
                             uint32_t Writes, uint64_t Located,
                             uint64_t Chosen);

/// These surround an atomic access with its hooks. `Written` is the label that
/// it stored, if `Writes`.
void LSTRACE_HOOK(flow_lock)(const void *Address);
void LSTRACE_HOOK(flow_unlock)(const void *Address, uint32_t Writes,
                               Label Written);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
