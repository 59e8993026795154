#include "flow/Atomics.h"

#include "SafeRead.h"
#include "flow/Labels.h"
#include "format/FlowHooks.h"

#include <utility>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// The last atomic write that had no step of its own.
struct AtomicWrite {
  const void *Address;
  Label Written;
  bool IsStepExpected;
  /// The thread still has the lock of that address.
  bool KeepsLock;
};
[[gnu::tls_model("initial-exec")]] constinit thread_local AtomicWrite Last = {};

void releaseKeptLock() {
  if (std::exchange(Last.KeepsLock, false))
    unlockShadow(addressOf(Last.Address));
}

} // namespace

bool appendAtomicStep(const void *Address, size_t Size, FlowTag Tag,
                      uint64_t Located, uint64_t Chosen) {
  if (!Last.KeepsLock || Address != Last.Address || Size > NodeBytes)
    return false;
  Spans Parts;
  Parts.add(Last.Written, Size);
  Parts.addOther(Located);
  Parts.addOther(Chosen);
  Label Step = Parts.appendNode(Tag);
  // A thread that has no flow takes no lock, and may have freed it by now.
  if (uint8_t Bytes[NodeBytes];
      copySafely(addressOf(Address), Size, Bytes) == Size) {
    Spans Now;
    Now.read(addressOf(Address), Size, Bytes);
    if (Now.join() == Last.Written)
      writeLabels(addressOf(Address), Size, Bytes, Step);
  }
  releaseKeptLock();
  return true;
}

extern "C" {

void LSTRACE_HOOK(flow_lock)(const void *Address) {
  releaseKeptLock();
  lockShadow(addressOf(Address));
}

void LSTRACE_HOOK(flow_unlock)(const void *Address, uint32_t Writes,
                               Label Written) {
  if (Writes && Last.IsStepExpected)
    Last = {Address, Written, /*IsStepExpected=*/true, /*KeepsLock=*/true};
  else
    unlockShadow(addressOf(Address));
}

void LSTRACE_HOOK(flow_expect_atomic_step)(uint32_t IsExpected) {
  releaseKeptLock();
  Last.IsStepExpected = IsExpected;
}
}

} // namespace lstrace::runtime
