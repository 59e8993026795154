// The walk carries a mask of the bits that are asked about. If a node is a
// copy, its sources lie end to end, so the mask is cut up among them. If it is
// computed, every bit of every source counts. The walk passes through joins,
// and stops at a node that belongs to another step, or at a label that has no
// node.
#include "query/FlowSources.h"

using namespace llvm;

namespace lstrace {

using format::SourceRole;

namespace {

class SourceFinder {
public:
  SourceFinder(FlowGraph &Graph, unsigned Roles, SourceVisitor Visit)
      : Graph(Graph), Roles(Roles), Visit(Visit) {}

  bool find(const Reading &From) {
    bool IsWhole = true;
    addReads(From.Node, {From.Node.Name, From.Bits, SourceRole::Data, true, 0});
    while (!Reads.empty()) {
      Read Each = Reads.pop_back_val();
      if (!format::serialOf(Each.Named)) {
        endAt(Each, {originOf(Each.Named)});
        continue;
      }
      NodeMask &Before = Seen[{Each.Named, Each.Role}];
      Each.Bits &= ~Before;
      Before |= Each.Bits;
      if (Each.Bits.none())
        continue;
      std::optional<FlowNode> Node = Graph.find(Each.Named);
      if (!Node) {
        endAt(Each, {Origin::Lost});
      } else if (Node->Tag.namesFunction()) {
        // The names that C++ reserves are its library's.
        bool IsUsers = Node->Tag.namesUnknownFunction() &&
                       !Node->Outside.starts_with("std::") &&
                       !Node->Outside.starts_with("__");
        endAt(Each, {Origin::Outside, Node->Outside.str(), IsUsers});
      } else if (!Node->Where || Node->Step == From.Node.Step ||
                 (Visit.IsPassed && Visit.IsPassed(Node->Step))) {
        // A short string's contents lie in the bytes of its step's first node.
        if (Each.Depth <= Visit.MostJoins)
          addReads(*Node, Each);
        else
          IsWhole = false;
      } else {
        Visit.Step({std::move(*Node), Each.Bits}, Each.Role);
      }
    }
    return IsWhole;
  }

private:
  /// Some bits of a value that the step has read.
  struct Read {
    format::Label Named;
    NodeMask Bits;
    SourceRole Role;
    /// They reach the step unchanged.
    bool IsCopied;
    /// How many nodes lie between the step and the value, counting its own.
    unsigned Depth;
  };

  /// Adds what those bits of the node were made from.
  void addReads(const FlowNode &Node, const Read &Through) {
    size_t Position = 0;
    for (const format::FlowSource &Each : Node.Sources)
      Position += Each.Role == SourceRole::Data ? Each.Bits : 0;
    // The last first, as they are taken from the back.
    for (const format::FlowSource &Each : reverse(Node.Sources)) {
      if (!(Roles & bitOf(Each.Role)))
        continue;
      NodeMask Bits = lowBits(Each.Bits);
      bool IsCopied = Each.Role == SourceRole::Data && Node.Tag.IsCopy;
      if (IsCopied)
        Bits &= Through.Bits >> (Position -= Each.Bits);
      // A fill's label wraps around in its node.
      size_t First = Each.From % format::NodeBytes * 8 + Each.FirstBit;
      if (Bits.any())
        Reads.push_back(
            {format::nodeOf(Each.From),
             First ? Bits << First | Bits >> (NodeBits - First) : Bits,
             Through.Role == SourceRole::Data ? Each.Role : Through.Role,
             Through.IsCopied && IsCopied, Through.Depth + 1});
    }
  }

  void endAt(const Read &Last, const TrailEnd &End) {
    if (End.Kind != Origin::None &&
        (Last.Named != format::ConstantLabel || Last.IsCopied))
      Visit.End(End, Last.Role);
  }

  FlowGraph &Graph;
  unsigned Roles;
  SourceVisitor Visit;
  SmallDenseMap<std::pair<format::Label, SourceRole>, NodeMask, 8> Seen;
  SmallVector<Read, 8> Reads;
};

} // namespace

StringRef nameOf(Origin Kind) {
  assert(Kind != Origin::None);
  if (Kind == Origin::Constant)
    return "constant";
  return Kind == Origin::Outside ? "outside" : "lost";
}

Origin originOf(format::Label Named) {
  switch (format::nodeOf(Named)) {
  case format::OutsideLabel:
    return Origin::Outside;
  case format::ConstantLabel:
  case format::ReadOnlyLabel:
    return Origin::Constant;
  case format::NoLabel:
    return Origin::None;
  default:
    return Origin::Lost;
  }
}

void TrailEnd::add(const TrailEnd &Other) {
  if (Other.Kind > Kind || (Other.Kind == Kind && Function.empty()))
    *this = Other;
}

bool visitSources(FlowGraph &Graph, const Reading &Of, unsigned Roles,
                  SourceVisitor Visit) {
  return SourceFinder(Graph, Roles, Visit).find(Of);
}

} // namespace lstrace
