// Finds the flow nodes of a trace by their labels, and the steps that they are
// of.
#ifndef LSTRACE_READER_FLOWGRAPH_H
#define LSTRACE_READER_FLOWGRAPH_H

#include "format/Flow.h"
#include "reader/Event.h"
#include "reader/Index.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"

namespace lstrace {

struct FlowNode {
  format::Label Name;
  format::FlowTag Tag;
  llvm::SmallVector<format::FlowSource, 4> Sources;
  /// Null unless it is of a step.
  const Site *Where = nullptr;
  EventId Step = {};
  /// Set if it is for the contents of a step's string or container.
  std::optional<format::ContentsPlace> Contents = {};
  /// For a node at which trails end: the function without flow that made the
  /// value. The text lasts as long as the graph.
  llvm::StringRef Outside = {};
};

class FlowGraph {
public:
  FlowGraph(const TraceFile &File, const Index &Chunks)
      : File(File), Chunks(Chunks) {}

  /// Nothing if the trace does not have it.
  std::optional<FlowNode> find(format::Label Named);
  /// Those of its own bytes in order, and then those of its contents.
  std::vector<FlowNode> nodesOf(EventId Step);

private:
  struct Loaded {
    const ChunkSummary *Summary;
    /// Up to the end of its last whole record.
    llvm::ArrayRef<uint8_t> Bytes;
    /// A bit for each word.
    llvm::BitVector RecordStarts;
    /// The offsets of its nodes, by their steps. It is made when it is needed.
    std::optional<std::vector<std::pair<EventId, uint32_t>>> ByStep = {};
  };

  /// What it returns lasts until the next `boundCache`.
  Loaded &load(const ChunkSummary &Summary);
  void boundCache();
  /// `Offset` is that of the word that its label names.
  std::optional<FlowNode> decode(const Loaded &Chunk, uint32_t Offset);
  void findStep(FlowNode &Node, const Loaded &Chunk, uint32_t Start,
                uint32_t Index);
  std::optional<FlowNode> onlyNodeNear(const Loaded &Chunk, EventId Step);
  void listSteps(Loaded &Chunk);
  llvm::StringRef functionNamedBy(llvm::ArrayRef<uint8_t> Record);

  const TraceFile &File;
  const Index &Chunks;
  llvm::DenseMap<uint32_t, std::unique_ptr<Loaded>> Cache;
  std::unique_ptr<char[]> CachedBytes;
  size_t CachedSize = 0;
  ChunkBytes Scratch;
  /// By their symbols.
  llvm::StringMap<std::string> FunctionNames;
};

} // namespace lstrace

#endif
