// In liblstrace.a alone. A static program has no bindings to rewrite, so these
// take the place of libc's functions when it is linked. They bring in none of
// the recorder.
#include "SealedMemory.h"
#include "System.h"

#include <errno.h>
#include <unistd.h>

namespace lstrace::runtime {

/// See Exit.h.
[[gnu::weak]] void noteExit(int Status);

extern "C" {

int lstraceProtect(void *Address, size_t Size, int Access) noexcept {
  noteProtection(Address, Size, Access);
  long Result = systemCall(SYS_mprotect, Address, Size, Access);
  if (Result)
    errno = int(-Result);
  return Result ? -1 : 0;
}

[[noreturn]] void lstraceExit(int Status) {
  if (noteExit)
    noteExit(Status);
  for (;;)
    systemCall(SYS_exit_group, Status);
}

#pragma GCC visibility push(default)
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
[[gnu::weak, gnu::alias("lstraceProtect")]] int mprotect(void *, size_t,
                                                         int) noexcept;
[[gnu::weak, gnu::alias("lstraceExit")]] void _exit(int);
[[gnu::weak, gnu::alias("lstraceExit")]] void _Exit(int) noexcept;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility pop
}

} // namespace lstrace::runtime
