// Events and values as JSON. docs/reference/commands.md lists the fields.
#ifndef LSTRACE_RENDER_JSON_H
#define LSTRACE_RENDER_JSON_H

#include "reader/Details.h"
#include "render/JsonWriter.h"

namespace lstrace {

/// Writes traced text. Bytes that are not UTF-8 become U+FFFD.
[[gnu::always_inline]] inline void
writeAttribute(JsonWriter &Json, llvm::StringRef Key, llvm::StringRef Text) {
  Json.key(Key);
  Json.string(Text);
}

void writeValue(JsonWriter &Json, const Value &Shown);
void writeAttribute(JsonWriter &Json, llvm::StringRef Key, const Value &Shown);
/// Also writes `truncated`, `length`, `last`, `text` and `hex`, where they
/// hold.
void writeWithNotes(JsonWriter &Json, llvm::StringRef Key, const Value &Shown);

void writeStrings(JsonWriter &Json, llvm::StringRef Key, const auto &Texts) {
  Json.attributeArray(Key, [&] {
    for (const auto &Text : Texts)
      Json.string(Text);
  });
}

/// Writes an array with an object for each item.
void writeObjects(JsonWriter &Json, llvm::StringRef Key, const auto &Items,
                  auto WriteFields) {
  Json.attributeArray(Key, [&] {
    for (const auto &Item : Items)
      Json.object([&] { WriteFields(Item); });
  });
}

/// Writes `function`, `file` and `line`: the site's, unless one is given.
void writePlace(JsonWriter &Json, const Site &Where, uint32_t Line = 0);
/// Adds the fields that every kind of event has to the open object.
void writeCommonFields(JsonWriter &Json, const Event &Shown,
                       const Site *Place = nullptr);
void writeStoreFields(JsonWriter &Json, const Event &Shown,
                      const Store &Stored);
/// `Place`, if it is given, takes the place of the event's own.
void writeEventFields(JsonWriter &Json, const Event &Shown,
                      const Site *Place = nullptr);

/// Prints an object with the attributes that `Fields` writes, as one line.
void printJsonLine(llvm::raw_ostream &OS,
                   llvm::function_ref<void(JsonWriter &)> Fields);
void printJsonLine(llvm::raw_ostream &OS, const Event &Shown);

} // namespace lstrace

#endif
