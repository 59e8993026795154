// What the fast paths need to know, as macros, because they are assembly.
// Hooks.h checks these against the structs.
#ifndef LSTRACE_FORMAT_HOOKOFFSETS_H
#define LSTRACE_FORMAT_HOOKOFFSETS_H

// An object holds tables of its own format, so one of another fails to link.
#define LSTRACE_HOOK(Name) __lstrace_v3_##Name
#define LSTRACE_HOOK_PREFIX "__lstrace_v3_"

#define LSTRACE_THREAD_CHUNK 0
#define LSTRACE_THREAD_CURRENT 8
#define LSTRACE_THREAD_CLOCK_DUE 16
#define LSTRACE_THREAD_TICKET 20
#define LSTRACE_CHUNK_SIZE 4
#define LSTRACE_CHUNK_USED 8
#define LSTRACE_CHUNK_BASE 16
#define LSTRACE_TRACKER_CALL 0
#define LSTRACE_TRACKER_CALLER 8
#define LSTRACE_FAULT_TRY_FRAME 16
#define LSTRACE_CELL_IS_NEW 0x80
#define LSTRACE_CELL_NEEDS_HOOK 0x40

// The bytes of records for which one reading of the clock may serve.
#define LSTRACE_CLOCK_SPAN 1024

// The kernel's and glibc's ABI for restartable sequences.
#define LSTRACE_RSEQ_DESCRIPTOR 8

#endif
