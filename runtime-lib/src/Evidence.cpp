#include "Evidence.h"

#include "Append.h"
#include "Thread.h"
#include "format/Evidence.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// The last pointer that a selected function was about to go through.
struct Access {
  uintptr_t Address;
  uint64_t Sources[2];
  uint32_t Line;
};
[[gnu::tls_model(
    "initial-exec")]] constinit thread_local Access LastAccess = {};

/// Otherwise other code has faulted since.
bool isCauseOf(const Access &Last, const siginfo_t &Fault) {
  // The kernel gives no address if the processor refused it outright.
  constexpr unsigned AddressBits = 47;
  if (Fault.si_code == SI_KERNEL)
    return Last.Address >> AddressBits;
  // An access can run on into a page that is missing.
  constexpr uintptr_t WidestAccess = 64;
  return reinterpret_cast<uintptr_t>(Fault.si_addr) - Last.Address <
         WidestAccess;
}

void appendEvidence(Trouble Kind, const Access &Found) {
  append(EvidenceRecord{moment<EvidenceRecord>(Builtin::Evidence),
                        Kind,
                        Found.Line,
                        Found.Address,
                        {Found.Sources[0], Found.Sources[1]}});
}

} // namespace

void recordBadAccess(const siginfo_t &Fault) {
  Access Unknown = {reinterpret_cast<uintptr_t>(Fault.si_addr), {}, 0};
  appendEvidence(Trouble::BadAccess,
                 LastAccess.Line && isCauseOf(LastAccess, Fault) ? LastAccess
                                                                 : Unknown);
}

extern "C" {

void LSTRACE_HOOK(flow_access)(const void *Address, uint32_t Line,
                               uint64_t First, uint64_t Second) {
  LastAccess = {reinterpret_cast<uintptr_t>(Address), {First, Second}, Line};
}

void LSTRACE_HOOK(flow_trouble)(uint64_t Unless, Trouble Kind, uint32_t Line,
                                uint64_t First, uint64_t Second) {
  if (!Unless)
    appendEvidence(Kind, {0, {First, Second}, Line});
}
}

} // namespace lstrace::runtime
