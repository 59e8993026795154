// The answer to `lstrace why`.
#ifndef LSTRACE_RENDER_CAUSES_H
#define LSTRACE_RENDER_CAUSES_H

#include "query/Why.h"
#include "render/Text.h"

namespace lstrace {

/// Such as "a constant", or "from outside: read".
std::string describe(const TrailEnd &End);

/// A tree with source lines, in which a loop's steps on one line are one row.
Answer printCauses(llvm::raw_ostream &OS, const Traces &Input,
                   const Question &Asked, WhyOptions Options, TextStyle Style);
Answer printCausesAsJson(llvm::raw_ostream &OS, const Traces &Input,
                         const Question &Asked, const WhyOptions &Options);

} // namespace lstrace

#endif
