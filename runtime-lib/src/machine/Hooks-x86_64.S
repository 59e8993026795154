// The out-of-line fast paths. docs/internals/append.md argues that they are safe.
#include "machine/Assembly.h"
#include "format/Append-x86_64.h"

#define SAVED_TICKS -8(%rsp)
#define SAVED_HEADER -12(%rsp)

// format::RunKind.
.set record, 0
.set enter, 1
.set leave, 2
.set timed, 3

// Takes the offset of the rseq area in rax. Leaves the chunk in r11, and the
// offset of the thread's cursor in `thread`.
.macro begin_sequence thread=%rax
  .pushsection .data.rel.ro, "aw"
  LSTRACE_APPEND_DESCRIPTOR
  .popsection
  LSTRACE_APPEND_ARM(%r11, %rax)
  LSTRACE_APPEND_BEGIN(\thread, %r11)
.endm

// Where a sequence goes if it is interrupted, or if the record does not fit. The
// signature that must come before it is the end of an undefined instruction.
.macro on_abort
  .byte 0x0f, 0xb9, 0x3d
  .long LSTRACE_RSEQ_SIGNATURE
13:
.endm

// Stores argument number `.Lvalue` at `.Loffset` from the record's end.
.macro store_value wide, narrow, register64, register32
  .if .Lvalue >= 0 && .Lvalue < \wide
    mov \register64, .Loffset(%r11,%rax)
    .set .Loffset, .Loffset + 8
  .elseif .Lvalue >= 0 && .Lvalue < \wide + \narrow
    mov \register32, .Loffset(%r11,%rax)
    .set .Loffset, .Loffset + 4
  .endif
  .set .Lvalue, .Lvalue + 1
.endm

// With the header in edx, and the ticks in the red zone if `ticks` is 8. A
// sequence that needs rdx keeps the header there too, for the slow path.
.macro append_run name, kind, wide, narrow, ticks
  .set .Llength, .Lsize + \ticks
  .if \kind == enter || \ticks
    mov %edx, SAVED_HEADER
  .endif
  mov LstraceRseqOffset(%rip), %rax
  .if \kind == enter
    begin_sequence %rdx
    .if !\ticks
      LSTRACE_APPEND_CHECK_CLOCK(%rdx, %r11, %eax, .L\name\()_clock_due)
    .endif
  .else
    begin_sequence
    .if \kind != record && !\ticks
      LSTRACE_APPEND_CHECK_CLOCK(%rax, %r11, %eax, .L\name\()_clock_due)
    .endif
  .endif
  LSTRACE_APPEND_RESERVE($.Llength, %r11, %eax)
  LSTRACE_FETCH_AHEAD(%r11, %rax)
  .set .Loffset, 4 - .Llength
  .if \kind == enter
    mov LSTRACE_CURRENT_CALL(%rdx), %rdx
    mov %rdx, .Loffset(%r11,%rax)
    mov %rdx, LSTRACE_TRACKER_CALLER(%rdi)
    mov SAVED_HEADER, %edx
    .set .Loffset, .Loffset + 8
  .endif
  mov %edx, -.Llength(%r11,%rax)
  .if \kind == record || \kind == timed
    .set .Lvalue, 0
  .else
    .set .Lvalue, -1
  .endif
  store_value \wide, \narrow, %rdi, %edi
  store_value \wide, \narrow, %rsi, %esi
  store_value \wide, \narrow, %rcx, %ecx
  store_value \wide, \narrow, %r8, %r8d
  store_value \wide, \narrow, %r9, %r9d
  .if \ticks
    mov SAVED_TICKS, %rdx
    mov %rdx, -8(%r11,%rax)
    LSTRACE_FIND_THREAD(%rdx)
    add $LSTRACE_CLOCK_SPAN, %eax
    mov %eax, LSTRACE_CLOCK_DUE(%rdx)
    sub $LSTRACE_CLOCK_SPAN, %eax
  .endif
  .if \kind == enter
    mov LSTRACE_CHUNK_BASE(%r11), %rdx
  .endif
  LSTRACE_APPEND_COMMIT(%r11, %eax)
  .if \kind == enter
    lea -.Llength(%rdx,%rax), %rdx
    mov %rdx, LSTRACE_TRACKER_CALL(%rdi)
  .elseif \kind == leave
    mov LSTRACE_TRACKER_CALLER(%rdi), %rdx
  .endif
  .if \kind == enter || \kind == leave
    LSTRACE_FIND_THREAD(%rax)
    mov %rdx, LSTRACE_CURRENT_CALL(%rax)
  .endif
  ret
  on_abort
  .if \kind == enter || \ticks
    mov SAVED_HEADER, %edx
  .endif
