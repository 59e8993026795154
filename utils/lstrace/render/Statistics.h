// `lstrace stats`: where the events come from, and what was lost.
#ifndef LSTRACE_RENDER_STATISTICS_H
#define LSTRACE_RENDER_STATISTICS_H

#include "reader/Reader.h"

#include <map>

namespace lstrace {

class Statistics {
public:
  /// Counts every event of one trace.
  explicit Statistics(const Traces &Input);

  /// Lists the `Top` noisiest functions and sites.
  void printText(llvm::raw_ostream &OS, size_t Top) const;
  void printJson(llvm::raw_ostream &OS, size_t Top) const;

private:
  struct FunctionCount {
    llvm::StringRef Name;
    uint64_t Calls = 0, Events = 0;
  };
  struct SiteCount {
    const Site *Where = nullptr;
    uint64_t Calls = 0, Events = 0;
  };

  void count(const Site &Where, uint64_t Times, bool StartsCall);
  void sumByFunction();

  const TraceFile &File;
  uint64_t Events = 0, Calls = 0, Gaps = 0, Unknown = 0;
  std::map<GapCause, uint64_t> Losses;
  /// Both have the noisiest first.
  std::vector<SiteCount> Sites;
  std::vector<FunctionCount> Functions;
};

} // namespace lstrace

#endif
