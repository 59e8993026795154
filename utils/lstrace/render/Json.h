// Events and values as JSON. docs/commands.md lists the fields.
#ifndef LSTRACE_RENDER_JSON_H
#define LSTRACE_RENDER_JSON_H

#include "reader/Details.h"

#include "llvm/Support/JSON.h"

namespace lstrace {

/// Writes traced text. Bytes that are not UTF-8 become U+FFFD.
void writeString(llvm::json::OStream &Json, llvm::StringRef Text);
void writeAttribute(llvm::json::OStream &Json, llvm::StringRef Key,
                    llvm::StringRef Text);

void writeValue(llvm::json::OStream &Json, const Value &Shown);
void writeAttribute(llvm::json::OStream &Json, llvm::StringRef Key,
                    const Value &Shown);
/// Also writes `truncated`, `length`, `last`, `text` and `hex`, where they
/// hold.
void writeWithNotes(llvm::json::OStream &Json, llvm::StringRef Key,
                    const Value &Shown);

void writeStrings(llvm::json::OStream &Json, llvm::StringRef Key,
                  const auto &Texts) {
  Json.attributeArray(Key, [&] {
    for (const auto &Text : Texts)
      writeString(Json, Text);
  });
}

/// Writes an array with an object for each item.
void writeObjects(llvm::json::OStream &Json, llvm::StringRef Key,
                  const auto &Items, auto WriteFields) {
  Json.attributeArray(Key, [&] {
    for (const auto &Item : Items)
      Json.object([&] { WriteFields(Item); });
  });
}

/// Writes `function`, `file` and `line`: the site's, unless one is given.
void writePlace(llvm::json::OStream &Json, const Site &Where,
                uint32_t Line = 0);
/// Adds the fields that every kind of event has to the open object.
void writeCommonFields(llvm::json::OStream &Json, const Event &Shown);
void writeStoreFields(llvm::json::OStream &Json, const Event &Shown,
                      const Store &Stored);
void writeEventFields(llvm::json::OStream &Json, const Event &Shown);

/// Prints an object with the attributes that `Fields` writes, as one line.
void printJsonLine(llvm::raw_ostream &OS,
                   llvm::function_ref<void(llvm::json::OStream &)> Fields);
void printJsonLine(llvm::raw_ostream &OS, const Event &Shown);

} // namespace lstrace

#endif
