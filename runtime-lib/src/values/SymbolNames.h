// Names an address by the symbol table of the file that it was loaded from.
// Each address is searched for once. All of it is safe in a signal handler.
#ifndef LSTRACE_RUNTIME_VALUES_SYMBOLNAMES_H
#define LSTRACE_RUNTIME_VALUES_SYMBOLNAMES_H

#include "SafeRead.h"

namespace lstrace::runtime {

/// The mangled name of the function that starts there. Empty if there is none.
Bytes nameOfFunction(uintptr_t Address);
/// The same for the vtable that holds the address.
Bytes nameOfVtable(uintptr_t Address);

} // namespace lstrace::runtime

#endif
