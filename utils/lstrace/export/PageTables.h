// The page's strings, values and layouts. Each is written once, and named by
// its index. page/model.js describes their rows.
#ifndef LSTRACE_EXPORT_PAGETABLES_H
#define LSTRACE_EXPORT_PAGETABLES_H

#include "reader/Path.h"
#include "render/JsonWriter.h"

#include "llvm/ADT/StringMap.h"

namespace lstrace {

using PageRow = llvm::SmallVector<int64_t, 4>;

void writeRow(JsonWriter &Json, llvm::ArrayRef<int64_t> Row);
void writeRows(JsonWriter &Json, llvm::StringRef Key,
               llvm::ArrayRef<PageRow> Rows);

class PageTables {
public:
  PageTables() { text(""); }

  int64_t text(llvm::StringRef Text);
  /// A string's index, or the complement of a tree's.
  int64_t value(const Value &Held);
  /// Of a large value, only the parts that differ from `Shown`, which then
  /// becomes that value.
  int64_t changedValue(Value &Shown, const Value &Held);
  /// 0 for none.
  int64_t layout(const Type *Layout);

  void write(JsonWriter &Json) const;

private:
  int64_t tree(const PageRow &Row);
  int64_t nameOf(const PathStep &Step);

  llvm::StringMap<int64_t> StringIds, TreeIds;
  std::vector<llvm::StringRef> Strings;
  std::vector<PageRow> Trees, Layouts = {{0, 0}};
  llvm::DenseMap<const Type *, int64_t> LayoutIds = {{nullptr, 0}};
};

} // namespace lstrace

#endif