.endm

// Appends one run. `wide` and `narrow` count its values of 8 and of 4 bytes.
//
// The low byte of the run's cell is the record's size in words. If that is the
// size without ticks, the record is appended at once, unless the clock is due.
// Otherwise the cell is new, or asks for a record with ticks.
//
//   rdx                      the cell; then the header
//   rdi, rsi, rcx, r8, r9    the values; for enter and leave, rdi is the tracker
//   r11, rax                 the chunk, and the offset of the record's end
.macro run_hook name, kind, wide, narrow
function \name
  .set .Lsize, 4 + 8 * \wide + 4 * \narrow
  .if \kind == enter
    .set .Lsize, .Lsize + 8
  .endif
  mov (%rdx), %eax
.L\name\()_test_size:
  cmp $.Lsize / 4, %al
  jne .L\name\()_other_size
  mov %eax, %edx
  append_run \name, \kind, \wide, \narrow, 0
  jmp .L\name\()_append_slowly
  .if \kind != record
.L\name\()_clock_due:
    .if \kind == enter
      mov SAVED_HEADER, %edx
    .endif
    lea 2(%rdx), %eax
    cmpb $0, LstraceTimesCalls(%rip)
    jne .L\name\()_read_clock
    LSTRACE_FIND_THREAD(%rax)
    movl $-1, LSTRACE_CLOCK_DUE(%rax)
    mov %edx, %eax
    jmp .L\name\()_test_size
  .endif
.L\name\()_other_size:
  test $LSTRACE_CELL_IS_NEW | LSTRACE_CELL_NEEDS_HOOK, %al
  jnz .L\name\()_flagged
.L\name\()_read_clock:
  mov %eax, %r11d
  // As in readTicks.
  lfence
  rdtsc
  shl $32, %rdx
  or %rdx, %rax
  mov %rax, SAVED_TICKS
  mov %r11d, %edx
  append_run \name, \kind, \wide, \narrow, 8
.L\name\()_append_slowly:
  mov $\kind | \wide << 8 | \narrow << 16, %eax
  lea lstraceAppendRunSlowly(%rip), %r11
  jmp call_keeping_registers
.L\name\()_flagged:
  and $~LSTRACE_CELL_NEEDS_HOOK, %al
  jns .L\name\()_test_size
  mov $\kind | \wide << 8 | \narrow << 16, %eax
  lea lstraceAppendNewRun(%rip), %r11
  jmp call_keeping_registers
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
function \name
  LSTRACE_FIND_THREAD(%rax)
  mov LSTRACE_TRACKER_CALL(%rdi), %r11
  cmp LSTRACE_CURRENT_CALL(%rax), %r11
  jne .L\name\()_other_call
  ret
.L\name\()_other_call:
  lea \slow_path(%rip), %r11
  jmp call_keeping_registers
end_function \name
.endm

// Appends a record of flow nodes, and returns the label of its first. The cell
// and the `count` labels come in the registers that run_hook uses.
.macro nodes_hook count
function LSTRACE_HOOK(nodes_)\count
  mov (%rdx), %eax
  and $~LSTRACE_CELL_NEEDS_HOOK, %al
  js .Lnodes_\count\()_new_cell
  mov %eax, SAVED_HEADER
  mov %rdi, -8(%rsp)
  movzbl %al, %edx
  shl $2, %edx
  mov LstraceRseqOffset(%rip), %rax
  begin_sequence
  LSTRACE_APPEND_RESERVE(%edx, %r11, %eax)
  LSTRACE_FETCH_AHEAD(%r11, %rax)
  neg %edx
  add %eax, %edx
  .set .Loffset, 4
  .irp register, rdi, rsi, rcx, r8, r9
    .if .Loffset < 8 * \count
      mov %\register, .Loffset(%r11,%rdx)
    .endif
    .set .Loffset, .Loffset + 8
  .endr
  mov SAVED_HEADER, %edi
  mov %edi, (%r11,%rdx)
  add LSTRACE_CHUNK_BASE(%r11), %rdx
  LSTRACE_APPEND_COMMIT(%r11, %eax)
  mov -8(%rsp), %rdi
  // format::labelAt.
  mov %edx, %eax
  and $0x3fffc, %eax
  shl $4, %eax
  shr $32, %rdx
  shl $38, %rdx
  shr $16, %rdx
  or %rdx, %rax
  ret
  on_abort
  mov -8(%rsp), %rdi
  mov SAVED_HEADER, %edx
  lea lstraceAppendNodesSlowly(%rip), %r11
  jmp .Lnodes_\count\()_call
