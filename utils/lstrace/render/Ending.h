// How a traced process ended, in words.
#ifndef LSTRACE_RENDER_ENDING_H
#define LSTRACE_RENDER_ENDING_H

#include "reader/TraceFile.h"

#include <cstring>

namespace lstrace {

/// Only with flow does the trace name the callees that are not traced.
inline bool callsAbort(const Site &Where) {
  return Where.Kind == EventKind::Line &&
         (Where.Detail == "abort" || Where.Detail == "__assert_fail");
}

/// Goes after "the process". Empty if it ended well, as far as is known.
/// `Last` is the site of a thread's last event.
inline std::string describeEnding(const TraceFile &File, bool HasOpenCalls,
                                  const Site *Last = nullptr) {
  if (File.isLive())
    return "was still running";
  if (std::optional<int> Status = File.exitStatus())
    return *Status || HasOpenCalls
               ? "exited with status " + std::to_string(*Status)
               : "";
  if (sigabbrev_np(File.signal()))
    return std::string("crashed with SIG") + sigabbrev_np(File.signal()) +
           " (" + strsignal(File.signal()) + ')';
  if (Last && callsAbort(*Last))
    return "aborted with SIGABRT";
  if (File.header().Version > 1)
    return "crashed or aborted, was killed, called exec, or had not ended yet";
  return HasOpenCalls ? "crashed, was killed, or called exit" : "";
}

} // namespace lstrace

#endif
