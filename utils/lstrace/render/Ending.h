// How a traced process ended, in words.
#ifndef LSTRACE_RENDER_ENDING_H
#define LSTRACE_RENDER_ENDING_H

#include "reader/TraceFile.h"

#include <cstring>

namespace lstrace {

/// Goes after "the process". Empty if it ended well, as far as is known.
inline std::string describeEnding(const TraceFile &File, bool HasOpenCalls) {
  if (File.isLive())
    return "was still running";
  if (std::optional<int> Status = File.exitStatus())
    return *Status || HasOpenCalls
               ? "exited with status " + std::to_string(*Status)
               : "";
  if (File.signal())
    return std::string("crashed (") + strsignal(File.signal()) + ')';
  if (File.header().Version > 1)
    return "crashed, was killed, called exec, or had not ended yet";
  return HasOpenCalls ? "crashed, was killed, or called exit" : "";
}

} // namespace lstrace

#endif
