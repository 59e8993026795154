#include "metadata/SymbolTable.h"

#include "LLVMCompat.h"
#include "Markers.h"
#include "format/TableCodec.h"
#include "types/SourceNames.h"

#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;
using namespace lstrace::format;

namespace lstrace {

/// Adds an entry unless an equal one is there.
template <typename T>
static uint32_t addUnique(const T &Entry, std::vector<T> &Entries,
                          StringMap<uint32_t> &Ids) {
  std::string Encoded;
  encode(Entry, Encoded);
  auto [Known, IsNew] = Ids.try_emplace(Encoded, Entries.size());
  if (IsNew)
    Entries.push_back(Entry);
  return Known->second;
}

SymbolTable::SymbolTable(llvm::Module &M, const DICompileUnit &Unit)
    : M(M), Directory(Unit.getDirectory()), IsC(isWrittenInC(Unit)) {
  string("");
  intern({});
  Symbols.Directory = string(Directory);
}

StringId SymbolTable::string(StringRef Text) {
  return addUnique(Text.str(), Symbols.Strings, StringIds);
}

TypeId SymbolTable::intern(const format::Type &Type) {
  return addUnique(Type, Symbols.Types, TypesByEncoding);
}

VariableId SymbolTable::variable(const format::Variable &Added) {
  return addUnique(Added, Symbols.Variables, VariablesByEncoding);
}

StringId SymbolTable::file(const DIFile *File) {
  auto [Known, IsNew] = FileIds.try_emplace(File);
  if (IsNew && File) {
    Known->second =
        string(File->getDirectory() == Directory ? File->getFilename().str()
                                                 : absolutePath(*File));
    if (auto Checksum = File->getChecksum())
      Symbols.Files.push_back({Known->second, string(Checksum->Value)});
  }
  return Known->second;
}

StringId SymbolTable::calleeName(const llvm::Function &Callee) {
  auto [Known, IsNew] = CalleeNames.try_emplace(&Callee);
  if (IsNew) {
    // glibc's headers redirect sscanf to __isoc99_sscanf.
    std::string Name = functionName(Callee);
    bool IsRedirected = Name.starts_with("__isoc");
    Known->second = string(
        IsRedirected ? StringRef(Name).drop_front(2).split('_').second : Name);
  }
  return Known->second;
}

FunctionId SymbolTable::function(const llvm::Function &F) {
  const DISubprogram &Info = *F.getSubprogram();
  const DISubprogram *Container =
      isLambda(Info) ? containerOf(Info, M) : nullptr;
  Symbols.Functions.push_back(
      {string(functionName(F)), string(F.getName()),
       string(Container ? functionName(*Container, M) : ""),
       file(Info.getFile()), Info.getLine(), F.isPresplitCoroutine()});
  return Symbols.Functions.size() - 1;
}

SiteId SymbolTable::site(const Site &Added) {
  Symbols.Sites.push_back(Added);
  return Symbols.Sites.size() - 1;
}

void SymbolTable::store() const {
  std::string Encoded;
  encode(Symbols, Encoded);
  LLVMContext &Context = M.getContext();
  M.getOrInsertNamedMetadata(SymbolsMetadata)
      ->addOperand(MDNode::get(Context, MDString::get(Context, Encoded)));
}

} // namespace lstrace
