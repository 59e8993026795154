#include "kept/LastValues.h"

#include "ChunkPool.h"
#include "kept/OpenCalls.h"
#include "kept/RecordScan.h"
#include "kept/ScanPolicy.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

constexpr uint32_t MaxKeptSize = 16 << 10;
constexpr uint32_t MaxCalls = MaxRestatedSize / sizeof(RestatedCall);
constexpr uint32_t MaxCandidates = 2048;

struct OpenCall {
  Token Call;
  /// The bytes that its candidates take, and then those that it may keep.
  uint32_t Size;
};

struct Candidate {
  /// The call, the run, and the variable if the run names one.
  uint64_t Key;
  OpenCall *Owner;
  FoundRecord Place;
  /// What its copy takes.
  uint32_t Size;
  bool IsEntry;
  bool IsRepeat;
};

/// A run whose earlier records in that call would change nothing.
struct Settled {
  uint32_t Header;
  const OpenCall *Owner;
};

/// Goes backwards through a chunk, so the first record that it meets of each
/// run is the last. It starts as zeros, and is too large for a handler's stack.
class Keeper {
public:
  void keep(ChunkHeader &To, const ChunkHeader &Previous, ScanPlan Plan,
            uint32_t Room) {
    From = &Previous;
    Budget = Room;
    listCalls(To, Plan.Unseen);
    uint32_t Unfinished = From->Start;
    FoundRecord *Own = listKept(Unfinished);
    if (Plan.First != From->Start)
      Unfinished = Plan.First;
    FoundRecord *End =
        findRecords(*From, Plan, RestatedCalls(To), Unfinished, Own, Starts);
    if (!End)
      return;
    uint32_t Start = To.Start;
    if (offerOwn(Own, End, find(To.Current)))
      offerKept(Plan.CallsNest ? carryOver(To, Own) : Found, Own);
    shareOut();
    write(To, Plan.End == From->Used ? Unfinished : From->Used);
    To.Kept = To.Start == Start ? 0 : Start;
    storeRelease(To.Used, To.Start);
  }

private:
  void listCalls(const ChunkHeader &To, uint32_t Skipped) {
    CallCount = 0;
    FirstEntry = UINT32_MAX;
    LastSought = 0;
    LastFound = nullptr;
    for (const RestatedCall &Restated : RestatedCalls(To)) {
      if (Skipped) {
        --Skipped;
        continue;
      }
      Calls[CallCount++] = {Restated.Call, 0};
      FirstEntry = min(FirstEntry, Restated.Call - From->Base);
    }
  }

  OpenCall *find(Token Call) {
    // Most calls begin and end in the chunk, before any that is still open.
    if (Call - From->Base < FirstEntry)
      return nullptr;
    if (Call != LastSought) {
      LastSought = Call;
      LastFound = nullptr;
      for (uint32_t Index = 0; Index < CallCount && !LastFound; ++Index)
        if (Calls[Index].Call == Call)
          LastFound = &Calls[Index];
    }
    return LastFound;
  }

  uint32_t endOf(uint32_t Record) const {
    return Record + recordSize(partOf<uint32_t>(*From, Record));
  }

  /// An unfinished capture comes last, just before the chunk's own records.
  FoundRecord *listKept(uint32_t &Unfinished) {
    FoundRecord *Out = Found;
    for (uint32_t Offset = From->Kept; Offset && Offset < From->Start;) {
      const auto &Entry = partOf<KeptRecord>(*From, Offset);
      uint32_t First = Offset + sizeof Entry;
      Offset = First + Entry.Size;
      if (!Entry.Call) {
        Unfinished = First;
        break;
      }
      *Out++ = {First, First};
    }
    return Out;
  }

  /// A record belongs to the call that the next entry names as its caller. If
  /// a return comes first, that call has ended. Returns whether what the chunk
  /// before had kept still holds.
  bool offerOwn(const FoundRecord *First, const FoundRecord *End,
                OpenCall *Running) {
    for (uint32_t Index = 0; Index < SettledCount && End != First; ++Index)
      Settleds[Index].Header = 0;
    while (End != First) {
      FoundRecord Each = *--End;
      uint32_t Header = partOf<uint32_t>(*From, Each.Record);
      Settled &Recent = Settleds[recordId(Header) % SettledCount];
      if (Recent.Header == Header && Recent.Owner == Running)
        continue;
      uint8_t Role = roleOf(Header);
      if (Role & RunEnters) {
        if (Role & RunWritesAfter)
          offer(find(From->Base + Each.Record), Each, /*IsEntry=*/true);
        Running = find(partOf<EnterRecord>(*From, Each.Record).Caller);
        if (Role & RunWritesBefore)
          offer(Running, Each);
      } else if (Role & RunLeaves) {
        if (Role & RunWritesAfter)
          offer(Running, Each);
        Running = nullptr;
      } else if (Role & RunWritesBefore) {
        if (!offer(Running, Each) && !(Role & RunNamesVariable))
          Recent = {Header, Running};
      } else if (Role & RecordDeparts) {
        Running = find(partOf<Departure>(*From, Each.Record).From);
      } else {
        return false;
      }
    }
    return true;
  }

