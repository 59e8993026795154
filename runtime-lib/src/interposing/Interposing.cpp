#include "interposing/Interposing.h"

#include "Process.h"
#include "SafeRead.h"
#include "SanitizerHeap.h"
#include "TrustedMemory.h"
#include "interposing/Libc.h"
#include "signals/Handlers.h"

#include <pthread.h>
#include <sys/rseq.h>

/// See StaticLink.cpp.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] int
lstraceProtect(void *, size_t, int) noexcept;

namespace lstrace::runtime {
namespace {

/// A debugger would stop at each fault. Tools such as strace pass them on.
bool isBeingDebugged() {
  char Buffer[512];
  Text Status(Buffer, readFile("/proc/self/status", Buffer, sizeof Buffer));
  constexpr Text Label = "\nTracerPid:\t";
  while (Status.Size && !Status.startsWith(Label))
    Status = Status.from(1);
  Status = Status.from(min(Label.Size, Status.Size));
  uint64_t Tracer;
  if (!Status.takeNumber(Tracer) || !Tracer)
    return false;
  TextBuffer<32> Path;
  Path << "/proc/" << uint32_t(Tracer) << "/comm";
  Text Name(Buffer, readFile(Path.terminated(), Buffer, sizeof Buffer));
  return Name.startsWith("gdb") || Name.startsWith("lldb");
}

template <typename Function>
bool isBoundToLibc(const Interposer &Calls, Function *Bound) {
  return Calls.isInLibc(reinterpret_cast<void *>(Bound));
}

/// Whether the runtime would see every change of a handler or a mask.
bool canOwnFaults(const Interposer &Calls) {
  // What stands in front of libc already, such as a sanitizer, calls past the
  // runtime. With no rseq, this may be valgrind, which watches memory itself.
  return isBoundToLibc(Calls, sigaction) && isBoundToLibc(Calls, sigprocmask) &&
         isBoundToLibc(Calls, pthread_sigmask) &&
         (__rseq_size || isEmulated()) && !isBeingDebugged();
}

} // namespace

void interposeOnLibc() {
  watchSanitizerHeap();
  Interposer Calls;
  auto *volatile Protect = mprotect;
  if (Protect == lstraceProtect)
    trustProgramMemory();
  if (!Calls.isPossible())
    return;
  bool SeesProtection = Calls.isAheadOfLibc() && isBoundToLibc(Calls, Protect);
  bool OwnsFaults =
      TheProcess.Settings.Reads == Reads::Direct && canOwnFaults(Calls);
  replaceProcessCalls(Calls);
  replaceNamingCalls(Calls);
  replaceAllocationCalls(Calls);
  if (OwnsFaults)
    replaceSignalCalls(Calls);
  if (!Calls.apply())
    return stopHandlingFaults();
  // Only now, so that no other thread can start to set a handler unseen.
  if (OwnsFaults)
    takeOverHandlers();
  if (SeesProtection)
    trustProgramMemory();
}

} // namespace lstrace::runtime
