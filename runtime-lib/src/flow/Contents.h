// Gives a step nodes for the contents of its strings and containers.
#ifndef LSTRACE_RUNTIME_FLOW_CONTENTS_H
#define LSTRACE_RUNTIME_FLOW_CONTENTS_H

#include "flow/Labels.h"
#include "flow/Steps.h"

namespace lstrace::runtime {

/// The FlowSources that each node has besides its data, or 0.
struct OtherSources {
  uint64_t Context, Chosen;
};

/// Call it after the nodes of the object's own bytes.
void appendContents(const void *Object, size_t Size,
                    const format::ValuePart &Parts, uint32_t Site, Claim Claims,
                    OtherSources Other);

/// Writes the nodes, while ContentsWalk.cpp finds the elements.
class ContentsWriter {
public:
  struct Container {
    format::ContentsPlace Place = {};
    Claim Claims = Claim::Nothing;
    /// The bytes of its elements that lie before this one are not claimed.
    uint64_t ClaimsFrom = 0;
    /// For a view of a literal.
    format::Label IfReadOnly = format::ReadOnlyLabel;
  };

  ContentsWriter(uint32_t Site, OtherSources Other)
      : Site(Site), Other(Other) {}
  ContentsWriter(const ContentsWriter &) = delete;
  ~ContentsWriter() { flush(); }

  /// Gives the container its number, and a node even if it has no elements.
  /// Returns false if the step has too many containers.
  bool open(Container &New);
  /// Adds plain bytes, which lie at `Offset` among the container's elements.
  /// Returns false if they cannot be read.
  bool add(const Container &Holder, uint64_t Offset, uintptr_t Address,
           size_t Size);

private:
  void begin(const Container &Holder, uint64_t Offset);
  void flush();

  uint32_t Site;
  OtherSources Other;
  uint32_t Containers = 0;

  // The node that is being filled.
  bool IsOpen = false;
  Container Of;
  size_t Filled = 0;
  /// The memory that its first byte stands for. The others follow it.
  uintptr_t Start = 0;
  uint8_t Bytes[format::NodeBytes];
  Spans Sources;
};

} // namespace lstrace::runtime

#endif