.Lnodes_\count\()_new_cell:
  lea lstraceAppendNewNodes(%rip), %r11
.Lnodes_\count\()_call:
  mov $\count, %eax
  jmp call_keeping_registers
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

// Calls r11(rdi, {rdi, rsi, rcx, r8, r9}, rdx, eax). The runtime uses no AVX, so
// the upper halves of the vector registers keep their values by themselves.
.hidden call_keeping_registers
function call_keeping_registers
  push %rbp
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %rbp, 0
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp register, r10, rdx, r9, r8, rcx, rsi, rdi
    push %\register
  .endr
  mov %rsp, %rsi
  mov %eax, %ecx
  sub $256, %rsp
  and $-16, %rsp
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm\n, 16 * \n(%rsp)
  .endr
  call *%r11
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps 16 * \n(%rsp), %xmm\n
  .endr
  lea -56(%rbp), %rsp
  .irp register, rdi, rsi, rcx, r8, r9, rdx, r10, rbp
    pop %\register
  .endr
  .cfi_def_cfa %rsp, 8
  ret
end_function call_keeping_registers

// See Machine.h. It reads no byte past the body, and writes up to 15 past the
// record, for which it checks the room. The body is copied from its end.
//
//   rdi, rsi, rdx    the head's two words, and its size
//   rcx, r8          the body, and how much of it is left to copy
//   r11, r9, r10d    the chunk, the body's place in it, and the new `Used`
.hidden lstraceAppend
function lstraceAppend
  mov %r8, -8(%rsp)
  // No cell has been used yet, perhaps.
  mov __rseq_offset@GOTPCREL(%rip), %rax
  mov (%rax), %rax
  begin_sequence
  movzbl %dil, %r10d
  shl $2, %r10d
  lea 16(%r10), %r9d
  LSTRACE_APPEND_RESERVE(%r9d, %r11, %eax)
  LSTRACE_FETCH_AHEAD(%r11, %rax)
  sub %r9d, %eax
  lea (%r11,%rax), %r9
  add %eax, %r10d
  mov %rdi, (%r9)
  mov %rsi, 8(%r9)
  add %rdx, %r9
  cmp $16, %r8
  jae .Lappend_at_least_16
  cmp $8, %r8
  jb .Lappend_under_8
  mov (%rcx), %rax
  mov %rax, (%r9)
  mov -8(%rcx,%r8), %rax
  mov %rax, -8(%r9,%r8)
  jmp .Lappend_commit
.Lappend_under_8:
  cmp $4, %r8
  jb .Lappend_by_bytes
  mov (%rcx), %eax
  mov %eax, (%r9)
  mov -4(%rcx,%r8), %eax
  mov %eax, -4(%r9,%r8)
  jmp .Lappend_commit
.Lappend_by_bytes:
  sub $1, %r8
  jb .Lappend_commit
  movzbl (%rcx,%r8), %eax
  mov %al, (%r9,%r8)
  jmp .Lappend_by_bytes
.Lappend_by_64:
  sub $64, %r8
  LSTRACE_FETCH_AHEAD(%r9, %r8)
  .irp offset, 48, 32, 16, 0
    movups \offset(%rcx,%r8), %xmm0
    movups %xmm0, \offset(%r9,%r8)
  .endr
.Lappend_at_least_16:
  cmp $64, %r8
  ja .Lappend_by_64
.Lappend_by_16:
  sub $16, %r8
  jbe .Lappend_first_16
  movups (%rcx,%r8), %xmm0
  movups %xmm0, (%r9,%r8)
  jmp .Lappend_by_16
.Lappend_first_16:
  movups (%rcx), %xmm0
  movups %xmm0, (%r9)
.Lappend_commit:
  mov LSTRACE_CHUNK_BASE(%r11), %rax
  LSTRACE_APPEND_COMMIT(%r11, %r10d)
  sub %rdx, %r9
  sub %r11, %r9
  add %r9, %rax
  ret
  on_abort
  mov -8(%rsp), %r8
  jmp lstraceAppendSlowly
end_function lstraceAppend

.hidden lstraceAppendIn
function lstraceAppendIn
  mov __rseq_offset@GOTPCREL(%rip), %rax
  mov (%rax), %rax
  begin_sequence
  cmp LSTRACE_CHUNK_BASE(%r11), %rdi
  jne 13f
  LSTRACE_APPEND_RESERVE($8, %r11, %eax)
  mov %rsi, -8(%r11,%rax)
  LSTRACE_APPEND_COMMIT(%r11, %eax)
  mov $1, %eax
  ret
  on_abort
  xor %eax, %eax
  ret
end_function lstraceAppendIn
