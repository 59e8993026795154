#include "SafeRead.h"

#include "TrustedMemory.h"
#include "Warnings.h"
#include "Words.h"
#include "signals/Masks.h"

#include <errno.h>
#include <sys/rseq.h>
#include <sys/uio.h>

namespace lstrace::runtime {

[[gnu::cold]] static void explainRefusal(int Error) {
  static bool HasExplained;
  if (__atomic_exchange_n(&HasExplained, true, __ATOMIC_RELAXED))
    return;
  SignalsBlocked Blocked;
  warn("process_vm_readv is refused: ", describeError(Error),
       "; values behind pointers may show as unreadable");
}

size_t copyByKernel(uintptr_t Address, size_t Size, void *Buffer) {
  iovec To = {Buffer, Size};
  iovec From = {reinterpret_cast<void *>(untagged(Address)), Size};
  // By the thread's id, which stays valid after the main thread has exited.
  long Copied = systemCall(SYS_process_vm_readv, systemCall(SYS_gettid), &To, 1,
                           &From, 1, 0);
  if (Copied < 0 && Copied != -EFAULT)
    explainRefusal(int(-Copied));
  return max(Copied, 0L);
}

bool isEmulated() {
  return !__rseq_size &&
         systemCall(SYS_process_vm_readv, 0, 0, 0, 0, 0, 0) == -ENOSYS;
}

extern "C" [[clang::preserve_most]] size_t
lstraceCopyCarefully(uintptr_t Address, size_t Size, uint8_t *Buffer) {
  if (beginDirectReads())
    return lstraceCopy(Address, Size, Buffer);
  if (!isSurelyReadable(untagged(Address), Size))
    return copyByKernel(Address, Size, Buffer);
  copyWords(Buffer, reinterpret_cast<const uint8_t *>(Address), Size);
  return Size;
}

[[clang::preserve_most]] size_t copyAfterFault(uintptr_t Address, size_t Size,
                                               uint8_t *Buffer) {
  if (Address % SmallestPage + Size <= SmallestPage)
    return 0;
  size_t Done = 0;
  while (Done < Size) {
    size_t InPage =
        min(Size - Done, SmallestPage - (Address + Done) % SmallestPage);
    if (!lstraceCopy(Address + Done, InPage, Buffer + Done))
      break;
    Done += InPage;
  }
  return Done;
}

} // namespace lstrace::runtime
