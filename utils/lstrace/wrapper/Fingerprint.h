// Keeps compiler caches from serving stale objects. A cache hashes a file's
// preprocessed text, and sees neither the plugin nor the lists that it reads.
// So the wrapper ends that text with a hash of those files.
#ifndef LSTRACE_WRAPPER_FINGERPRINT_H
#define LSTRACE_WRAPPER_FINGERPRINT_H

#include "wrapper/DryRun.h"

namespace lstrace {

/// For use after `Job` has run. `PluginInputs` are the lists and profiles.
llvm::Error appendFingerprint(const Preprocessing &Job,
                              const Installation &Install,
                              const Arguments &PluginInputs);

} // namespace lstrace

#endif
