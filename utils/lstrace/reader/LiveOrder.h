// What a reader of a running process needs, where a processor may show a
// chunk's `Used` before the records that it counts. See
// format/Append-aarch64.h.
#ifndef LSTRACE_READER_LIVEORDER_H
#define LSTRACE_READER_LIVEORDER_H

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace lstrace {

/// Call it between reading `Used` and reading the records.
inline void awaitCommittedRecords() {
#ifndef __x86_64__
  // A kernel with nohz_full refuses. No store stays in a buffer for this long.
  constexpr useconds_t Pause = 10'000;
  if (syscall(SYS_membarrier, MEMBARRIER_CMD_GLOBAL, 0, 0))
    usleep(Pause);
#endif
}

} // namespace lstrace

#endif
