// The one routine that may fault. Machine.h describes it.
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

.hidden lstraceCopy
function lstraceCopy
  mov LstraceFaultMask@gottpoff(%rip), %rax
  movzbl %fs:(%rax), %eax
  test %al, LstraceHandlesFaults(%rip)
  jz lstraceCopyCarefully
  cmp $16, %rsi
  ja 3f
  cmp $8, %rsi
  jb 1f
  copy_both_ends 8, mov, %rax, %rcx
1:cmp $4, %rsi
  jb 2f
  copy_both_ends 4, mov, %eax, %ecx
2:mov %rsi, %rax
  test %rsi, %rsi
  jz 6f
  shr %rax
  movzbl (%rdi,%rax), %ecx
  mov %cl, (%rdx,%rax)
  copy_both_ends 1, mov, %al, %cl
3:lea -32(%rsi), %rax
  xor %ecx, %ecx
  cmp $32, %rsi
  jbe 5f
4:movups (%rdi,%rcx), %xmm0
  movups 16(%rdi,%rcx), %xmm1
  movups %xmm0, (%rdx,%rcx)
  movups %xmm1, 16(%rdx,%rcx)
  add $32, %rcx
  cmp %rax, %rcx
  jb 4b
  movups (%rdi,%rax), %xmm0
  movups %xmm0, (%rdx,%rax)
5:copy_both_ends 16, movups, %xmm0, %xmm1
6:ret
.globl lstraceCopyEnd
.hidden lstraceCopyEnd
lstraceCopyEnd:
end_function lstraceCopy
