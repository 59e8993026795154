// Gives a step nodes for the contents of its strings and containers. The type's
// capture routines find the elements, and show them to a ContentsLabeler.
#ifndef LSTRACE_RUNTIME_FLOW_CONTENTS_H
#define LSTRACE_RUNTIME_FLOW_CONTENTS_H

#include "flow/Labels.h"
#include "flow/Steps.h"
#include "values/Capturer.h"

namespace lstrace::runtime {

/// The FlowSources that each node has besides its data, or 0.
struct OtherSources {
  uint64_t Context, Chosen;
};

/// Call it after the nodes of the object's own bytes.
void appendContents(const void *Object, size_t Size,
                    const format::TypeLayout &Layout, uint32_t Site,
                    Claim Claims, OtherSources Other);

class ContentsLabeler {
public:
  ContentsLabeler(uintptr_t Object, uint32_t Site, Claim Claims,
                  OtherSources Other);
  ContentsLabeler(const ContentsLabeler &) = delete;
  ~ContentsLabeler() { flush(); }

  /// Gives the container its number, and a node even if it has no elements.
  /// Returns false if its elements get no nodes; leave() must not follow then.
  bool enter(const Container &Found);
  void leave() { --Innermost; }
  /// The elements that follow start at `Address`, and lie `Offset` bytes after
  /// the first when all of the container's elements are put in a row.
  void moveTo(uint64_t Offset, uintptr_t Address) {
    Innermost->Distance = Offset - Address;
  }
  /// Adds those of the bytes that `Shown`, if any, does not mask out wholly.
  void addBytes(uintptr_t Address, size_t Size, const uint8_t *Shown);
  /// Does nothing unless the part is a C string.
  void addText(const ObjectBytes &Object, const format::PartPlace &Part);

private:
  /// A container that is open, or the step's own value, whose number is 0.
  struct Holder {
    format::ContentsPlace Place;
    Claim Claims;
    /// The bytes of its elements that lie before this one are not claimed.
    uint64_t ClaimsFrom;
    /// For a view of a literal.
    format::Label IfReadOnly;
    /// From an address to its offset among the elements.
    uint64_t Distance;
  };

  /// `Pointer` is where a view keeps its pointer, and 0 for an owner.
  bool open(uintptr_t Address, uint16_t OwnSize, uintptr_t Pointer);
  void addRun(uintptr_t Address, size_t Size);
  void beginNode(uint64_t Offset);
  void flush();

  uint32_t Site;
  OtherSources Other;
  uint32_t Containers = 0;
  Holder Holders[format::MaxNesting + 1];
  Holder *Innermost = Holders;

  // The node that is being filled.
  bool IsOpen = false;
  Holder Of;
  size_t Filled = 0;
  /// The memory that its first byte stands for. The others follow it.
  uintptr_t Start = 0;
  uint8_t Bytes[format::NodeBytes];
  Spans Sources;
};

} // namespace lstrace::runtime

#endif
