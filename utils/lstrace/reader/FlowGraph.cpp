// A label holds a chunk's serial number and an offset, so finding a node is a
// seek. Chunks are loaded on demand, and cached.
//
// A node does not name its step, because the step's record is written later. To
// find the step, the records after the node are scanned: each node is pushed on
// a stack, and each event pops the nodes that have its site. The event that
// pops the first node is its step. The stack is needed because a signal handler
// may record its own nodes and steps in between.
#include "reader/FlowGraph.h"

#include "reader/ChunkView.h"
#include "reader/HugePages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <bit>

using namespace llvm;

namespace lstrace {

using format::FlowTag;

static constexpr uint32_t WordSize = sizeof(uint32_t);
/// The nodes of a large value may fill several small chunks. A step's nodes are
/// looked for in this many bytes before the chunk of its record.
static constexpr size_t FarthestNode = 64 << 10;

static FlowTag tagOf(const Record &Nodes, size_t Index) {
  return Nodes.OfNodes
             ? std::bit_cast<FlowTag>(Nodes.OfNodes->Nodes[Index].Tag)
             : loadUnaligned<format::FlowNode>(Nodes.Bytes.data()).Tag;
}

static format::FlowSource fillIn(const format::RunNodeSource &Each,
                                 const Record &Nodes, format::Label First) {
  using enum format::LabelPlace;
  format::Label From =
      Each.Place == Sibling ? First + Each.Operand * format::LabelsPerWord
      : Each.Place == Record
          ? loadUnaligned<format::Label>(&Nodes.Bytes[Each.Operand])
          : Each.Operand;
  return {format::advanced(From, Each.FirstBit / 8), Each.FirstBit % 8,
          Each.Bits, Each.Role};
}

static SmallVector<format::FlowSource, 4>
sourcesOf(const Record &Nodes, size_t Index, format::Label First) {
  SmallVector<format::FlowSource, 4> All;
  if (Nodes.OfNodes) {
    for (const format::RunNodeSource &Each :
         Nodes.OfNodes->Nodes[Index].Sources)
      All.push_back(fillIn(Each, Nodes, First));
    return All;
  }
  for (ArrayRef Rest = Nodes.Bytes.drop_front(sizeof(format::FlowNode));
       Rest.size() >= sizeof(format::FlowSource);
       Rest = Rest.drop_front(sizeof(format::FlowSource)))
    All.push_back(loadUnaligned<format::FlowSource>(Rest.data()));
  return All;
}

static bool isOf(FlowTag Tag, const Site &Where) {
  if (Tag.Site == FlowTag::AnyChange)
    return Where.Kind == EventKind::Change ||
           Where.Flags & format::SiteIsFromElsewhere;
  return Tag.Site == &Where - Where.Owner->Home->Sites.data();
}

void FlowGraph::boundCache() {
  // A default ring fits, and then the chunks that one question may load.
  constexpr size_t Bound = 64 << 20,
                   Room = Bound + 3 * format::MaxChunkSize + 2 * FarthestNode;
  if (!CachedBytes) {
    CachedBytes = std::make_unique_for_overwrite<char[]>(Room);
    preferHugePages({CachedBytes.get(), Room});
  } else if (CachedSize > Bound) {
    Cache.clear();
    CachedSize = 0;
  }
}

FlowGraph::Loaded &FlowGraph::load(const ChunkSummary &Summary) {
  std::unique_ptr<Loaded> &Known = Cache[Summary.serial()];
  if (Known)
    return *Known;
  File.read(*Summary.Entry, Scratch);
  BitVector Starts(Scratch.size() / WordSize);
  ArrayRef Rest = ChunkView(Summary.Entry->Header, Scratch).Records;
  for (Record Next; !(Next = Record::at(Rest, File)).Bytes.empty();
       Rest = Rest.drop_front(Next.Bytes.size()))
    Starts.set((Rest.data() - Scratch.data()) / WordSize);
  size_t Size = Scratch.size() - Rest.size();
  auto *Copy = reinterpret_cast<uint8_t *>(&CachedBytes[CachedSize]);
  std::copy_n(Scratch.data(), Size, Copy);
  CachedSize += Size;
  Known = std::make_unique<Loaded>(
      Loaded{&Summary, {Copy, Size}, std::move(Starts)});
  return *Known;
}

/// Nodes wait on a stack for their runs, so only those after it matter.
void FlowGraph::findStep(FlowNode &Node, const Loaded &Chunk, uint32_t Start,
                         uint32_t Index) {
  SmallVector<FlowTag, 32> Waiting;
  auto FindIn = [&](const Loaded &Holder, uint32_t Offset) {
    for (Record Next;
         Offset < Holder.Bytes.size() &&
         !(Next = Record::at(Holder.Bytes.drop_front(Offset), File))
              .Bytes.empty();
         Offset += Next.Bytes.size(), Index = 0) {
      for (; Index < Next.flowNodeCount(); ++Index)
        if (FlowTag Tag = tagOf(Next, Index); Tag.Site != FlowTag::NoSite)
          Waiting.push_back(Tag);
      if (!Next.Layout)
        continue;
      for (const RunEvent &Each : reverse(Next.Layout->Events))
        for (bool HasMore = true;
             HasMore && isOf(Waiting.back(), *Each.Where);) {
          HasMore = Waiting.pop_back_val().Slice != 0;
          if (!Waiting.empty())
            continue;
          Node.Where = Each.Where;
          Node.Step = {Holder.Summary->serial(), Offset, Each.Index};
          return true;
        }
    }
    return false;
  };
  bool IsFound = FindIn(Chunk, Start);
  size_t Searched = 0;
  for (const ChunkSummary *After = Chunk.Summary->Next;
       !IsFound && After && Searched < FarthestNode; After = After->Next) {
    const Loaded &Next = load(*After);
    IsFound = FindIn(Next, After->Entry->Header.Start);
    Searched += Next.Bytes.size();
  }
}

StringRef FlowGraph::functionNamedBy(ArrayRef<uint8_t> Record) {
  StringRef Symbol =
      toStringRef(Record.drop_front(sizeof(format::FlowNode))).rtrim('\0');
  auto [Entry, IsNew] = FunctionNames.try_emplace(Symbol, Symbol);
  if (ItaniumPartialDemangler Parsed;
      IsNew && !Parsed.partialDemangle(Entry->getKeyData()) &&
      Parsed.isFunction()) {
    std::unique_ptr<char, decltype(&std::free)> Name(
        Parsed.getFunctionName(nullptr, nullptr), std::free);
    Entry->second = Name.get();
  }
  return Entry->second;
}

/// Takes the place of a node of contents out of its sources.
static void takeContentsPlace(FlowNode &Node) {
  if (Node.Sources.size() < 2 ||
      Node.Sources.back().Role != format::SourceRole::Holder)
    return;
  format::FlowSource Holder = Node.Sources.pop_back_val();
  Node.Contents =
      format::ContentsPlace::of(Node.Sources.pop_back_val(), Holder);
}

std::optional<FlowNode> FlowGraph::decode(const Loaded &Chunk,
                                          uint32_t Offset) {
  int Word = Offset < Chunk.Bytes.size()
                 ? Chunk.RecordStarts.find_prev(Offset / WordSize + 1)
                 : -1;
  if (Word < 0)
    return std::nullopt;
  uint32_t Start = Word * WordSize, Index = Offset / WordSize - Word;
  Record Whole = Record::at(Chunk.Bytes.drop_front(Start), File);
  if (Index >= Whole.flowNodeCount())
    return std::nullopt;
  format::Label First =
      format::labelAt(Chunk.Summary->Entry->Header.Base + Start);
  FlowNode Node = {
      First + Index * format::LabelsPerWord, tagOf(Whole, Index), {}};
  if (Node.Tag.namesFunction() && !Whole.OfNodes) {
    Node.Outside = functionNamedBy(Whole.Bytes);
    return Node;
  }
  Node.Sources = sourcesOf(Whole, Index, First);
  takeContentsPlace(Node);
  if (Node.Tag.Site != FlowTag::NoSite)
    findStep(Node, Chunk, Start, Index);
  return Node;
}

std::optional<FlowNode> FlowGraph::find(format::Label Named) {
  // A label has only the low bits of a serial, and means the latest such chunk.
  uint32_t Last = Chunks.lastSerial();
  uint32_t Serial =
      Last - (Last - format::serialOf(Named)) % format::LabelSerials;
  boundCache();
  auto Known = Cache.find(Serial);
  const ChunkSummary *Summary =
      Known == Cache.end() ? Chunks.find(Serial) : Known->second->Summary;
  if (!Summary)
    return std::nullopt;
  return decode(load(*Summary),
                (format::ringOffsetOf(Named) - Summary->Entry->Header.Base) %
                    format::LabelOffsets);
}

void FlowGraph::listSteps(Loaded &Chunk) {
  auto &Steps = Chunk.ByStep.emplace();
  for (uint32_t Offset = 0; Offset < Chunk.Bytes.size(); Offset += WordSize)
    if (std::optional<FlowNode> Node = decode(Chunk, Offset);
        Node && Node->Where)
      Steps.emplace_back(Node->Step, Offset);
  std::ranges::sort(Steps);
}

/// Most steps have one node, just before their record. Finding that spares the
/// listing of a whole chunk, which a long walk would need for each of its
/// steps.
std::optional<FlowNode> FlowGraph::onlyNodeNear(const Loaded &Chunk,
                                                EventId Step) {
  constexpr uint32_t MostPassed = 1024;
  for (uint32_t Offset = Step.Offset;
       Offset && Step.Offset - Offset < MostPassed;)
    if (std::optional<FlowNode> Node = decode(Chunk, Offset -= WordSize);
        Node && Node->Where && Node->Step == Step)
      return Node->Tag.Slice ? std::nullopt : std::move(Node);
  return std::nullopt;
}

std::vector<FlowNode> FlowGraph::nodesOf(EventId Step) {
  std::vector<FlowNode> Nodes;
  const ChunkSummary *Own = Chunks.find(Step.Chunk);
  // Backwards, up to the node of the first slice.
  size_t Searched = 0;
  for (const ChunkSummary *Summary = Own;
       Summary && Searched < FarthestNode &&
       (Nodes.empty() || Nodes.back().Tag.Slice);
       Summary = Summary->Previous) {
    boundCache();
    Loaded &Chunk = load(*Summary);
    if (!Chunk.ByStep && Summary == Own)
      if (std::optional<FlowNode> Only = onlyNodeNear(Chunk, Step))
        return {std::move(*Only)};
    if (!Chunk.ByStep)
      listSteps(Chunk);
    for (auto [Same, Offset] : reverse(std::ranges::equal_range(
             *Chunk.ByStep, Step, {}, &std::pair<EventId, uint32_t>::first)))
      Nodes.push_back(*decode(Chunk, Offset));
    Searched += Summary == Own ? 0 : Chunk.Bytes.size();
  }
  std::ranges::reverse(Nodes);
  return Nodes;
}

} // namespace lstrace
