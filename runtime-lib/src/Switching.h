// Requests to switch dormant functions, carried out on the shared blocks.
// `lstrace on` does the same from outside, by docs/reference/contract.md.
#ifndef LSTRACE_RUNTIME_SWITCHING_H
#define LSTRACE_RUNTIME_SWITCHING_H

#include "Text.h"
#include "format/Switches.h"

namespace lstrace::runtime {

/// Returns 0, or an errno value.
int addRule(format::RulesBlock &Rules, Text Glob, bool On);

void copyRules(format::RulesBlock &To, const format::RulesBlock &From);

/// Returns how many functions matched.
int switchMatching(format::SwitchesHeader &Block, const char *Glob, bool On);

/// Brings a new block to the state that the requests so far ask for.
void applyRules(const format::RulesBlock &Rules, format::SwitchesHeader &Block);

} // namespace lstrace::runtime

#endif
