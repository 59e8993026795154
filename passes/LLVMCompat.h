// Every difference between the supported LLVM versions.
#ifndef LSTRACE_PASSES_LLVMCOMPAT_H
#define LSTRACE_PASSES_LLVMCOMPAT_H

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstrTypes.h"

#if LLVM_VERSION_MAJOR >= 22
#define LSTRACE_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define LSTRACE_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

namespace lstrace {

/// For a call or a function.
#if LLVM_VERSION_MAJOR >= 21
inline void setNoCapture(auto &Call, unsigned Argument) {
  Call.addParamAttr(
      Argument, llvm::Attribute::getWithCaptureInfo(Call.getContext(),
                                                    llvm::CaptureInfo::none()));
}
/// The callee may keep the address as a number, but reaches no memory by it
/// after the call.
inline void setCapturesAddressOnly(llvm::CallBase &Call, unsigned Argument) {
  Call.addParamAttr(Argument,
                    llvm::Attribute::getWithCaptureInfo(
                        Call.getContext(),
                        llvm::CaptureInfo(llvm::CaptureComponents::Address)));
}
#else
inline void setNoCapture(auto &Call, unsigned Argument) {
  Call.addParamAttr(Argument, llvm::Attribute::NoCapture);
}
/// The nearest that LLVM 19 can say. The program never sees the number. Given
/// that, LLVM 20 would pass the original's address in place of a copy's.
inline void setCapturesAddressOnly(llvm::CallBase &Call, unsigned Argument) {
  if (LLVM_VERSION_MAJOR == 19)
    setNoCapture(Call, Argument);
}
#endif

inline bool isWrittenInC(const llvm::DICompileUnit &Unit) {
#if LLVM_VERSION_MAJOR >= 22
  llvm::DISourceLanguageName Language = Unit.getSourceLanguage();
  if (Language.hasVersionedName())
    return Language.getName() == llvm::dwarf::DW_LNAME_C;
  return llvm::dwarf::isC(
      llvm::dwarf::SourceLanguage(Language.getUnversionedName()));
#else
  return llvm::dwarf::isC(
      llvm::dwarf::SourceLanguage(Unit.getSourceLanguage()));
#endif
}

} // namespace lstrace

#endif
