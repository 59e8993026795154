#include "query/Strands.h"

#include "reader/Details.h"
#include "reader/Output.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lstrace {

size_t StrandReader::strandOf(const Thread &On) {
  auto [Found, IsNew] = OfThread.try_emplace(&On, Count);
  Count += IsNew;
  return Found->second;
}

std::optional<StrandReader::Item>
StrandReader::next(function_ref<void(const Event &)> OnHidden) {
  const Event *Next;
  while ((Next = Events.next(/*WithRenewals=*/bool(OnHidden))) &&
         (Next->Kind == EventKind::Forget || Next->renewsMemory()))
    if (OnHidden)
      OnHidden(*Next);
  if (!Next)
    return std::nullopt;
  if (!Next->In)
    return Item{Next, strandOf(*Next->On)};
  size_t &Strand = OfCall[*Next->In];
  if (Next->startsCall()) {
    const Call *Creator = Next->In->creator();
    if (Next->In->Callee->IsCoroutine)
      Strand = Count++;
    else
      Strand = Creator ? OfCall[*Creator] : strandOf(*Next->On);
  }
  return Item{Next, Strand};
}

/// A small number in a union reads as a pointer too, and has to count.
static bool holdsLikelyAddress(const Value &Held) {
  constexpr uint64_t Lowest = uint64_t{1} << 32, Limit = uint64_t{1} << 48;
  if (Held.Is == Value::Form::Address)
    return Held.Number.uge(Lowest) && Held.Number.ult(Limit);
  return any_of(Held.Parts, [](const Value::Part &Each) {
    return holdsLikelyAddress(Each.Held);
  });
}

/// Whether a library's member differs from run to run, as an address does.
static bool variesByRun(StringRef Member) {
  static constexpr StringLiteral Names[] = {
      // The registers in a jmp_buf, whose addresses glibc scrambles.
      "__jmpbuf",
      // The pthread_t of std::thread and its id, in libstdc++ and in libc++.
      "_M_thread", "__t_", "__id_"};
  return is_contained(Names, Member);
}

hash_code hashOf(const Value &Held) {
  if (Held.Is == Value::Form::Address || Held.isPthreadObject())
    return hash_combine(Held.Is, Held.Text);
  hash_code Hash = hash_combine(
      Held.Is, Held.Why, Held.IsCut, hash_value(Held.Number), Held.Text,
      Held.Raw, Held.Length, Held.Last ? hashOf(*Held.Last) : hash_code(0));
  // The other members of a union would show the address as a number or text.
  bool OverlaysAddress = any_of(Held.Parts, [](const Value::Part &Each) {
    return Each.Held.IsOverlaid && holdsLikelyAddress(Each.Held);
  });
  for (const Value::Part &Each : Held.Parts)
    if ((!OverlaysAddress || !Each.Held.IsOverlaid) && !variesByRun(Each.Name))
      Hash = hash_combine(Hash, Each.Name, hashOf(Each.Held));
  return Hash;
}

static hash_code hashOf(const Value &Held, StringRef TypeName) {
  return TypeName.ends_with("intptr_t") || TypeName.ends_with("pthread_t")
             ? hash_value(Held.Number.isZero())
             : hashOf(Held);
}

/// Without the address of a write that has no name.
static hash_code hashOf(PathRef Steps) {
  hash_code Hash = hash_value(Steps.front().Name);
  for (const PathStep &Each : Steps.drop_front())
    Hash = hash_combine(Hash, Each.Kind, Each.Name, Each.Index,
                        Each.Key ? hashOf(*Each.Key) : hash_code(0));
  return Hash;
}

hash_code hashOfDetails(const Event &Happened) {
  switch (Happened.Kind) {
  case EventKind::Store:
  case EventKind::Change: {
    Store Stored = decodeStore(Happened);
    if (any_of(drop_begin(Stored.Steps),
               [](const PathStep &Each) { return variesByRun(Each.Name); }))
      return hash_value(Stored.Subject->Name);
    return hash_combine(hashOf(Stored.Steps),
                        hashOf(Stored.shown(), Stored.Layout->Name));
  }
  case EventKind::Alias:
    return hash_combine(Happened.Where->Subject->Name,
                        hashOf(aliasTarget(Happened)));
  case EventKind::Output:
    return hashOf(Output(Happened).value());
  case EventKind::Return:
  case EventKind::Check:
    return hashOf(decodeResult(Happened).value_or(Value()),
                  Happened.Where->Layout->Name);
  case EventKind::Throw:
  case EventKind::Catch:
    return hash_value(exceptionType(Happened));
  case EventKind::Mark:
    return hashOf(markLabel(Happened));
  default:
    return 0;
  }
}

uint64_t fingerprint(const Event &Happened) {
  return hash_combine(nameOf(Happened.Kind),
                      Happened.Where ? Happened.In->Callee->Name : "",
                      hashOfDetails(Happened));
}

} // namespace lstrace
