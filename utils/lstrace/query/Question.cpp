#include "query/Question.h"

#include "reader/Details.h"
#include "reader/Output.h"

using namespace llvm;

namespace lstrace {
namespace {

constexpr uint64_t MaxBits = Question::MaxBits;

void setBits(const Member &Part, uint64_t Start, BitVector &Bits,
             unsigned &PartsLeft) {
  const Type &Layout = *Part.Layout;
  Start += Part.BitOffset;
  if (Start >= MaxBits || !PartsLeft)
    return;
  --PartsLeft;
  if ((Layout.Kind == TypeKind::Struct || Layout.Kind == TypeKind::Tuple) &&
      !Layout.Members.empty()) {
    for (const Member &Each : Layout.Members)
      setBits(Each, Start, Bits, PartsLeft);
  } else if (Layout.Kind == TypeKind::Wrapper && !Part.BitSize) {
    setBits({"", Layout.Element, 8 * Layout.Offset, 0}, Start, Bits, PartsLeft);
  } else {
    // A VLA has no size.
    uint64_t Count = Part.BitSize  ? Part.BitSize
                     : Layout.Size ? 8 * Layout.Size
                                   : MaxBits;
    uint64_t End = std::min(Start + Count, MaxBits);
    Bits.resize(std::max<size_t>(Bits.size(), End));
    Bits.set(Start, End);
  }
}

/// Goes from a step's value to the part that a path names.
class Descent {
public:
  Descent(const Event &Step, const Type &Whole)
      : Asked{Step.id(), Step.Where}, Part{"", &Whole, 0, 0} {}

  /// `Held` is the value that the step starts from, if it is known. A map's
  /// keys are looked up there.
  bool take(const PathStep &Step, const Value *Held) {
    const Type &Layout = *Part.Layout;
    if (std::optional<Member> Inner = findPart(Layout, Step))
      return moveTo(*Inner);
    switch (Layout.Kind) {
    case TypeKind::Wrapper:
    case TypeKind::Optional:
      moveTo({"", Layout.Element, 8 * Layout.Offset, 0});
      return Step.Kind == StepKind::Dereference || take(Step, Held);
    case TypeKind::Referent:
      return enter(*Layout.Element, 0) && take(Step, Held);
    case TypeKind::Tuple:
      return Step.isIndex() && uint64_t(Step.Index) < Layout.Members.size() &&
             moveTo(Layout.Members[Step.Index]);
    case TypeKind::Sequence:
    case TypeKind::Text:
      return Step.isIndex() && Step.Index >= 0 &&
             enter(*Layout.Element, Step.Index * Layout.Extent.ElementSize);
    case TypeKind::Map:
      return Held && enterMap(Step, *Held);
    default:
      return false;
    }
  }

  /// For a character of the text behind a pointer.
  Question finishInText(uint64_t Index) {
    Asked.Route.push_back(0);
    Asked.Start = Index;
    Asked.Bits.resize(8, true);
    return std::move(Asked);
  }

  /// `Held` is the part's value, if it is known.
  Question finish(const Value *Held) {
    // What follows a text's NUL is left over from earlier texts.
    if (Held && Held->Is == Value::Form::String && !Held->Text.empty() &&
        Part.Layout->isCharArray() && Part.Layout->Element->Size == 1)
      Part.BitSize = 8 * std::min<uint64_t>(Held->Text.size() + 1,
                                            Part.Layout->Size ?: MaxBits);
    unsigned PartsLeft = MaxBits;
    setBits(Part, 0, Asked.Bits, PartsLeft);
    return std::move(Asked);
  }

private:
  bool moveTo(const Member &Inner) {
    Part = {"", Inner.Layout, Part.BitOffset + Inner.BitOffset, Inner.BitSize};
    return true;
  }

  bool enter(const Type &Element, uint64_t Offset) {
    Asked.Route.push_back(Asked.Start + Part.BitOffset / 8);
    Asked.Start = Offset;
    Part = {"", &Element, 0, 0};
    return true;
  }

  bool enterMap(const PathStep &Key, const Value &Map) {
    const Type &Layout = *Part.Layout;
    for (const Value::Part &Each : Map.Parts)
      if (ArrayRef Pair = Each.Held.Parts;
          Pair.size() == 2 && PathStep::keyed(Pair[0].Held) == Key)
        return enter(*Layout.Element, Each.Index * Layout.Extent.ElementSize) &&
               take(PathStep::member("second"), nullptr);
    return false;
  }

