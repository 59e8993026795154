// Groups an ELF file's machine code by the source function that it came from.
#ifndef LSTRACE_CODEMAP_CODEMAP_H
#define LSTRACE_CODEMAP_CODEMAP_H

#include "codemap/SourceIndex.h"

#include "llvm/Object/ELFObjectFile.h"

namespace lstrace {

/// One symbol's code.
struct CodePart {
  llvm::StringRef Symbol;
  llvm::StringRef Kind;
  bool IsTraced = false;
  /// Another function has this code too: the linker folded them, or one is an
  /// alias.
  bool IsShared = false;
  llvm::object::SectionRef Section;
  /// In an object file, from the start of the section.
  uint64_t Address = 0;
  uint64_t Size = 0;

  auto place() const { return std::pair(Section.getIndex(), Address); }
};

/// An overload or a template's instance is a function of its own.
struct MappedFunction {
  std::string Name;
  std::string Signature;
  SourcePlace Source;
  /// The entries come first.
  std::vector<CodePart> Parts;
  /// These count the code of aliases once.
  uint64_t Size = 0;
  uint64_t TracedSize = 0;
};

/// Sorted by name. The result points into `Binary`.
llvm::Expected<std::vector<MappedFunction>>
mapCode(const llvm::object::ELFObjectFileBase &Binary);

} // namespace lstrace

#endif
