#include "transform/LinkNotes.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace {

static GlobalVariable &noteOf(LinkNote Note, const GlobalObject &Subject) {
  auto &M = *const_cast<Module *>(Subject.getParent());
  std::string Name =
      ((Note == LinkNote::Traced ? "__lstrace_traced." : "__lstrace_skipped.") +
       GlobalValue::dropLLVMManglingEscape(Subject.getName()))
          .str();
  if (GlobalVariable *Known = M.getGlobalVariable(Name))
    return *Known;
  auto *Added = new GlobalVariable(
      M, Type::getInt8Ty(M.getContext()),
      /*isConstant=*/true, GlobalValue::ExternalWeakLinkage, nullptr, Name);
  // Without the note for a function, its changes are merely recorded twice. A
  // secret has to stay one in another library too.
  if (Note == LinkNote::Traced)
    Added->setVisibility(GlobalValue::HiddenVisibility);
  GlobalValue::SanitizerMetadata Exempt;
  Exempt.NoAddress = true;
  Added->setSanitizerMetadata(Exempt);
  return *Added;
}

void addLinkNote(LinkNote Note, const GlobalObject &Subject) {
  if (Subject.isDiscardableIfUnused() || Subject.isDeclaration())
    return;
  GlobalVariable &Added = noteOf(Note, Subject);
  Added.setInitializer(Constant::getNullValue(Added.getValueType()));
  Added.setLinkage(GlobalValue::WeakODRLinkage);
}

Value *hasLinkNote(IRBuilderBase &Builder, LinkNote Note,
                   const GlobalObject &Subject) {
  return Builder.CreateIsNotNull(&noteOf(Note, Subject));
}

} // namespace lstrace
