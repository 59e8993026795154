// The functions of lstrace.h that act on one thread.
#pragma GCC visibility push(default)
#include "lstrace/lstrace.h"
#pragma GCC visibility pop

#include "Append.h"
#include "Thread.h"

using namespace lstrace::format;
using namespace lstrace::runtime;

void lstrace_pause() {
  SignalsBlocked Blocked;
  Thread &Self = thisThread();
  if (!Self.Pauses)
    Self.append(moment<Moment>(Builtin::Pause));
  ++Self.Pauses;
  Self.Cursor.Chunk = &FullChunk;
}

void lstrace_resume() {
  SignalsBlocked Blocked;
  Thread &Self = thisThread();
  if (!Self.Pauses)
    return;
  if (!--Self.Pauses)
    Self.append(
        Transfer{moment<Transfer>(Builtin::Unpause), Self.Cursor.Current});
}

void lstrace_mark(const char *Label) {
  appendText(Builtin::Value, reinterpret_cast<uintptr_t>(Label), MaxValueSize);
  append(moment<Moment>(Builtin::Mark));
}
