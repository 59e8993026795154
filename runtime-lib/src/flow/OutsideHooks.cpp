// Labels what code without the flag has written with that code's name.
#include "SafeRead.h"
#include "Text.h"
#include "Thread.h"
#include "flow/Characters.h"
#include "format/LibraryHooks.h"
#include "values/SymbolNames.h"

#include <sys/socket.h>
#include <sys/uio.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// The name is written again in each chunk, so that the ring keeps it about as
/// long as the steps which read the function's results.
template <typename Namer>
Label nodeNaming(const void *Key, bool IsKnown, Namer FindName) {
  constexpr size_t Remembered = 5, LongestName = 400;
  [[gnu::tls_model("initial-exec")]] static constinit thread_local struct {
    const void *Key;
    Label Node;
  } Written[Remembered] = {};
  auto &Last = Written[addressOf(Key) % Remembered];
  Label Chunk = labelAt(thisThread().Cursor.Chunk->Base);
  if (Label Node = Last.Node;
      Last.Key == Key && serialOf(Node) == serialOf(Chunk))
    return Node;

  Text Name = FindName();
  size_t Size = min(Name.Size, LongestName);
  uint8_t Padded[LongestName + sizeof(uint32_t)];
  copyWords(Padded, bytesAt(addressOf(Name.Data)), Size);
  store(Padded + Size, uint32_t());
  Label Node = Size ? appendNode(FlowTag::ofFunctionName(IsKnown), Padded,
                                 alignUp(Size, sizeof(uint32_t)))
                    : OutsideLabel;
  if (!serialOf(Node))
    return OutsideLabel;
  Last = {Key, Node};
  return Node;
}

/// The memory may have been freed since. The far part of a large buffer only
/// loses its labels, and so takes no shadow.
void labelOutside(Label Origin, uintptr_t Address, size_t Size,
                  size_t MostNamed) {
  size_t Done = 0;
  for (size_t Read = 1; Read && Done < min(Size, MostNamed); Done += Read) {
    uint8_t Bytes[4 * NodeBytes];
    Read = copySafely(Address + Done,
                      min(Size - Done, sizeof Bytes - (Address + Done) % 8),
                      Bytes);
    writeLabels(Address + Done, Read, Bytes, Origin);
  }
  forgetLabels(Address + Done, Size - Done);
}

/// How many bytes have labels from there on, up to `Limit`.
size_t labelledLength(uintptr_t Address, size_t Limit) {
  size_t Length = 0;
  for (const ShadowWord *Word; Length < Limit &&
                               (Word = Shadow::find(Address + Length)) &&
                               Word->First;)
    Length += WordBytes;
  return min(Length, Limit);
}

} // namespace

extern "C" {

Label LSTRACE_HOOK(flow_outside)(const char *Symbol, uint32_t IsKnown) {
  return nodeNaming(Symbol, IsKnown, [Symbol] { return Text(Symbol); });
}

Label LSTRACE_HOOK(flow_outside_at)(const void *Function) {
  return nodeNaming(Function, /*IsKnown=*/false, [Function] {
    Bytes Name = nameOfFunction(addressOf(Function));
    return Text(reinterpret_cast<const char *>(Name.Data), Name.Size);
  });
}

void LSTRACE_HOOK(flow_handed)(Label Origin, const void *Address, uint64_t Size,
                               uint64_t Perhaps) {
  constexpr size_t MostNamed = 4 << 10;
  uintptr_t Start = addressOf(Address);
  if (!mayBeMapped(Start) || Shadow::isReadOnly(Start))
    return;
  if (Perhaps)
    Size = Shadow::blockSize(Start)
               ?: max<size_t>(Size, labelledLength(Start, Perhaps));
  labelOutside(Origin, Start, Size, MostNamed);
}

void LSTRACE_HOOK(flow_input)(Label Origin, const void *To, int64_t Size) {
  constexpr size_t MostNamed = 1 << 20;
  if (To && Size > 0)
    labelOutside(Origin, addressOf(To), Size, MostNamed);
}

void LSTRACE_HOOK(flow_input_text)(Label Origin, const void *To,
                                   uint64_t Unit) {
  if (To)
    LSTRACE_HOOK(flow_input)(Origin, To,
                             (Characters(To, Unit).length() + 1) * Unit);
}

void LSTRACE_HOOK(flow_input_line)(Label Origin, const void *Line,
                                   const void *Capacity, int64_t Length) {
  LSTRACE_HOOK(flow_input)(Origin, Line, sizeof(char *));
  LSTRACE_HOOK(flow_input)(Origin, Capacity, sizeof(size_t));
  if (Length >= 0)
    LSTRACE_HOOK(flow_input)(Origin, *static_cast<const char *const *>(Line),
                             Length + 1);
}

void LSTRACE_HOOK(flow_input_parts)(Label Origin, const void *Parts,
                                    int64_t Count, int64_t Size) {
  for (const auto *Next = static_cast<const iovec *>(Parts);
       Size > 0 && Count > 0; Size -= Next++->iov_len, --Count)
    LSTRACE_HOOK(flow_input)(Origin, Next->iov_base,
                             min<size_t>(Size, Next->iov_len));
}

void LSTRACE_HOOK(flow_input_message)(Label Origin, const void *Message,
                                      int64_t Size) {
  if (Size < 0)
    return;
  const auto &Read = *static_cast<const msghdr *>(Message);
  LSTRACE_HOOK(flow_input_parts)(Origin, Read.msg_iov, Read.msg_iovlen, Size);
  LSTRACE_HOOK(flow_input)(Origin, Read.msg_name, Read.msg_namelen);
  LSTRACE_HOOK(flow_input)(Origin, Read.msg_control, Read.msg_controllen);
  LSTRACE_HOOK(flow_input)(Origin, Message, sizeof Read);
}
}

} // namespace lstrace::runtime
