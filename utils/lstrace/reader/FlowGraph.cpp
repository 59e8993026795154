#include "reader/FlowGraph.h"

#include "reader/ChunkView.h"

using namespace llvm;

namespace lstrace {

using format::FlowTag;

static FlowTag tagOf(const Record &Node) {
  return loadUnaligned<format::FlowNode>(Node.Bytes.data()).Tag;
}

static bool isOf(FlowTag Tag, const Site &Where) {
  if (Tag.Site == FlowTag::AnyChange)
    return Where.Kind == EventKind::Change ||
           Where.Flags & format::SiteIsFromElsewhere;
  return Tag.Site == &Where - Where.Owner->Home->Sites.data();
}

const FlowGraph::Scanned &FlowGraph::scan(const ChunkSummary &Summary) {
  if (auto Found = Cache.find(Summary.serial()); Found != Cache.end())
    return Found->second;
  constexpr size_t MaxCached = 256;
  if (Cache.size() == MaxCached)
    Cache.clear();
  Scanned &Out = Cache[Summary.serial()];
  Out.Summary = &Summary;
  File.read(*Summary.Entry, Out.Bytes);

  // The nodes that wait for their steps, with their places in `Entries`.
  constexpr size_t InLaterChunk = SIZE_MAX;
  std::vector<std::pair<FlowTag, size_t>> Waiting;
  auto Read = [&](const ChunkSummary &Chunk, ArrayRef<uint8_t> Bytes) {
    bool IsOwn = &Chunk == &Summary;
    ArrayRef Rest = ChunkView(Chunk.Entry->Header, Bytes).Records;
    for (Record Next; (IsOwn || !Waiting.empty()) &&
                      !(Next = Record::at(Rest, File)).Bytes.empty();
         Rest = Rest.drop_front(Next.Bytes.size())) {
      auto Offset = static_cast<uint32_t>(Rest.data() - Bytes.data());
      if (Next.isFlowNode()) {
        if (tagOf(Next).Site != FlowTag::NoSite)
          Waiting.emplace_back(tagOf(Next),
                               IsOwn ? Entries.size() : InLaterChunk);
        if (IsOwn)
          Entries.push_back({Offset});
      } else if (Next.Layout) {
        for (const Step &Each : reverse(Next.Layout->Steps))
          for (bool HasMore = true; HasMore && !Waiting.empty() &&
                                    isOf(Waiting.back().first, *Each.Where);
               Waiting.pop_back()) {
            auto [Tag, Position] = Waiting.back();
            if (Position != InLaterChunk) {
              Out.MaxLead = std::max(Out.MaxLead, Entries.size() - Position);
              Entries[Position] = {Entries[Position].Offset, Offset, !IsOwn,
                                   &Each};
            }
            HasMore = Tag.Slice != 0;
          }
      }
    }
  };
  Read(Summary, Out.Bytes);
  if (const ChunkSummary *After = Summary.Next; After && !Waiting.empty()) {
    ChunkBytes Bytes;
    File.read(*After->Entry, Bytes);
    Read(*After, Bytes);
  }
  Out.Nodes = Entries;
  Entries.clear();
  return Out;
}

EventId FlowGraph::stepOf(const Scanned &Chunk, const Entry &Node) {
  if (!Node.Of)
    return {};
  const ChunkSummary *Holder =
      Node.IsRunInNextChunk ? Chunk.Summary->Next : Chunk.Summary;
  return {Holder->serial(), Node.RunOffset, Node.Of->Index};
}

FlowNode FlowGraph::decode(const Scanned &Chunk, const Entry &Node) const {
  Record Whole =
      Record::at(ArrayRef<uint8_t>(Chunk.Bytes).drop_front(Node.Offset), File);
  FlowNode Decoded = {
      format::labelAt(Chunk.Summary->Entry->Header.Base + Node.Offset),
      tagOf(Whole),
      {},
      Node.Of ? Node.Of->Where : nullptr,
      stepOf(Chunk, Node)};
  for (ArrayRef Rest = Whole.Bytes.drop_front(sizeof(format::FlowNode));
       Rest.size() >= sizeof(format::FlowSource);
       Rest = Rest.drop_front(sizeof(format::FlowSource)))
    Decoded.Sources.push_back(loadUnaligned<format::FlowSource>(Rest.data()));
  return Decoded;
}

std::optional<FlowNode> FlowGraph::find(format::Label Named) {
  // A label has only the low bits of a serial, and means the latest such chunk.
  uint32_t Last = Chunks.lastSerial();
  const ChunkSummary *Summary = Chunks.find(
      Last - (Last - format::serialOf(Named)) % format::LabelSerials);
  if (!Summary)
    return std::nullopt;
  const Scanned &Chunk = scan(*Summary);
  uint32_t Offset =
      (format::ringOffsetOf(Named) - Summary->Entry->Header.Base) %
      format::LabelOffsets;
  auto Found =
      std::ranges::lower_bound(Chunk.Nodes, Offset, {}, &Entry::Offset);
  if (Found == Chunk.Nodes.end() || Found->Offset != Offset)
    return std::nullopt;
  return decode(Chunk, *Found);
}

std::vector<FlowNode> FlowGraph::nodesOf(EventId Step) {
  std::vector<FlowNode> Nodes;
  const ChunkSummary *Own = Chunks.find(Step.Chunk);
  for (const ChunkSummary *Summary : {Own ? Own->Previous : nullptr, Own}) {
    if (!Summary)
      continue;
    const Scanned &Chunk = scan(*Summary);
    // A step's nodes are among the last few before its run.
    auto End = Summary == Own
                   ? std::ranges::lower_bound(Chunk.Nodes, Step.Offset, {},
                                              &Entry::Offset)
                   : Chunk.Nodes.end();
    for (const Entry &Each :
         ArrayRef(Chunk.Nodes.data(), End - Chunk.Nodes.begin())
             .take_back(Chunk.MaxLead))
      if (Each.Of && stepOf(Chunk, Each) == Step)
        Nodes.push_back(decode(Chunk, Each));
  }
  return Nodes;
}

} // namespace lstrace
