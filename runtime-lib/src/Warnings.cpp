#include "Warnings.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>

namespace lstrace::runtime {

void cancelSignalOfWrite(long Result) {
  if (Result != -EPIPE && Result != -EFBIG)
    return;
  uint64_t Signals = uint64_t(1)
                     << ((Result == -EPIPE ? SIGPIPE : SIGXFSZ) - 1);
  timespec NoWait = {0, 0};
  systemCall(SYS_rt_sigtimedwait, &Signals, 0, &NoWait, sizeof Signals);
}

Text describeError(int Error) {
  const char *Words = strerrordesc_np(Error);
  return Words ? Words : "unknown error";
}

void printParts(const Text *Parts, size_t Count) {
  static_assert(sizeof(Text) == sizeof(iovec) &&
                offsetof(Text, Size) == offsetof(iovec, iov_len));
  cancelSignalOfWrite(systemCall(SYS_writev, 2, Parts, Count));
}

} // namespace lstrace::runtime