  const KeptRecord &entryOf(FoundRecord Kept) const {
    return partOf<KeptRecord>(*From, Kept.FirstPiece - sizeof(KeptRecord));
  }

  /// The outer calls have seldom written anything new, so what they had kept is
  /// copied in one piece. Returns the first record that is left.
  const FoundRecord *carryOver(ChunkHeader &To, const FoundRecord *End) {
    const FoundRecord *Next = Found;
    uint32_t Size = 0;
    for (; Next != End; ++Next) {
      const OpenCall *Owner = find(entryOf(*Next).Call);
      if (!Owner || Owner->Size)
        break;
      Size += sizeof(KeptRecord) + entryOf(*Next).Size;
    }
    if (Size > Budget || CandidateCount == MaxCandidates)
      return Found;
    copyBytes(reinterpret_cast<char *>(&To) + To.Start,
              &partOf<char>(*From, From->Kept), Size);
    To.Start += Size;
    Budget -= Size;
    return Next;
  }

  void offerKept(const FoundRecord *First, const FoundRecord *End) {
    while (End != First) {
      FoundRecord Each = *--End;
      const KeptRecord &Entry = entryOf(Each);
      while (endOf(Each.Record) < Each.FirstPiece + Entry.Size)
        Each.Record = max(endOf(Each.Record), Each.Record + 4);
      offer(find(Entry.Call), Each, Entry.IsEntry, Entry.IsRepeat);
    }
  }

  /// Returns whether it is the first of its kind.
  bool offer(OpenCall *Owner, FoundRecord Place, bool IsEntry = false,
             bool IsRepeat = false) {
    if (!Owner)
      return false;
    uint32_t Header = partOf<uint32_t>(*From, Place.Record);
    uint64_t Variable = roleOf(Header) & RunNamesVariable
                            ? partOf<uint32_t>(*From, endOf(Place.Record) - 4)
                            : 0;
    static_assert(MaxCalls <= 1 << 10 && RunIdLimit <= 1 << 23);
    uint64_t Key = Variable << 34 | recordId(Header) << 1 |
                   uint64_t(Owner - Calls) << 24 | IsEntry;
    uint16_t &Slot = slotOf(Key);
    if (Slot) {
      Candidates[Slot - 1].IsRepeat = true;
      return false;
    }
    if (Owner->Size < Budget && CandidateCount < MaxCandidates) {
      Candidate &New = Candidates[CandidateCount++];
      New = {Key,     Owner,
             Place,   keptSize(Place.FirstPiece, endOf(Place.Record)),
             IsEntry, IsRepeat};
      if (New.Size > Budget / 2)
        dropCapture(New);
      Slot = CandidateCount;
      Owner->Size += New.Size;
    }
    return true;
  }

  uint16_t &slotOf(uint64_t Key) {
    uint32_t Index = Key * 0x9e3779b97f4a7c15 >> 32;
    while (Slots[Index % SlotCount] &&
           Candidates[Slots[Index % SlotCount] - 1].Key != Key)
      ++Index;
    return Slots[Index % SlotCount];
  }

  /// Calls `Visit(Offset, Size)` for each record of the range. A Repeat cannot
  /// leave its chunk, so the record that it stands for takes its place.
  template <typename Visitor>
  void forEachCopied(uint32_t First, uint32_t End, Visitor Visit) const {
    for (uint32_t At = First; At < End; At = max(endOf(At), At + 4)) {
      const auto &Each = partOf<Repetition>(*From, At);
      uint32_t Source = recordId(Each.Header) == uint32_t(Builtin::Repeat) &&
                                Each.Offset < At && endOf(Each.Offset) <= At
                            ? Each.Offset
                            : At;
      Visit(Source, endOf(Source) - Source);
    }
  }

