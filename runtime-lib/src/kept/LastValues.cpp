// A call's last values are in the last record of each of its runs. To find
// those, the Keeper goes backwards through the records of a full chunk, and
// then through the records that were kept at its start. The first record that
// it meets of each call and run becomes a candidate. The room is then shared
// out among the calls, and the candidates are written in their original order.
#include "kept/LastValues.h"

#include "kept/RecordScan.h"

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

/// It starts as zeros, and is too large for a signal handler's stack.
class Keeper {
public:
  /// Writes at most `Room` bytes of kept records, and returns their end.
  char *keep(const ChunkHeader &To, const ValueSource &Source, char *Start,
             uint32_t Room) {
    From = &Source.Full;
    Out = Start;
    Budget = Room;
    listCalls(To, Source.FirstEnded);
    FoundRecord *Own = listKept(), *End = Own;
    uint32_t Unfinished = From->Used;
    if (Source.FirstEnded == NoCallHasEnded)
      End = findRecords(*From, Unfinished = From->Start, Own, Starts);
    if (!End)
      return Start;
    if (offerOwn(Own, End, find(To.Current)))
      offerKept(Source.CallsNest ? carryOver(Own) : Found, Own);
    shareOut();
    write(Unfinished);
    assert(Out <= Start + Room && !CandidateCount);
    return Out;
  }

private:
  void listCalls(const ChunkHeader &To, Token FirstEnded) {
    CallCount = 0;
    FirstEntry = UINT32_MAX;
    LastSought = 0;
    LastFound = nullptr;
    for (const RestatedCall &Restated : RestatedCalls(To))
      if (Restated.Call < FirstEnded) {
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

  FoundRecord *listKept() {
    FoundRecord *End = Found;
    EarlierPieces = EarlierPiecesEnd = 0;
    for (uint32_t Offset = From->Kept; Offset && Offset < From->Start;) {
      const auto &Entry = partOf<KeptRecord>(*From, Offset);
      uint32_t First = Offset + sizeof Entry;
      if (Entry.Size > From->Start - First)
        break;
      Offset = First + Entry.Size;
      if (!Entry.Call) {
        EarlierPieces = First;
        EarlierPiecesEnd = Offset;
      } else if (Entry.Call != UnusedRoom) {
        *End++ = {First, First};
      }
    }
    return End;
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
  const FoundRecord *carryOver(const FoundRecord *End) {
    const FoundRecord *Next = Found;
    uint32_t Size = 0;
    for (; Next != End; ++Next) {
      const OpenCall *Owner = find(entryOf(*Next).Call);
      if (!Owner || Owner->Size)
        break;
      Size += sizeof(KeptRecord) + entryOf(*Next).Size;
    }
    if (!Size || Size > Budget || CandidateCount == MaxCandidates)
      return Found;
    copyBytes(Out, &entryOf(*Found), Size);
    Out += Size;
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
    // The chunk's first capture may have begun in the chunk before it.
    if (First == From->Start && EarlierPieces < First)
      forEachCopied(EarlierPieces, EarlierPiecesEnd, Visit);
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
  void dropCapture(Candidate &Large) {
    Large.Place.FirstPiece = Large.Place.Record;
    if (Large.Place.Record == From->Start)
      EarlierPieces = EarlierPiecesEnd = 0;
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

  /// `Unfinished` is where the pieces start that follow the chunk's last run.
  void write(uint32_t Unfinished) {
    const char *Limit = Out + Budget;
    auto Put = [&](KeptRecord Entry, uint32_t First, uint32_t Last) {
      forEachCopied(First, Last, [&](uint32_t Source, uint32_t Size) {
        copyBytes(Out + sizeof Entry + Entry.Size, &partOf<char>(*From, Source),
                  Size);
        Entry.Size += Size;
      });
      __builtin_memcpy(Out, &Entry, sizeof Entry);
      Out += sizeof Entry + Entry.Size;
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
        keptSize(Unfinished, From->Used) <= Limit - Out)
      Put({}, Unfinished, From->Used);
  }

  static constexpr uint32_t SlotCount = 2 * MaxCandidates;
  static constexpr uint32_t SettledCount = 256;

  const ChunkHeader *From;
  /// Among its kept records: the start of its first record's capture.
  uint32_t EarlierPieces, EarlierPiecesEnd;
  char *Out;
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

char *addressIn(ChunkHeader &Chunk, uint32_t Offset) {
  return reinterpret_cast<char *>(&Chunk) + Offset;
}

/// Returns the offset of the end of what it wrote.
uint32_t writeLastValues(ChunkHeader &To, const ValueSource &From,
                         uint32_t Offset, uint32_t Room) {
  Keeper *Borrowed = borrowKeeper();
  if (!Borrowed)
    return Offset;
  char *End = Borrowed->keep(To, From, addressIn(To, Offset), Room);
  returnKeeper(Borrowed);
  return End - addressIn(To, 0);
}

/// Makes an entry that readers pass over, from that offset to the records.
void markUnused(ChunkHeader &To, uint32_t Offset) {
  KeptRecord Entry = {UnusedRoom, uint32_t(To.Start - Offset - sizeof Entry), 0,
                      0};
  __builtin_memcpy(addressIn(To, Offset), &Entry, sizeof Entry);
}

} // namespace

void appendLastValues(ChunkHeader &To, const ValueSource &From) {
  // At least half of the chunk is left for new records, and room for any one.
  uint32_t Limit = To.Block.Size - max(To.Block.Size / 2, 640U);
  if (To.Start >= Limit)
    return;
  uint32_t End =
      writeLastValues(To, From, To.Start, min(Limit - To.Start, MaxKeptSize));
  To.Kept = End == To.Start ? 0 : To.Start;
  To.Start = End;
  storeRelease(To.Used, To.Start);
}

void leaveRoomForLastValues(ChunkHeader &To) {
  To.Kept = To.Start;
  To.Start += sizeof(KeptRecord) + MaxKeptSize + sizeof(KeptRecord);
  // A reader takes a page of zeros for one that never reached the disk.
  for (uint32_t Offset = To.Kept; Offset < To.Start; Offset += BlockAlignment)
    sealAt(To, Offset);
  markUnused(To, To.Kept);
  storeRelease(To.Used, To.Start);
}

void fillInLastValues(ChunkHeader &To, const ValueSource &From) {
  markUnused(
      To, writeLastValues(To, From, To.Kept + sizeof(KeptRecord), MaxKeptSize));
  // The entry that covered the whole room now covers nothing.
  storeRelease(*reinterpret_cast<uint32_t *>(
                   addressIn(To, To.Kept + offsetof(KeptRecord, Size))),
               0);
}

} // namespace lstrace::runtime
