// The append, as the steps of a restartable sequence in AT&T syntax. The
// runtime's hooks assemble these macros, and the lowering quotes them.
//
//     ARM  BEGIN  [CHECK_CLOCK]  RESERVE  (the record's stores)  COMMIT
//
// The sequence goes to the label 13 if the record does not fit, and the kernel
// sends it there if it is interrupted. The signature must precede that label.
// The labels are numbers, so that each copy of a sequence has its own: 10 is
// the descriptor, 11 the sequence's start, and 12 its end.
#ifndef LSTRACE_FORMAT_APPEND_X86_64_H
#define LSTRACE_FORMAT_APPEND_X86_64_H

#include "format/HookOffsets.h"

// clang-format off

#define LSTRACE_RSEQ_SIGNATURE 0x53053053

// The kernel's `rseq_cs`, for a data section.
#define LSTRACE_APPEND_DESCRIPTOR                                              \
  .p2align 5; 10: .long 0, 0; .quad 11f, 12f - 11f, 13f

// `Area` holds `__rseq_offset`.
#define LSTRACE_APPEND_SET_DESCRIPTOR(Descriptor, Area)                        \
  movq Descriptor, %fs:LSTRACE_RSEQ_DESCRIPTOR(Area)

#define LSTRACE_APPEND_ARM(Scratch, Area)                                      \
  leaq 10b(%rip), Scratch; LSTRACE_APPEND_SET_DESCRIPTOR(Scratch, Area)

// The offset of the thread's ThreadCursor.
#define LSTRACE_FIND_THREAD(Thread)                                            \
  movq LSTRACE_HOOK(thread)@gottpoff(%rip), Thread

#define LSTRACE_CURRENT_CALL(Thread) %fs:LSTRACE_THREAD_CURRENT(Thread)

#define LSTRACE_CLOCK_DUE(Thread) %fs:LSTRACE_THREAD_CLOCK_DUE(Thread)
#define LSTRACE_TICKET(Thread) %fs:LSTRACE_THREAD_TICKET(Thread)

#define LSTRACE_APPEND_BEGIN(Thread, Chunk)                                    \
  11: LSTRACE_FIND_THREAD(Thread);                                             \
  movq %fs:LSTRACE_THREAD_CHUNK(Thread), Chunk

#define LSTRACE_APPEND_CHECK_CLOCK(Thread, Chunk, Scratch, IfDue)              \
  movl LSTRACE_CLOCK_DUE(Thread), Scratch;                                     \
  cmpl LSTRACE_CHUNK_USED(Chunk), Scratch; jbe IfDue

// Leaves the offset of the record's end in `Used`.
#define LSTRACE_APPEND_RESERVE(Size, Chunk, Used)                              \
  movl LSTRACE_CHUNK_USED(Chunk), Used; addl Size, Used;                       \
  cmpl LSTRACE_CHUNK_SIZE(Chunk), Used; ja 13f

// The ring is larger than the cache, and stores finish in order. So a record
// that had to wait for its cache line would hold up the program's own stores.
#define LSTRACE_FETCH_AHEAD(Base, Offset) prefetchw 2048(Base,Offset)

#define LSTRACE_APPEND_COMMIT(Chunk, Used)                                     \
  movl Used, LSTRACE_CHUNK_USED(Chunk); 12:

// clang-format on

#endif
