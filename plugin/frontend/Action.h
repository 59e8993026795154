// Runs a consumer of the syntax tree before clang generates code.
#ifndef LSTRACE_PLUGIN_FRONTEND_ACTION_H
#define LSTRACE_PLUGIN_FRONTEND_ACTION_H

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Decl.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

namespace lstrace {

/// Calls `Visit` for each declaration that may hold code. A member function
/// that is defined in its class comes apart from that class.
template <void (&Visit)(clang::Decl &)>
class DeclarationConsumer : public clang::ASTConsumer {
  void HandleInlineFunctionDefinition(clang::FunctionDecl *Function) override {
    Visit(*Function);
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override {
    for (clang::Decl *Declared : Group)
      Visit(*Declared);
    return true;
  }
};

template <typename Consumer>
class ConsumerAction : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &, llvm::StringRef) override {
    return std::make_unique<Consumer>();
  }
  bool ParseArgs(const clang::CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace lstrace

#endif
