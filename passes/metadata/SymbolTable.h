// Builds a module's format::Symbols from its debug info.
#ifndef LSTRACE_PASSES_METADATA_SYMBOLTABLE_H
#define LSTRACE_PASSES_METADATA_SYMBOLTABLE_H

#include "format/CaptureHooks.h"
#include "format/Table.h"
#include "metadata/Descriptions.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

#include <map>

namespace lstrace {

struct DataMember;
struct LibraryType;

class SymbolTable {
public:
  SymbolTable(llvm::Module &M, const llvm::DICompileUnit &Unit);

  format::StringId string(llvm::StringRef Text);
  format::StringId file(const llvm::DIFile *File);
  format::StringId calleeName(const llvm::Function &Callee);
  format::FunctionId function(const llvm::Function &F);
  format::VariableId variable(const format::Variable &Added);
  format::SiteId site(const format::Site &Added);
  void addRegion(format::Region Added, llvm::ArrayRef<format::SiteId> Sites) {
    Symbols.Regions.push_back(std::move(Added));
    for (format::SiteId Each : Sites)
      Symbols.Sites[Each].Region = Symbols.Regions.size();
  }
  void setLines(format::FunctionId Of, std::vector<format::LineHash> Lines) {
    Symbols.Functions[Of].Lines = std::move(Lines);
  }
  void nameTest(const llvm::Function &Body, llvm::StringRef Name) {
    std::ranges::find(Symbols.Functions, string(Body.getName()),
                      &format::Function::LinkageName)
        ->Test = string(Name);
  }
  const format::Site &siteAt(format::SiteId Id) const {
    return Symbols.Sites[Id];
  }
  /// The type's layout, under the name that the source gives it.
  format::TypeId type(const llvm::DIType *Type);
  /// As `type`, with the subclasses in this module that the object may be of.
  format::TypeId referentType(const llvm::DIType *Type);
  /// As `type`, with the layout of what the pointer points at.
  format::TypeId pointerWithPointee(const llvm::DIType *Pointer);
  const format::Type &operator[](format::TypeId Id) const {
    return Symbols.Types[Id];
  }

  /// How a value is captured. Only a plain one's bytes may be logged as such.
  struct Capture {
    ValueDescription Described;
    /// The same, for a marker or a hook.
    llvm::Constant *Layout;
  };
  const Capture &captureOf(format::TypeId Id, Usage Used = Usage::Object);
  /// The type's format::Outline; a null pointer for a scalar.
  llvm::Constant *outlineOf(format::TypeId Id);

  /// Leaves the table in the module, for the late pass.
  void store() const;

  bool isC() const { return IsC; }

  /// The formats of the floats of 16 bytes that the debug info leaves open.
  struct WideFloats {
    format::TypeKind LongDouble, HalfOfComplex;
  };

private:
  static format::Type plain(format::TypeKind Kind, uint64_t Size,
                            format::TypeId Element = 0, uint64_t Count = 0);
  /// `Nesting` counts the containers that it is in.
  format::TypeId layout(const llvm::DIType *Type, unsigned Nesting);
  format::Type describe(const llvm::DIType &Type, unsigned Nesting);
  format::Type describeBasic(const llvm::DIBasicType &Type);
  format::Type describeEnum(const llvm::DICompositeType &Enum);
  format::Type describeMemberPointer(const llvm::DIDerivedType &Pointer);
  format::Type describeArray(const llvm::DICompositeType &Array,
                             unsigned Nesting);
  format::Type describeLibraryType(const LibraryType &Library, uint64_t Size,
                                   unsigned Nesting);
  format::Member describeMember(const DataMember &Described, unsigned Nesting);
  const WideFloats &wideFloats();
  ValueDescription describeCapture(format::TypeId Id, Usage Used);
  format::TypeId intern(const format::Type &Type);

  llvm::Module &M;
  llvm::StringRef Directory;
  bool IsC;
  format::Symbols Symbols;
  llvm::StringMap<format::StringId> StringIds;
  llvm::DenseMap<const llvm::DIFile *, format::StringId> FileIds;
  llvm::DenseMap<const llvm::Function *, format::StringId> CalleeNames;
  llvm::StringMap<format::TypeId> TypesByEncoding;
  llvm::StringMap<format::VariableId> VariablesByEncoding;
  llvm::DenseMap<std::pair<const llvm::DIType *, unsigned>, format::TypeId>
      Layouts;
  llvm::DenseMap<const llvm::DIType *, format::TypeId> NamedTypes;
  llvm::DenseMap<format::TypeId, const llvm::DIType *> Origins;
  std::map<std::tuple<const llvm::DIType *, format::TypeId, Usage>, Capture>
      Captures;
  std::optional<WideFloats> Floats;
  /// By each of their bases. It is filled when it is first needed.
  std::optional<llvm::DenseMap<const llvm::DIType *,
                               std::vector<const llvm::DICompositeType *>>>
      Subclasses;
  llvm::DenseMap<format::TypeId, llvm::Constant *> Outlines;
};

} // namespace lstrace

#endif
