// The out-of-line fast paths. docs/internals/append.md argues that they are safe. They
// overwrite only x0 to x8, x16 and x17, which `preserve_all` leaves to them.
#include "machine/Assembly.h"
#include "format/Append-aarch64.h"

// format::RunKind.
.set record, 0
.set enter, 1
.set leave, 2
.set timed, 3

// The lazy binder would overwrite registers that such a function keeps.
.macro keeping_function name
  .variant_pcs \name
  function \name
.endm

// Leaves the thread's cursor in x16, and its chunk in x17. Overwrites x6.
.macro begin_sequence
  .pushsection .data.rel.ro, "aw"
  LSTRACE_APPEND_DESCRIPTOR
  .popsection
  mrs x16, tpidr_el0
  adrp x6, :got:__rseq_offset
  ldr x6, [x6, :got_lo12:__rseq_offset]
  ldr x6, [x6]
  LSTRACE_APPEND_ARM(x17, x6, x16)
  LSTRACE_APPEND_BEGIN(x16, x17)
.endm

// Where a sequence goes if it is interrupted, or if the record does not fit.
.macro on_abort
  LSTRACE_APPEND_SIGNATURE
13:
.endm

.macro go_on_in slow_path
  adrp x17, \slow_path
  add x17, x17, :lo12:\slow_path
  b call_keeping_registers
.endm

// Stores argument number `.Lvalue` at `.Loffset` from the record's end.
.macro store_value wide, narrow, number
  .if .Lvalue >= 0 && .Lvalue < \wide
    stur x\number, [x6, .Loffset]
    .set .Loffset, .Loffset + 8
  .elseif .Lvalue >= 0 && .Lvalue < \wide + \narrow
    stur w\number, [x6, .Loffset]
    .set .Loffset, .Loffset + 4
  .endif
  .set .Lvalue, .Lvalue + 1
.endm

// With the header in w2, and the ticks in x8 if `ticks` is 8.
.macro append_run name, kind, wide, narrow, ticks
  .set .Llength, .Lsize + \ticks
  begin_sequence
  .if \kind != record && !\ticks
    LSTRACE_APPEND_CHECK_CLOCK(x16, x17, w6, w7, .L\name\()_clock_due)
  .endif
  LSTRACE_APPEND_RESERVE(.Llength, x17, w7, w6, x6, 13f)
  stur w2, [x6, -.Llength]
  .if \ticks
    stur x8, [x6, -8]
    add w8, w7, LSTRACE_CLOCK_SPAN
    str w8, [x16, LSTRACE_THREAD_CLOCK_DUE]
  .endif
  .set .Loffset, 4 - .Llength
  .if \kind == enter
    ldr x8, [x16, LSTRACE_THREAD_CURRENT]
    stur x8, [x6, .Loffset]
    str x8, [x0, LSTRACE_TRACKER_CALLER]
    ldr x8, [x17, LSTRACE_CHUNK_BASE]
    .set .Loffset, .Loffset + 8
  .endif
  .if \kind == record || \kind == timed
    .set .Lvalue, 0
  .else
    .set .Lvalue, -1
  .endif
  .irp number, 0, 1, 3, 4, 5
    store_value \wide, \narrow, \number
  .endr
  LSTRACE_APPEND_COMMIT(x17, w7)
  .if \kind == enter
    add x8, x8, x7
    sub x8, x8, .Llength
    str x8, [x0, LSTRACE_TRACKER_CALL]
  .elseif \kind == leave
    ldr x8, [x0, LSTRACE_TRACKER_CALLER]
  .endif
  .if \kind == enter || \kind == leave
    str x8, [x16, LSTRACE_THREAD_CURRENT]
  .endif
  ret
  on_abort
.endm

.macro name_shape kind, wide, narrow
  mov w6, \kind | \wide << 8
  movk w6, \narrow, lsl 16
.endm

// Appends one run. `wide` and `narrow` count its values of 8 and of 4 bytes.
//
// The low byte of the run's cell is the record's size in words. If that is the
// size without ticks, the record is appended at once, unless the clock is due.
// Otherwise the cell is new, or asks for a record with ticks.
//
//   x2                    the cell; then the header
//   x0, x1, x3, x4, x5    the values; for enter and leave, x0 is the tracker
//   x16, x17              the thread's cursor, and its chunk
//   x6, w7                the record's end, as an address and as an offset
.macro run_hook name, kind, wide, narrow
keeping_function \name
  .set .Lsize, 4 + 8 * \wide + 4 * \narrow
  .if \kind == enter
    .set .Lsize, .Lsize + 8
  .endif
  ldr w7, [x2]
