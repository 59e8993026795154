// What the runtime's assembly files share.
#ifndef LSTRACE_RUNTIME_MACHINE_ASSEMBLY_H
#define LSTRACE_RUNTIME_MACHINE_ASSEMBLY_H
// clang-format off

// Marks the file as fit for indirect branch tracking and shadow stacks.
#include <cet.h>

.macro function name
  .p2align 4
  .globl \name
  .type \name, @function
\name:
  .cfi_startproc
  _CET_ENDBR
.endm

.macro end_function name
  .cfi_endproc
  .size \name, . - \name
.endm

.section .note.GNU-stack, "", @progbits

#endif
