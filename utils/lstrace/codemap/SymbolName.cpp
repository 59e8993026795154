#include "codemap/SymbolName.h"

#include "format/Switches.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/Support/Allocator.h"

using namespace llvm;
using namespace llvm::itanium_demangle;

namespace lstrace {

/// Empty for a suffix that leaves the code what it was.
static StringRef kindOfSuffix(StringRef Suffix) {
  if (all_of(Suffix, isDigit))
    return "";
  return StringSwitch<StringRef>(Suffix)
      .Case("llvm", "")
      .Case("__uniq", "")
      .Case(format::TracedSuffix, "traced")
      .Case(format::RelaySuffix, "relay")
      .Case(format::PlainSuffix, "specialization")
      .Case("cold", "cold")
      .Case("eh", "exception")
      .Case("__part", "block")
      .Case("resume", "resume")
      .Case("destroy", "destroy")
      .Case("cleanup", "cleanup")
      .StartsWith("__await_suspend_wrapper__", "await")
      .Case("specialized", "specialization")
      .Case("noalloc", "specialization")
      .Default("other");
}

static bool isThunk(StringRef Linkage) {
  return Linkage.consume_front("_ZT") && !Linkage.empty() &&
         StringRef("hvc").contains(Linkage.front());
}

SymbolName::SymbolName(StringRef Symbol) : Unique(Symbol) {
  // A static initializer is named after its file, dots and all.
  size_t Dot =
      Symbol.starts_with("_GLOBAL__sub_I_")
          ? Symbol.find('.', std::min(Symbol.find('.'), Symbol.size()) + 1)
          : Symbol.find('.', 1);
  Linkage = Symbol.take_front(Dot);
  if (isThunk(Linkage))
    Kind = "thunk";
  for (StringRef Suffix : split(Symbol.substr(Dot), '.')) {
    StringRef SuffixKind = kindOfSuffix(Suffix);
    if (SuffixKind.empty())
      continue;
    if (!IsDerived)
      Unique = Symbol.take_front(Suffix.data() - Symbol.data() - 1);
    IsDerived = true;
    IsTraced |= Suffix == format::TracedSuffix || Suffix == format::RelaySuffix;
    Kind = SuffixKind;
  }
}

std::string signatureOf(StringRef Linkage) {
  std::string Signature = demangle(Linkage);
  if (!isThunk(Linkage))
    return Signature;
  return StringRef(Signature).split("thunk to ").second.str();
}

namespace {

/// Holds the demangler's tree.
struct Arena {
  template <typename T, typename... Types> T *makeNode(Types &&...Arguments) {
    return new (Memory.Allocate<T>()) T(std::forward<Types>(Arguments)...);
  }
  void *allocateNodeArray(size_t Count) {
    return static_cast<void *>(Memory.Allocate<Node *>(Count));
  }
  void reset() { Memory.Reset(); }

  BumpPtrAllocator Memory;
};

} // namespace

static std::string printed(const Node &Tree) {
  OutputBuffer Buffer;
  Tree.print(Buffer);
  std::string Text(Buffer.getBuffer(), Buffer.getCurrentPosition());
  std::free(Buffer.getBuffer());
  return Text;
}

static std::string plainName(const Node &Tree, const StringSet<> &Unspelt) {
  auto NameOf = [&](const Node *Part) { return plainName(*Part, Unspelt); };
  auto Join = [&](const Node *Scope, const Node *Name) {
    std::string Outer = NameOf(Scope), Inner = NameOf(Name);
    if (Unspelt.contains(Outer))
      return Inner;
    bool IsClosure =
        Outer == "lambda" || StringRef(Outer).ends_with("::lambda");
    if (Unspelt.contains(Inner) || (IsClosure && Inner == "operator()"))
      return Outer;
    return Outer + "::" + Inner;
  };
  switch (Tree.getKind()) {
  case Node::KFunctionEncoding:
    return NameOf(static_cast<const FunctionEncoding &>(Tree).getName());
  case Node::KNameWithTemplateArgs:
    return NameOf(static_cast<const NameWithTemplateArgs &>(Tree).Name);
  case Node::KAbiTagAttr:
    return NameOf(static_cast<const AbiTagAttr &>(Tree).Base);
  case Node::KNestedName: {
    const auto &Nested = static_cast<const NestedName &>(Tree);
    return Join(Nested.Qual, Nested.Name);
  }
  case Node::KLocalName: {
    const auto &Local = static_cast<const LocalName &>(Tree);
    return Join(Local.Encoding, Local.Entity);
  }
  case Node::KClosureTypeName:
    return "lambda";
  case Node::KSpecialName: {
    std::string Name = printed(Tree);
    static_cast<const SpecialName &>(Tree).match(
        [&](std::string_view Prefix, const Node *Target) {
          if (Prefix.ends_with("thunk to "))
            Name = NameOf(Target);
        });
    return Name;
  }
  default:
    // Clang numbers the lambdas that no other file can name.
    std::string Name = printed(Tree);
    return Name.starts_with("$_") ? "lambda" : Name;
  }
}

std::string sourceNameOf(StringRef Linkage, const StringSet<> &Unspelt) {
  if (!Linkage.starts_with("_Z"))
    return Linkage.str();
  ManglingParser<Arena> Parser(Linkage.begin(), Linkage.end());
  const Node *Tree = Parser.parse();
  return Tree ? plainName(*Tree, Unspelt) : Linkage.str();
}

} // namespace lstrace