  uint32_t keptSize(uint32_t First, uint32_t End) const {
    uint32_t Total = sizeof(KeptRecord);
    forEachCopied(First, End, [&](uint32_t, uint32_t Size) { Total += Size; });
    return Total;
  }

  /// Without its capture, a record still says that the value is not known.
  void dropCapture(Candidate &Large) const {
    Large.Place.FirstPiece = Large.Place.Record;
    Large.Size = keptSize(Large.Place.Record, endOf(Large.Place.Record));
  }

  /// The outermost calls come first, as their records are the oldest. A call
  /// that cannot keep all keeps its newest.
  void shareOut() {
    uint32_t Left = Budget;
    for (uint32_t Index = CallCount; Index--; Left -= Calls[Index].Size)
      Calls[Index].Size = min(Calls[Index].Size, Left);
    for (Candidate *Each = Candidates; Each != Candidates + CandidateCount;
         ++Each) {
      uint32_t &Allowed = Each->Owner->Size;
      if (Each->Size > Allowed)
        dropCapture(*Each);
      if (Each->Size > Allowed) {
        Allowed = 0;
        Each->Owner = nullptr;
      } else {
        Allowed -= Each->Size;
      }
    }
  }

  void write(ChunkHeader &To, uint32_t Unfinished) {
    uint32_t End = To.Start;
    auto Put = [&](KeptRecord Entry, uint32_t First, uint32_t Last) {
      char *Out = reinterpret_cast<char *>(&To) + End;
      forEachCopied(First, Last, [&](uint32_t Source, uint32_t Size) {
        copyBytes(Out + sizeof Entry + Entry.Size, &partOf<char>(*From, Source),
                  Size);
        Entry.Size += Size;
      });
      __builtin_memcpy(Out, &Entry, sizeof Entry);
      End += sizeof Entry + Entry.Size;
    };
    // In the reverse of the order that they came, which also empties the slots.
    while (CandidateCount) {
      const Candidate &Each = Candidates[--CandidateCount];
      slotOf(Each.Key) = 0;
      if (Each.Owner)
        Put({Each.Owner->Call, 0, Each.IsEntry, Each.IsRepeat},
            Each.Place.FirstPiece, endOf(Each.Place.Record));
    }
    if (Unfinished < From->Used &&
        End - To.Start + keptSize(Unfinished, From->Used) <= Budget)
      Put({}, Unfinished, From->Used);
    To.Start = End;
  }

  static constexpr uint32_t SlotCount = 2 * MaxCandidates;
  static constexpr uint32_t SettledCount = 256;

  const ChunkHeader *From;
  uint32_t Budget;
  uint32_t CallCount;
  uint32_t CandidateCount;
  /// The offset in `From` of the first entry of a call that is open.
  uint64_t FirstEntry;
  Token LastSought;
  OpenCall *LastFound;
  /// A hash table of Candidates, which counts them from 1.
  uint16_t Slots[SlotCount];
  Settled Settleds[SettledCount];
  OpenCall Calls[MaxCalls];
  Candidate Candidates[MaxCandidates];
  CallStarts Starts;
  FoundRecord Found[MaxGroupSize / sizeof(uint32_t)];
};

/// Threads borrow these, so that there are as many as are in use at once.
Keeper *IdleKeepers[64];

Keeper *borrowKeeper() {
  for (Keeper *&Place : IdleKeepers)
    if (Keeper *Idle = loadAcquire(Place);
        Idle && compareExchange(Place, Idle, nullptr))
      return Idle;
  return static_cast<Keeper *>(mapMemory(sizeof(Keeper)));
}

void returnKeeper(Keeper *Borrowed) {
  for (Keeper *&Place : IdleKeepers)
    if (Keeper *None = nullptr; compareExchange(Place, None, Borrowed))
      return;
  unmapMemory(Borrowed, sizeof(Keeper));
}

} // namespace

void keepLastValues(ChunkHeader &To, const ChunkHeader &From, bool HasFibers) {
  ScanPlan Plan =
      HasFibers ? ScanPlan{From.Start, From.Used} : planScan(To, From);
  // At least half of the chunk is left for new records, and room for any one.
  uint32_t Limit = To.Block.Size - max(To.Block.Size / 2, 640U);
  if (To.Start == sizeof To || To.Start >= Limit)
    return;
  if (Keeper *Borrowed = borrowKeeper()) {
    Borrowed->keep(To, From, Plan, min(Limit - To.Start, MaxKeptSize));
    returnKeeper(Borrowed);
  }
}

} // namespace lstrace::runtime
