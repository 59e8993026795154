#include "codemap/CodeMap.h"

#include "codemap/SymbolName.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::object;

namespace lstrace {
namespace {

/// Stands for the unit of a symbol that any object file could refer to.
constexpr unsigned AnyUnit = 0;

struct CodeSymbol {
  CodePart Part;
  SymbolName Name;
  SourcePlace Source;
  /// Numbers the object file of a local symbol.
  unsigned Unit;
  /// False for a static. Linkers make hidden symbols local too.
  bool IsVisibleElsewhere;
};

/// Finds the owner of each symbol. A name alone does not say: statics of
/// several files share names, and a global function's parts are local symbols.
class Grouper {
public:
  explicit Grouper(const SourceIndex &Sources) : Sources(Sources) {}

  /// Takes the entries before the derived symbols.
  void add(const CodeSymbol &Symbol) {
    const CodeSymbol *Origin =
        Symbol.Name.IsDerived ? originOf(Symbol) : nullptr;
    if (!Origin) {
      Origin = &Symbol;
      Origins[Symbol.Name.Linkage].push_back(Origin);
    }
    functionOf(*Origin).Parts.push_back(Symbol.Part);
  }

  std::vector<MappedFunction> takeFunctions() {
    std::vector<MappedFunction> All;
    for (auto &[Key, Function] : Functions)
      All.push_back(std::move(Function));
    return All;
  }

private:
  /// Null if inlining has left nothing of the function but this part.
  const CodeSymbol *originOf(const CodeSymbol &Part) {
    const CodeSymbol *Best = nullptr;
    auto Likeness = [&Part](const CodeSymbol &Origin) {
      return std::tuple(Origin.Source.File == Part.Source.File,
                        Origin.Name.Unique == Part.Name.Unique,
                        Origin.Unit == Part.Unit);
    };
    for (const CodeSymbol *Origin : Origins[Part.Name.Linkage])
      if (mayOwn(*Origin, Part) &&
          (!Best || Likeness(*Origin) > Likeness(*Best)))
        Best = Origin;
    return Best;
  }

  static bool mayOwn(const CodeSymbol &Origin, const CodeSymbol &Part) {
    // Two object files may have reached one header by different paths.
    StringRef OriginFile = sys::path::filename(Origin.Source.File);
    StringRef PartFile = sys::path::filename(Part.Source.File);
    if (!OriginFile.empty() && !PartFile.empty() && OriginFile != PartFile)
      return false;
    return Origin.IsVisibleElsewhere || Part.IsVisibleElsewhere ||
           Origin.Unit == Part.Unit;
  }

  MappedFunction &functionOf(const CodeSymbol &Origin) {
    const SymbolName &Name = Origin.Name;
    std::string Signature = signatureOf(Name.Linkage);
    MappedFunction &Function =
        Functions[{Signature, Name.Unique.substr(Name.Linkage.size()),
                   Origin.IsVisibleElsewhere ? AnyUnit : Origin.Unit}];
    if (Function.Parts.empty()) {
      Function.Name = sourceNameOf(Name.Linkage, Sources.unspelt());
      Function.Signature = Signature;
    }
    if (!Function.Source.Line)
      Function.Source = Origin.Source;
    return Function;
  }

  const SourceIndex &Sources;
  StringMap<SmallVector<const CodeSymbol *, 1>> Origins;
  std::map<std::tuple<std::string, StringRef, unsigned>, MappedFunction>
      Functions;
};

} // namespace

/// The parts that the code generator splits off have a size, but no type.
static bool isCode(const ELFSymbolRef &Symbol, const SectionRef &Section) {
  uint8_t Type = Symbol.getELFType();
  return ELFSectionRef(Section).getFlags() & ELF::SHF_EXECINSTR &&
         (Type == ELF::STT_FUNC || Type == ELF::STT_GNU_IFUNC ||
          (Type == ELF::STT_NOTYPE && Symbol.getSize()));
}

static Expected<std::vector<CodeSymbol>>
readSymbols(const ELFObjectFileBase &Binary, const SourceIndex &Sources) {
  auto Table = Binary.symbols().empty() ? Binary.getDynamicSymbolIterators()
                                        : Binary.symbols();
  std::vector<CodeSymbol> Symbols;
  unsigned Files = 0, Unit = AnyUnit;
  for (const ELFSymbolRef &Symbol : Table) {
    CodePart Part;
    section_iterator Section = Binary.section_end();
    if (Error Failure = Symbol.getName().moveInto(Part.Symbol))
      return Failure;
    // GNU ld lists the symbols that it made local under a file with no name.
    if (Symbol.getELFType() == ELF::STT_FILE)
      Unit = Part.Symbol.empty() ? AnyUnit : ++Files;
    if (Error Failure = Symbol.getSection().moveInto(Section))
      return Failure;
    if (Section == Binary.section_end() || !isCode(Symbol, *Section))
      continue;
    if (Error Failure = Symbol.getAddress().moveInto(Part.Address))
      return Failure;

    SymbolName Name(Part.Symbol);
    Part.Kind = Name.Kind;
    Part.IsTraced = Name.IsTraced;
    Part.Section = *Section;
    Part.Size = Symbol.getSize();
    bool IsLocal = Symbol.getBinding() == ELF::STB_LOCAL;
    bool IsHidden = (Symbol.getOther() & 3) == ELF::STV_HIDDEN;
    Symbols.push_back({Part, Name, Sources.find(Part.Address, Name.Linkage),
                       IsLocal ? Unit : AnyUnit,
                       !IsLocal || IsHidden || Unit == AnyUnit});
  }
  return Symbols;
}

static void measure(std::vector<MappedFunction> &Functions) {
  DenseMap<std::pair<uint64_t, uint64_t>, unsigned> Owners;
  for (MappedFunction &Function : Functions) {
    DenseSet<std::pair<uint64_t, uint64_t>> Counted;
    for (const CodePart &Part : Function.Parts) {
      if (!Part.Size || !Counted.insert(Part.place()).second)
        continue;
      ++Owners[Part.place()];
      Function.Size += Part.Size;
      Function.TracedSize += Part.IsTraced ? Part.Size : 0;
    }
  }
  for (MappedFunction &Function : Functions)
    for (CodePart &Part : Function.Parts)
      Part.IsShared = Part.Size && Owners.lookup(Part.place()) > 1;
}

Expected<std::vector<MappedFunction>> mapCode(const ELFObjectFileBase &Binary) {
  SourceIndex Sources(Binary);
  Expected<std::vector<CodeSymbol>> Symbols = readSymbols(Binary, Sources);
  if (!Symbols)
    return Symbols.takeError();
  if (Symbols->empty())
    return createStringError("it has no function symbols; is it stripped?");
  sort(*Symbols, [](const CodeSymbol &A, const CodeSymbol &B) {
    return std::tie(A.Name.IsDerived, A.Part.IsTraced, A.Part.Address,
                    A.Part.Symbol) < std::tie(B.Name.IsDerived, B.Part.IsTraced,
                                              B.Part.Address, B.Part.Symbol);
  });
  Grouper Groups(Sources);
  for (const CodeSymbol &Symbol : *Symbols)
    Groups.add(Symbol);

  std::vector<MappedFunction> Functions = Groups.takeFunctions();
  measure(Functions);
  sort(Functions, [](const MappedFunction &A, const MappedFunction &B) {
    return std::tie(A.Name, A.Signature, A.Parts[0].Address) <
           std::tie(B.Name, B.Signature, B.Parts[0].Address);
  });
  return Functions;
}

} // namespace lstrace
