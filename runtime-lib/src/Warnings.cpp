#include "Warnings.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>

namespace lstrace::runtime {

void cancelSignalOfWrite(long Result) {
  if (Result != -EPIPE && Result != -EFBIG)
    return;
  SignalSet Signals = signalSetOf(Result == -EPIPE ? SIGPIPE : SIGXFSZ);
  timespec NoWait = {0, 0};
  systemCall(SYS_rt_sigtimedwait, &Signals, 0, &NoWait, sizeof Signals);
}

Text describeError(int Error) {
  const char *Words = strerrordesc_np(Error);
  return Words ? Words : "unknown error";
}

static FileIdentity StandardError;
static format::FileHeader *WarningsHeader;

void noteStandardError() {
  // One that `exec` would close was not inherited: the runtime came by dlopen.
  if (!systemCall(SYS_fcntl, 2, F_GETFD))
    StandardError = FileIdentity::of(2);
}

void keepWarningsIn(format::FileHeader *Header) {
  storeRelease(WarningsHeader, Header);
}

static void keepWarning(format::FileHeader &Header, const Text *Parts,
                        const Text *End) {
  // The middle of a long path or value is left out, so that the cause fits.
  constexpr size_t LongestPart = 64;
  TextBuffer<256> Line;
  for (; Parts != End; ++Parts)
    if (Parts->Size <= LongestPart)
      Line << *Parts;
    else
      Line << Parts->first(LongestPart / 4) << "..."
           << Parts->from(Parts->Size - LongestPart / 2);
  Text Whole = Line.text();
  uint32_t Start = fetchAdd(Header.WarningsSize, Whole.Size);
  if (Start + Whole.Size <= sizeof Header.Warnings)
    copyBytes(Header.Warnings + Start, Whole.Data, Whole.Size);
}

void printParts(const Text *Parts, size_t Count, bool IsWarning) {
  static_assert(sizeof(Text) == sizeof(iovec) &&
                offsetof(Text, Size) == offsetof(iovec, iov_len));
  if (format::FileHeader *Header = loadAcquire(WarningsHeader);
      Header && IsWarning)
    keepWarning(*Header, Parts + 1, Parts + Count);
  if (FileIdentity::of(2) == StandardError)
    cancelSignalOfWrite(systemCall(SYS_writev, 2, Parts, Count));
}

} // namespace lstrace::runtime
