// Gives each translation unit's runs their ids, and writes its table.
#ifndef LSTRACE_RUNTIME_MODULES_H
#define LSTRACE_RUNTIME_MODULES_H

#include "format/Hooks.h"

namespace lstrace::runtime {

/// The run's record header. Registers its module if it is new. Call it with
/// signals blocked, after Process::start().
uint32_t headerOf(format::Cell *Run);

/// Copies the tables that the parent had registered into the new file.
bool rewriteTablesAfterFork();

} // namespace lstrace::runtime

#endif
