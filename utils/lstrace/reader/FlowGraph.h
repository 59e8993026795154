// Finds the flow nodes of a trace by their labels, and the steps that they are
// of.
#ifndef LSTRACE_READER_FLOWGRAPH_H
#define LSTRACE_READER_FLOWGRAPH_H

#include "format/Flow.h"
#include "reader/Event.h"
#include "reader/Index.h"

#include <map>

namespace lstrace {

struct FlowNode {
  format::Label Name;
  format::FlowTag Tag;
  llvm::SmallVector<format::FlowSource, 4> Sources;
  /// Null unless it is of a step.
  const Site *Where = nullptr;
  EventId Step;
};

class FlowGraph {
public:
  FlowGraph(const TraceFile &File, const Index &Chunks)
      : File(File), Chunks(Chunks) {}

  /// Nothing if the trace does not have it.
  std::optional<FlowNode> find(format::Label Named);
  /// In the order of their slices.
  std::vector<FlowNode> nodesOf(EventId Step);

private:
  struct Entry {
    uint32_t Offset;
    uint32_t RunOffset : 31 = 0;
    uint32_t IsRunInNextChunk : 1 = false;
    const Step *Of = nullptr;
  };
  struct Scanned {
    const ChunkSummary *Summary = nullptr;
    ChunkBytes Bytes;
    /// By offset.
    std::vector<Entry> Nodes;
    /// The most nodes that lie between one and its step's run, with itself.
    size_t MaxLead = 0;
  };

  const Scanned &scan(const ChunkSummary &Summary);
  static EventId stepOf(const Scanned &Chunk, const Entry &Node);
  FlowNode decode(const Scanned &Chunk, const Entry &Node) const;

  const TraceFile &File;
  const Index &Chunks;
  std::map<uint32_t, Scanned> Cache;
  /// Those of the chunk that is being scanned.
  std::vector<Entry> Entries;
};

} // namespace lstrace

#endif
