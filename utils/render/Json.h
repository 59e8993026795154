// Events and values as JSON. docs/commands.md lists the fields.
#ifndef LSTRACE_RENDER_JSON_H
#define LSTRACE_RENDER_JSON_H

#include "reader/Event.h"
#include "reader/Value.h"

#include "llvm/Support/JSON.h"

namespace lstrace {

/// Writes traced text. Bytes that are not UTF-8 become U+FFFD.
void writeString(llvm::json::OStream &Json, llvm::StringRef Text);
void writeAttribute(llvm::json::OStream &Json, llvm::StringRef Key,
                    llvm::StringRef Text);

void writeValue(llvm::json::OStream &Json, const Value &Shown);
void writeAttribute(llvm::json::OStream &Json, llvm::StringRef Key,
                    const Value &Shown);

/// Adds the event's fields to the object that is being written.
void writeEventFields(llvm::json::OStream &Json, const Event &Shown);

/// Prints an object with the attributes that `Fields` writes, as one line.
void printJsonLine(llvm::raw_ostream &OS,
                   llvm::function_ref<void(llvm::json::OStream &)> Fields);

} // namespace lstrace

#endif