.L\name\()_test_size:
  and w6, w7, 0xff
  cmp w6, .Lsize / 4
  b.ne .L\name\()_other_size
  mov w2, w7
  append_run \name, \kind, \wide, \narrow, 0
  b .L\name\()_append_slowly
  .if \kind != record
.L\name\()_clock_due:
    adrp x6, LstraceTimesCalls
    ldrb w6, [x6, :lo12:LstraceTimesCalls]
    add w7, w2, 2
    cbnz w6, .L\name\()_read_clock
    mov w6, -1
    str w6, [x16, LSTRACE_THREAD_CLOCK_DUE]
    mov w7, w2
    b .L\name\()_test_size
  .endif
.L\name\()_other_size:
  tst w7, LSTRACE_CELL_IS_NEW | LSTRACE_CELL_NEEDS_HOOK
  b.ne .L\name\()_flagged
.L\name\()_read_clock:
  mov w2, w7
  // As in readTicks.
  isb
  mrs x8, cntvct_el0
  append_run \name, \kind, \wide, \narrow, 8
.L\name\()_append_slowly:
  name_shape \kind, \wide, \narrow
  go_on_in lstraceAppendRunSlowly
.L\name\()_flagged:
  and w7, w7, ~LSTRACE_CELL_NEEDS_HOOK
  tst w7, LSTRACE_CELL_IS_NEW
  b.eq .L\name\()_test_size
  name_shape \kind, \wide, \narrow
  go_on_in lstraceAppendNewRun
end_function \name
.endm

.macro named_run_hook prefix, kind, wide, narrow
  run_hook \prefix\wide\()_\narrow, \kind, \wide, \narrow
.endm

.macro run_hooks prefix, kind, most
  .irp wide, 0, 1, 2, 3, 4, 5
    .irp narrow, 0, 1, 2, 3, 4, 5
      .if \wide + \narrow <= \most
        named_run_hook \prefix, \kind, \wide, \narrow
      .endif
    .endr
  .endr
.endm

// Does nothing if the tracker's call, in the first argument, is the current one.
.macro transfer_hook name, slow_path
keeping_function \name
  mrs x16, tpidr_el0
  LSTRACE_FIND_THREAD(x16, x17)
  ldr x6, [x0, LSTRACE_TRACKER_CALL]
  ldr x7, [x16, LSTRACE_THREAD_CURRENT]
  cmp x6, x7
  b.ne .L\name\()_other_call
  ret
.L\name\()_other_call:
  go_on_in \slow_path
end_function \name
.endm

// Appends a record of flow nodes, and returns the label of its first. The cell
// and the `count` labels come in the registers that run_hook uses.
.macro nodes_hook count
keeping_function LSTRACE_HOOK(nodes_)\count
  ldr w7, [x2]
  tst w7, LSTRACE_CELL_IS_NEW
  b.ne .Lnodes_\count\()_new_cell
  and w2, w7, ~LSTRACE_CELL_NEEDS_HOOK
  ubfiz w8, w2, 2, 8
  begin_sequence
  LSTRACE_APPEND_RESERVE(w8, x17, w7, w6, x6, 13f)
  sub x6, x6, x8
  str w2, [x6]
  .set .Loffset, 4
  .irp number, 0, 1, 3, 4, 5
    .if .Loffset < 8 * \count
      stur x\number, [x6, .Loffset]
    .endif
    .set .Loffset, .Loffset + 8
  .endr
  ldr x6, [x17, LSTRACE_CHUNK_BASE]
  LSTRACE_APPEND_COMMIT(x17, w7)
  // format::labelAt.
  add x6, x6, x7
  sub x8, x6, x8
  ubfx x0, x8, 2, 16
  lsl x0, x0, 6
  lsr x8, x8, 32
  bfi x0, x8, 22, 26
  ret
  on_abort
  mov w6, \count
  go_on_in lstraceAppendNodesSlowly
