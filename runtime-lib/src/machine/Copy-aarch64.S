// The routines that may fault. Machine.h describes them.
#include "format/HookOffsets.h"
#include "machine/Assembly.h"

// Leaves the address of the thread's FaultMask in `to`.
.macro find_fault_mask to
  mrs x16, tpidr_el0
  adrp \to, :gottprel:LstraceFaultMask
  ldr \to, [\to, :gottprel_lo12:LstraceFaultMask]
  add \to, \to, x16
.endm

.text

// x0 is the source, x1 the size, and x2 the buffer. x3 is how much is left.
.hidden lstraceCopy
function lstraceCopy
  find_fault_mask x3
  ldrb w3, [x3]
  adrp x4, LstraceHandlesFaults
  ldrb w4, [x4, :lo12:LstraceHandlesFaults]
  tst w3, w4
  b.ne .Lcopy_directly
  b lstraceCopyCarefully
.Lcopy_directly:
  mov x3, x1
  cmp x1, 16
  b.lo .Lcopy_by_4
.Lcopy_by_16:
  sub x3, x3, 16
  ldr q0, [x0, x3]
  str q0, [x2, x3]
  cmp x3, 16
  b.hi .Lcopy_by_16
  ldr q0, [x0]
  str q0, [x2]
  b .Lcopy_done
.Lcopy_by_4:
  cmp x3, 4
  b.lo .Lcopy_by_bytes
  sub x3, x3, 4
  ldr w4, [x0, x3]
  str w4, [x2, x3]
  b .Lcopy_by_4
.Lcopy_by_bytes:
  cbz x3, .Lcopy_done
  sub x3, x3, 1
  ldrb w4, [x0, x3]
  strb w4, [x2, x3]
  b .Lcopy_by_bytes
// With this, the arguments are gone, so a handler must leave what follows alone.
.Lcopy_done:
  mov x0, x1
.globl lstraceCopyEnd
.hidden lstraceCopyEnd
lstraceCopyEnd:
  ret
end_function lstraceCopy

.macro each_saved_register move
  \move x19, x20, [sp, 16]
  \move x21, x22, [sp, 32]
  \move x23, x24, [sp, 48]
  \move x25, x26, [sp, 64]
  \move x27, x28, [sp, 80]
  \move d8, d9, [sp, 96]
  \move d10, d11, [sp, 112]
  \move d12, d13, [sp, 128]
  \move d14, d15, [sp, 144]
.endm

// x4 is the work. It saves every register that a callee must keep, since abandoned
// work restores none.
.hidden lstraceTry
function lstraceTry
  push_frame 160
  each_saved_register stp
  .cfi_rel_offset x19, 16
  find_fault_mask x19
  mov x5, sp
  str x5, [x19, LSTRACE_FAULT_TRY_FRAME]
  blr x4
  .cfi_remember_state
.Ltry_return:
  str xzr, [x19, LSTRACE_FAULT_TRY_FRAME]
  each_saved_register ldp
  pop_frame 160
  ret
  .cfi_restore_state
.globl lstraceTryFailed
.hidden lstraceTryFailed
lstraceTryFailed:
  // The interrupted code may just have made an indirect branch.
  bti jc
  find_fault_mask x19
  mov x0, 0
  b .Ltry_return
end_function lstraceTry

.hidden lstraceAbandonTry
function lstraceAbandonTry
  find_fault_mask x0
  ldr x0, [x0, LSTRACE_FAULT_TRY_FRAME]
  mov sp, x0
  b lstraceTryFailed
end_function lstraceAbandonTry
