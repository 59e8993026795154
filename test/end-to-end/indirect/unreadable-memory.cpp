// Recording never faults on memory that the program itself does not read.
// RUN: %check-case %s
// EVENTS measure: ["enter", "return"]
// VALUES measure size: [16]
// EVENTS skip: ["enter", "return"]
// EVENTS Page::release: ["enter", "return"]
// VALUES Page::release freed: [true]
#include <cstdio>
#include <lstrace/lstrace.h>
#include <new>
#include <string_view>
#include <sys/mman.h>

static void *map_page(int protection) {
  return mmap(nullptr, 4096, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

struct Page {
  int owners = 1;

  LSTRACE bool release() {
    --owners;
    bool freed = munmap(this, 4096) == 0;
    return freed;
  }
};

LSTRACE static std::size_t measure(std::string_view text) {
  std::size_t size = text.size();
  return size;
}

LSTRACE static const char *skip(const char *cursor) { return cursor + 1; }

int main() {
  auto *sealed = static_cast<const char *>(map_page(PROT_NONE));
  std::printf("%zu\n", measure({sealed, 16}));
  std::printf("%td\n", skip(sealed) - sealed);
  Page *page = new (map_page(PROT_READ | PROT_WRITE)) Page;
  std::printf("%d\n", page->release());
}