.Lnodes_\count\()_new_cell:
  mov w6, \count
  go_on_in lstraceAppendNewNodes
end_function LSTRACE_HOOK(nodes_)\count
.endm

.text

.irp count, 0, 1, 2, 3, 4, 5
  nodes_hook \count
.endr
run_hooks LSTRACE_HOOK(record_), record, 5
run_hooks LSTRACE_HOOK(timed_), timed, 5
run_hooks LSTRACE_HOOK(enter_), enter, 4
run_hooks LSTRACE_HOOK(leave_), leave, 4
transfer_hook LSTRACE_HOOK(switch_to), lstraceSwitchTo
transfer_hook LSTRACE_HOOK(land_in), lstraceLandIn

.macro each_kept_register move
  \move x9, x10, [sp, 64]
  \move x11, x12, [sp, 80]
  \move x13, x14, [sp, 96]
  \move q8, q9, [sp, 112]
  \move q10, q11, [sp, 144]
  \move q12, q13, [sp, 176]
  \move q14, q15, [sp, 208]
  \move q16, q17, [sp, 240]
  \move q18, q19, [sp, 272]
  \move q20, q21, [sp, 304]
  \move q22, q23, [sp, 336]
  \move q24, q25, [sp, 368]
  \move q26, q27, [sp, 400]
  \move q28, q29, [sp, 432]
  \move q30, q31, [sp, 464]
.endm

// Calls x17(x0, {x0, x1, x3, x4, x5}, x2, w6). The convention keeps no SVE state.
.hidden call_keeping_registers
function call_keeping_registers
  push_frame 496
  stp x0, x1, [sp, 16]
  stp x3, x4, [sp, 32]
  stp x5, x15, [sp, 48]
  each_kept_register stp
  add x1, sp, 16
  mov w3, w6
  blr x17
  each_kept_register ldp
  ldr x15, [sp, 56]
  pop_frame 496
  ret
end_function call_keeping_registers

// See Machine.h. It reads no byte past the body, and writes up to 15 past the
// record, for which it checks the room. The body is copied from its end.
//
//   x0, x1, x2     the head's two words, and its size
//   x3, x4, x10    the body, its size, and how much of it is left to copy
//   x17, x8, w7    the chunk, the body's place in it, and the new `Used`
.hidden lstraceAppend
function lstraceAppend
  ubfiz w9, w0, 2, 8
  add w9, w9, 16
  begin_sequence
  LSTRACE_APPEND_RESERVE(w9, x17, w7, w6, x6, 13f)
  sub w7, w7, 16
  sub x6, x6, x9
  stp x0, x1, [x6]
  add x8, x6, x2
  mov x10, x4
  cmp x4, 16
  b.lo .Lappend_by_4
.Lappend_by_16:
  sub x10, x10, 16
  ldr q0, [x3, x10]
  str q0, [x8, x10]
  cmp x10, 16
  b.hi .Lappend_by_16
  ldr q0, [x3]
  str q0, [x8]
  b .Lappend_commit
.Lappend_by_4:
  cmp x10, 4
  b.lo .Lappend_by_bytes
  sub x10, x10, 4
  ldr w11, [x3, x10]
  str w11, [x8, x10]
  b .Lappend_by_4
.Lappend_by_bytes:
  cbz x10, .Lappend_commit
  sub x10, x10, 1
  ldrb w11, [x3, x10]
  strb w11, [x8, x10]
  b .Lappend_by_bytes
.Lappend_commit:
  ldr x8, [x17, LSTRACE_CHUNK_BASE]
  LSTRACE_APPEND_COMMIT(x17, w7)
  sub x6, x6, x17
  add x0, x8, x6
  ret
  on_abort
  b lstraceAppendSlowly
end_function lstraceAppend

.hidden lstraceAppendIn
function lstraceAppendIn
  begin_sequence
  ldr x8, [x17, LSTRACE_CHUNK_BASE]
  cmp x8, x0
  b.ne 13f
  LSTRACE_APPEND_RESERVE(8, x17, w7, w6, x6, 13f)
  stur x1, [x6, -8]
  LSTRACE_APPEND_COMMIT(x17, w7)
  mov w0, 1
  ret
  on_abort
  mov w0, 0
  ret
end_function lstraceAppendIn
