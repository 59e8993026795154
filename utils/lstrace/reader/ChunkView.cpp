#include "reader/ChunkView.h"

using namespace llvm;

namespace lstrace {

std::vector<RestatedEntry> readRestatedEntries(ArrayRef<uint8_t> Bytes,
                                               const TraceFile &File) {
  std::vector<RestatedEntry> Entries;
  while (Bytes.size() >= sizeof(format::RestatedCall)) {
    auto Token = loadUnaligned<format::Token>(Bytes.data());
    Record Entry = Record::at(Bytes.drop_front(sizeof Token), File);
    if (Entry.Bytes.empty())
      break;
    Bytes = Bytes.drop_front(sizeof Token + Entry.Bytes.size());
    if (!Entry.Layout)
      continue;
    auto Opening = find_if(Entry.Layout->Events, [](const RunEvent &Each) {
      return Each.opens() && Each.IsLinked;
    });
    if (Opening != Entry.Layout->Events.end())
      Entries.push_back({Token, Entry, &*Opening});
  }
  return Entries;
}

uint64_t firstTicksIn(const format::ChunkHeader &Header,
                      ArrayRef<uint8_t> Bytes, const TraceFile &File) {
  Record First = Record::at(ChunkView(Header, Bytes).Records, File);
  return First.Layout && First.hasTicks() ? First.ticks() : Header.Ticks;
}

uint64_t firstTicksOf(const ChunkEntry &Chunk, const TraceFile &File) {
  ChunkBytes Bytes;
  File.read(Chunk, Bytes, Chunk.Header.Start + format::recordSize(UINT32_MAX));
  return firstTicksIn(Chunk.Header, Bytes, File);
}

} // namespace lstrace
