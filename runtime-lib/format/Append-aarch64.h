// The append, as the steps of a restartable sequence for AArch64. The runtime's
// hooks assemble these macros, and the lowering quotes them.
//
//     ARM  BEGIN  [CHECK_CLOCK]  RESERVE  (the record's stores)  COMMIT
//
// The sequence goes to the label 13 if the record does not fit, and the kernel
// sends it there if it is interrupted. The signature must precede that label.
// The labels are numbers, so that each copy of a sequence has its own: 10 is
// the descriptor, 11 the sequence's start, and 12 its end.
//
// No step has a barrier. The thread and its handlers see its stores in order,
// and its death or a switch of processor flushes them. Only a reader on another
// processor may see `Used` before the record; so that has the kernel run a
// barrier on every processor, between reading the one and the other.
#ifndef LSTRACE_FORMAT_APPEND_AARCH64_H
#define LSTRACE_FORMAT_APPEND_AARCH64_H

#include "format/HookOffsets.h"

// clang-format off

#define LSTRACE_APPEND_SIGNATURE .inst 0xd428bc00

// The kernel's `rseq_cs`, for a data section.
#define LSTRACE_APPEND_DESCRIPTOR                                              \
  .p2align 5; 10: .long 0, 0; .quad 11f, 12f - 11f, 13f

// `Area` holds `__rseq_offset`, and is left with the area's address. `Base` is
// the thread pointer.
#define LSTRACE_APPEND_SET_DESCRIPTOR(Descriptor, Area, Base)                  \
  add Area, Base, Area; str Descriptor, [Area, LSTRACE_RSEQ_DESCRIPTOR]

#define LSTRACE_APPEND_ARM(Scratch, Area, Base)                                \
  adrp Scratch, 10b; add Scratch, Scratch, :lo12:10b;                          \
  LSTRACE_APPEND_SET_DESCRIPTOR(Scratch, Area, Base)

// Turns the thread pointer into the address of the thread's ThreadCursor.
#define LSTRACE_FIND_THREAD(Thread, Scratch)                                   \
  adrp Scratch, :gottprel:LSTRACE_HOOK(thread);                                \
  ldr Scratch, [Scratch, :gottprel_lo12:LSTRACE_HOOK(thread)];                 \
  add Thread, Thread, Scratch

#define LSTRACE_APPEND_BEGIN(Thread, Chunk)                                    \
  LSTRACE_FIND_THREAD(Thread, Chunk);                                          \
  11: ldr Chunk, [Thread, LSTRACE_THREAD_CHUNK]

// These two scratch registers are 32 bits wide.
#define LSTRACE_APPEND_CHECK_CLOCK(Thread, Chunk, Due, Used, IfDue)            \
  ldr Due, [Thread, LSTRACE_THREAD_CLOCK_DUE];                                 \
  ldr Used, [Chunk, LSTRACE_CHUNK_USED]; cmp Due, Used; b.ls IfDue

// Leaves the record's end in `Used`, as an offset, and in `End`, as an address.
// `Room` is the lower half of `End`.
#define LSTRACE_APPEND_RESERVE(Size, Chunk, Used, Room, End, IfFull)           \
  ldp Room, Used, [Chunk, LSTRACE_CHUNK_SIZE]; add Used, Used, Size;           \
  cmp Used, Room; b.hi IfFull; add End, Chunk, Used, uxtw

// CHECK_CLOCK and RESERVE with one branch, for code that leaves both cases to a
// hook. It also gives up if the clock falls due within the record.
#define LSTRACE_APPEND_RESERVE_UNLESS_DUE(Size, Thread, Chunk, Used, Room,    \
                                          End, IfNot)                          \
  ldp Room, Used, [Chunk, LSTRACE_CHUNK_SIZE]; add Used, Used, Size;           \
  cmp Used, Room; ldr Room, [Thread, LSTRACE_THREAD_CLOCK_DUE];                \
  ccmp Used, Room, 2, ls; b.hi IfNot; add End, Chunk, Used, uxtw

#define LSTRACE_APPEND_COMMIT(Chunk, Used)                                     \
  str Used, [Chunk, LSTRACE_CHUNK_USED]; 12:

// clang-format on

#endif
