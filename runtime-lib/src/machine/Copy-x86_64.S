// The routines that may fault. Machine.h describes them.
#include "format/HookOffsets.h"
#include "machine/Assembly.h"

// Copies the range's first and last `width` bytes, which cover it.
.macro copy_both_ends width, move, first, last
  \move (%rdi), \first
  \move -\width(%rdi,%rsi), \last
  \move \first, (%rdx)
  \move \last, -\width(%rdx,%rsi)
  mov %rsi, %rax
  ret
.endm

.text

// rdi is the source, rsi the size, and rdx the buffer. All three stay as they are.
.hidden lstraceCopy
function lstraceCopy
  mov LstraceFaultMask@gottpoff(%rip), %rax
  movzbl %fs:(%rax), %eax
  test %al, LstraceHandlesFaults(%rip)
  jz lstraceCopyCarefully
  cmp $16, %rsi
  jae .Lcopy_at_least_16
  cmp $8, %rsi
  jb .Lcopy_under_8
  copy_both_ends 8, mov, %rax, %r11
.Lcopy_under_8:
  cmp $4, %rsi
  jb .Lcopy_under_4
  copy_both_ends 4, mov, %eax, %r11d
.Lcopy_under_4:
  mov %rsi, %rax
  test %rsi, %rsi
  jz .Lcopy_done
  shr %rax
  movzbl (%rdi,%rax), %r11d
  mov %r11b, (%rdx,%rax)
  copy_both_ends 1, mov, %al, %r11b
.Lcopy_at_least_16:
  lea -32(%rsi), %rax
  xor %r11d, %r11d
  cmp $32, %rsi
  jbe .Lcopy_ends_of_16
.Lcopy_by_32:
  movups (%rdi,%r11), %xmm0
  movups 16(%rdi,%r11), %xmm1
  movups %xmm0, (%rdx,%r11)
  movups %xmm1, 16(%rdx,%r11)
  add $32, %r11
  cmp %rax, %r11
  jb .Lcopy_by_32
  movups (%rdi,%rax), %xmm0
  movups %xmm0, (%rdx,%rax)
.Lcopy_ends_of_16:
  copy_both_ends 16, movups, %xmm0, %xmm1
.Lcopy_done:
  ret
.globl lstraceCopyEnd
.hidden lstraceCopyEnd
lstraceCopyEnd:
end_function lstraceCopy

// r8 is the work. It saves every register that a callee must keep, and the shadow
// stack's pointer, since abandoned work restores none.
.hidden lstraceTry
function lstraceTry
  .irp register, rbx, rbp, r12, r13, r14, r15
    push %\register
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %\register, 0
  .endr
  // With no shadow stack, this leaves the 0.
  xor %eax, %eax
  rdsspq %rax
  push %rax
  .cfi_adjust_cfa_offset 8
  mov LstraceFaultMask@gottpoff(%rip), %rbx
  mov %rsp, %fs:LSTRACE_FAULT_TRY_FRAME(%rbx)
  call *%r8
  .cfi_remember_state
.Ltry_return:
  movq $0, %fs:LSTRACE_FAULT_TRY_FRAME(%rbx)
  .irp register, rcx, r15, r14, r13, r12, rbp, rbx
    pop %\register
    .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_restore_state
.globl lstraceTryFailed
.hidden lstraceTryFailed
lstraceTryFailed:
  mov LstraceFaultMask@gottpoff(%rip), %rbx
  mov (%rsp), %rax
  test %rax, %rax
  jz .Ltry_return
  rdsspq %rcx
  sub %rcx, %rax
  shr $3, %rax
  incsspq %rax
  xor %eax, %eax
  jmp .Ltry_return
end_function lstraceTry

.hidden lstraceAbandonTry
function lstraceAbandonTry
  mov LstraceFaultMask@gottpoff(%rip), %rax
  mov %fs:LSTRACE_FAULT_TRY_FRAME(%rax), %rsp
  jmp lstraceTryFailed
end_function lstraceAbandonTry
