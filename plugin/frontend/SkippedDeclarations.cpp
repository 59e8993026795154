// Gives debug info to the variables whose declarations can never run:
//
//     switch (kind) {
//       int digits;
//     case Number: digits = 3;
//
// Clang describes a variable, and passes on its marks, only where it has code
// to put them in. A label starts such code, so this file puts one, which
// nothing jumps to, before each of those declarations.
#include "Action.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"

using namespace clang;

namespace lstrace {
namespace {

bool endsInJump(const Stmt *Last) {
  while (const auto *Case = dyn_cast<SwitchCase>(Last))
    Last = Case->getSubStmt();
  return isa<BreakStmt, ContinueStmt, GotoStmt, ReturnStmt>(Last);
}

Stmt *labelled(Stmt &Declaration, FunctionDecl &Function) {
  ASTContext &Context = Function.getASTContext();
  SourceLocation At = Declaration.getBeginLoc();
  auto *Label = LabelDecl::Create(Context, &Function, At,
                                  &Context.Idents.get("lstrace.declared"));
  Label->setStmt(new (Context) LabelStmt(At, Label, &Declaration));
  return Label->getStmt();
}

/// It enters no expression, since a lambda is a function of its own.
void labelWithin(Stmt &Outer, FunctionDecl &Function, bool IsBodyOfSwitch) {
  bool CannotRun = IsBodyOfSwitch;
  for (Stmt *&Inner : Outer.children()) {
    if (!Inner)
      continue;
    if (!isa<Expr, DeclStmt>(Inner))
      labelWithin(*Inner, Function, isa<SwitchStmt>(Outer));
    else if (CannotRun && isa<CompoundStmt>(Outer) && isa<DeclStmt>(Inner))
      Inner = labelled(*Inner, Function);
    CannotRun = endsInJump(Inner);
  }
}

void labelIn(Decl &Declared) {
  if (Declared.isTemplated() || Declared.isInvalidDecl())
    return;
  // A function that is evaluated while compiling is left as it was written.
  if (auto *Function = dyn_cast<FunctionDecl>(&Declared);
      Function && Function->doesThisDeclarationHaveABody() &&
      !Function->isConstexpr() && Function->getBody())
    labelWithin(*Function->getBody(), *Function, /*IsBodyOfSwitch=*/false);
  if (auto *Scope = dyn_cast<DeclContext>(&Declared))
    for (Decl *Inner : Scope->noload_decls())
      labelIn(*Inner);
}

FrontendPluginRegistry::Add<ConsumerAction<DeclarationConsumer<labelIn>>>
    Registered("lstrace-declarations",
               "Gives debug info to variables that are declared between cases");

} // namespace
} // namespace lstrace
