#include "reader/KeptValues.h"

using namespace llvm;

namespace lstrace {

/// A record may also have events of the kept call's callee, or of its caller.
static bool isOfKeptCall(const RunEvent &Each, const Run &Layout,
                         bool IsEntry) {
  auto IsLinked = [](unsigned Property) {
    return [Property](const RunEvent &Any) {
      return Any.IsLinked && has(Any.Where->Kind, Property);
    };
  };
  ArrayRef Before = ArrayRef(Layout.Events).take_front(Each.Index + 1);
  ArrayRef After = ArrayRef(Layout.Events).drop_front(Each.Index);
  return Each.IsLinked && !Each.opens() &&
         any_of(Before, IsLinked(format::PushesCall)) == IsEntry &&
         none_of(After, IsLinked(format::PopsCall));
}

void KeptValues::add(format::KeptRecord Entry, ArrayRef<uint8_t> Records,
                     const TraceFile &File) {
  CaptureStack &Pieces = Captures.emplace_back();
  Record Next = Record::at(Records, File);
  for (; Next.isFlow() ||
         (Next.isPiece() && Next.Id != uint32_t(format::Builtin::Repeat) &&
          Pieces.add(format::Builtin(Next.Id), Next.Bytes));
       Next = Record::at(Records, File))
    Records = Records.drop_front(Next.Bytes.size());
  if (!Next.Layout || Next.Bytes.empty())
    return;
  // With some missing, it is not known whose the others are.
  ArrayRef<Capture> Taken = Pieces.take(Next.Layout->CaptureCount);
  const Capture *NextCapture =
      Taken.size() == Next.Layout->CaptureCount ? Taken.data() : nullptr;
  for (const RunEvent &Each : Next.Layout->Events) {
    const Capture *Captured =
        Each.IsCaptured && NextCapture ? NextCapture++ : nullptr;
    if (isOfKeptCall(Each, *Next.Layout, Entry.IsEntry))
      Items.push_back({Entry.Call, &Each, Next.Bytes.data(), Captured,
                       Entry.IsRepeat != 0});
  }
}

void KeptValues::read(ArrayRef<uint8_t> Kept, const TraceFile &File) {
  Bytes = Kept;
  Captures.clear();
  Items.clear();
  for (ArrayRef Rest = Bytes; Rest.size() >= sizeof(format::KeptRecord);) {
    auto Entry = loadUnaligned<format::KeptRecord>(Rest.data());
    Rest = Rest.drop_front(sizeof Entry);
    // A newer value may be among those that cannot be read.
    if (Entry.Size > Rest.size())
      return Items.clear();
    add(Entry, Rest.take_front(Entry.Size), File);
    Rest = Rest.drop_front(Entry.Size);
  }
}

} // namespace lstrace