  Question Asked;
  Member Part;
};

Question aboutOutput(const Event &Step, uint64_t First, uint64_t End) {
  Output Shown(Step);
  Question Asked = {Step.id(), Step.Where, BitVector(8 * End)};
  Asked.Bits.set(8 * First, 8 * End);
  for (size_t Byte = 0; Byte < End; Byte += format::NodeBytes)
    Asked.Printed.push_back(Shown.labelOf(Byte));
  return Asked;
}

/// The bits of the question that fall in a node which starts at that byte.
NodeMask bitsFrom(const Question &Asked, uint64_t Offset) {
  NodeMask Bits;
  int64_t First = 8 * (int64_t(Offset) - int64_t(Asked.Start));
  for (int64_t Bit = std::max<int64_t>(First, 0);
       Bit < std::min<int64_t>(First + NodeBits, Asked.Bits.size()); ++Bit)
    Bits[Bit - First] = Asked.Bits[Bit];
  return Bits;
}

size_t dataBitsOf(const FlowNode &Node) {
  size_t Bits = 0;
  for (const format::FlowSource &Each : Node.Sources)
    Bits += Each.Role == format::SourceRole::Data ? Each.Bits : 0;
  return Bits;
}

std::vector<FlowNode> nodesOf(FlowGraph &Graph, const Question &Asked) {
  if (Asked.Printed.empty())
    return Graph.nodesOf(Asked.Step);
  std::vector<FlowNode> Nodes;
  for (auto [Slice, Label] : enumerate(Asked.Printed))
    Nodes.push_back({Slice * format::NodeBytes,
                     {format::FlowTag::NoSite, true, uint32_t(Slice)},
                     {{Label, 0, NodeBits, format::SourceRole::Data}},
                     Asked.Where,
                     Asked.Step});
  return Nodes;
}

} // namespace

std::optional<Question> Question::about(const Event &Step, PathRef Inner) {
  if (Step.Kind == EventKind::Output) {
    size_t Length = Output(Step).text().size();
    if (Inner.empty())
      return aboutOutput(Step, 0, Length);
    if (Inner.size() > 1 || !Inner[0].isIndex() ||
        uint64_t(Inner[0].Index) >= Length)
      return std::nullopt;
    return aboutOutput(Step, Inner[0].Index, Inner[0].Index + 1);
  }
  bool IsChange = Step.Kind == EventKind::Change;
  const Type *Whole = IsChange ? variableOf(Step).Layout : Step.Where->Layout;
  if (!Whole)
    return std::nullopt;
  Descent Down(Step, *Whole);
  if (Step.Where->Flags & format::SiteHasText && Inner.size() == 1 &&
      Inner[0].isIndex() && Inner[0].Index >= 0)
    return Down.finishInText(Inner[0].Index);

  std::optional<Value> Shown;
  bool NeedsValue = !Inner.empty() || Whole->isCharArray();
  if (Step.isStore() && (Step.isFromElsewhere() || NeedsValue)) {
    Store Stored = decodeStore(Step);
    // A change's nodes are of all that was compared, not just of what changed.
    size_t Named = IsChange ? 1 : Step.Where->Steps.size();
    for (const PathStep &Each :
         drop_begin(Stored.Steps, std::min(Named, Stored.Steps.size())))
      if (!Down.take(Each, nullptr))
        return std::nullopt;
    Shown = std::move(Stored.New);
  } else if (NeedsValue) {
    Shown = decodeResult(Step);
  }
  const Value *Held = Shown ? &*Shown : nullptr;
  for (const PathStep &Each : Inner) {
    if (!Down.take(Each, Held))
      return std::nullopt;
    Held = Held ? partOf(*Held, Each) : nullptr;
  }
  return Down.finish(Held);
}

Question Question::about(const Event &Step) {
  if (std::optional<Question> Typed = about(Step, {}))
    return std::move(*Typed);
  return {Step.id(), Step.Where, BitVector(MaxBits, true)};
}

std::vector<Reading> readingsOf(FlowGraph &Graph, const Question &Asked,
                                bool WithAddresses) {
  std::vector<FlowNode> Nodes = nodesOf(Graph, Asked);
  uint32_t Container = 0;
  for (uint64_t Offset : Asked.Route) {
    auto Inner = find_if(Nodes, [&](const FlowNode &Each) {
      return Each.Contents && Each.Contents->Holder == Container &&
             Each.Contents->OffsetInHolder == Offset;
    });
    if (Inner == Nodes.end())
      return {};
    Container = Inner->Contents->Container;
  }

  // A container's nodes come after the first node of its holder.
  Question Own = {Asked.Step, Asked.Where, Asked.Bits, {}, Asked.Start};
  SmallDenseSet<uint32_t> Included;
  for (const FlowNode &Each : Nodes) {
    if (!Each.Contents || !Each.Contents->OwnSize)
      continue;
    const format::ContentsPlace &Place = *Each.Contents;
    uint64_t First = 8 * (Place.OffsetInHolder - Asked.Start);
    bool IsAsked = Place.Holder == Container && First < Asked.Bits.size() &&
                   Asked.Bits[First];
    if (IsAsked || Included.contains(Place.Holder))
      Included.insert(Place.Container);
    if (IsAsked && !WithAddresses)
      Own.Bits.reset(First, std::min<uint64_t>(First + 8 * Place.OwnSize,
                                               Own.Bits.size()));
  }

  std::vector<Reading> Found;
  for (FlowNode &Each : Nodes) {
    uint32_t Holder = Each.Contents ? Each.Contents->Container : 0;
    bool IsIncluded = Included.contains(Holder);
    if (!IsIncluded && Holder != Container)
      continue;
    NodeMask Bits =
        IsIncluded
            ? ~NodeMask()
            : bitsFrom(Own, Each.Contents ? Each.Contents->Offset
                                          : Each.Tag.Slice * format::NodeBytes);
    if (Each.Tag.IsCopy)
      Bits &= lowBits(dataBitsOf(Each));
    // An empty container still has the tests that led to its step.
    if (IsIncluded && Bits.none())
      Bits.set(0);
    if (Bits.any())
      Found.push_back({std::move(Each), Bits});
  }
  return Found;
}

} // namespace lstrace
