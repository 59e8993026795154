// An array that may be larger than memory. Past a fixed number of pages, the
// page that was loaded longest ago goes to a temporary file.
#ifndef LSTRACE_EXPLAIN_PAGEDARRAY_H
#define LSTRACE_EXPLAIN_PAGEDARRAY_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"

#include <cstdio>
#include <deque>
#include <memory>
#include <unistd.h>
#include <vector>

namespace lstrace {

template <typename T, size_t PageItems = 1 << 15, size_t MostLoaded = 256>
class PagedArray {
public:
  size_t size() const { return Size; }

  T operator[](size_t Index) const {
    return load(Index / PageItems).Items[Index % PageItems];
  }

  /// The reference lasts until the array is used again.
  T &edit(size_t Index) {
    Page &Holder = load(Index / PageItems);
    Holder.IsSaved = false;
    return Holder.Items[Index % PageItems];
  }

  void push_back(const T &Item) { // NOLINT(readability-identifier-naming)
    if (Size % PageItems == 0)
      Pages.emplace_back();
    edit(Size++) = Item;
  }

private:
  static constexpr size_t PageBytes = PageItems * sizeof(T);

  struct Page {
    std::unique_ptr<T[]> Items;
    /// The file has it as it is now.
    bool IsSaved = false;
  };

  Page &load(size_t Number) const {
    if (!Pages[Number].Items) [[unlikely]]
      bringIn(Number);
    return Pages[Number];
  }

  [[gnu::noinline]] void bringIn(size_t Number) const {
    Page &Wanted = Pages[Number];
    Wanted.Items = Loaded.size() < MostLoaded
                       ? std::make_unique_for_overwrite<T[]>(PageItems)
                       : evict();
    Loaded.push_back(Number);
    if (Wanted.IsSaved)
      check(pread(descriptor(), Wanted.Items.get(), PageBytes,
                  Number * PageBytes) == PageBytes);
  }

  std::unique_ptr<T[]> evict() const {
    size_t Number = Loaded.front();
    Loaded.pop_front();
    Page &Oldest = Pages[Number];
    if (!std::exchange(Oldest.IsSaved, true))
      check(pwrite(descriptor(), Oldest.Items.get(), PageBytes,
                   Number * PageBytes) == PageBytes);
    return std::move(Oldest.Items);
  }

  int descriptor() const {
    if (!File)
      File.reset(std::tmpfile());
    check(File != nullptr);
    return fileno(File.get());
  }

  static void check(bool HasWorked) {
    if (!HasWorked)
      llvm::report_fatal_error(
          llvm::Twine("the trace needs more room in the temporary folder: ") +
              llvm::sys::StrError(),
          /*gen_crash_diag=*/false);
  }

  size_t Size = 0;
  mutable std::vector<Page> Pages;
  mutable std::deque<size_t> Loaded;
  mutable std::unique_ptr<FILE, int (*)(FILE *)> File = {nullptr, std::fclose};
};

} // namespace lstrace

#endif
