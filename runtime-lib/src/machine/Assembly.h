// What the runtime's assembly files share.
#ifndef LSTRACE_RUNTIME_MACHINE_ASSEMBLY_H
#define LSTRACE_RUNTIME_MACHINE_ASSEMBLY_H
// clang-format off

#ifdef __x86_64__
// Marks the file as fit for indirect branch tracking and shadow stacks.
#include <cet.h>
#define LSTRACE_BRANCH_TARGET _CET_ENDBR
#else
#define LSTRACE_BRANCH_TARGET bti c

// Marks the file as fit for branch target identification and signed returns.
.pushsection .note.gnu.property, "a"
  .p2align 3
  .word 4, 16, 5
  .asciz "GNU"
  .word 0xc0000000, 4, 3, 0
.popsection

.macro push_frame size
  paciasp
  .cfi_negate_ra_state
  stp x29, x30, [sp, -\size]!
  .cfi_adjust_cfa_offset \size
  .cfi_rel_offset x29, 0
  .cfi_rel_offset x30, 8
  mov x29, sp
.endm

.macro pop_frame size
  ldp x29, x30, [sp], \size
  .cfi_adjust_cfa_offset -\size
  .cfi_restore x29
  .cfi_restore x30
  autiasp
  .cfi_negate_ra_state
.endm
#endif

.macro function name
  .p2align 4
  .globl \name
  .type \name, @function
\name:
  .cfi_startproc
  LSTRACE_BRANCH_TARGET
.endm

.macro end_function name
  .cfi_endproc
  .size \name, . - \name
.endm

.section .note.GNU-stack, "", @progbits

#endif
