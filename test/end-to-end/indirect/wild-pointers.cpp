// Neither a guard page in the heap, nor a dangling reference, nor another
// thread that unmaps memory can make recording fault. No sanitizer sees it.
// RUN: %check-case %s
// RUN: %check-case --opt=-O1 --flags=-fsanitize=address %s
// RUN: %check-case --opt=-O1 --flags=-fsanitize=thread %s
// RUN: %check-case --opt=-O1 --flags=-fsanitize=memory %s
// FIELDS ignore target: {"value": {"unknown": "unreadable"}}
// FIELDS ignore target: {"value": 5}
// FIELDS name text: {"text": {"unknown": "unreadable"}}
// FIELDS name text: {"text": "xx", "truncated": true}
// RETURNS main: [0]
#include <atomic>
#include <cstdlib>
#include <lstrace/lstrace.h>
#include <pthread.h>
#include <sys/mman.h>

struct Padded {
  char tag;
  long unwritten;
};

__attribute__((noinline)) LSTRACE static void ignore(const int &target) {}
__attribute__((noinline)) LSTRACE static void name(const char *text) {}
__attribute__((noinline)) LSTRACE static char tagOf(const Padded &from) {
  Padded copy = from;
  return copy.tag;
}

static std::atomic<const int *> shared;
static std::atomic<bool> finished;

static void *churn(void *) {
  for (int round = 0; round < 300; ++round) {
    auto *page = static_cast<int *>(mmap(nullptr, 4096, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    shared.store(page, std::memory_order_relaxed);
    *page = round;
    munmap(page, 4096);
  }
  finished = true;
  return nullptr;
}

LSTRACE int main() {
  auto *pages = static_cast<char *>(std::aligned_alloc(4096, 8192));
  auto *number = reinterpret_cast<int *>(pages);
  *number = 5;
  ignore(*number);
  ignore(*number);
  mprotect(pages + 4096, 4096, PROT_NONE);
  ignore(number[1024]);
  name(pages + 4096);
  pages[4094] = pages[4095] = 'x';
  name(pages + 4094);
  mprotect(pages + 4096, 4096, PROT_READ | PROT_WRITE);
  shared = number;
  std::free(pages);

  Padded padded;
  padded.tag = 0;
  pthread_t thread;
  pthread_create(&thread, nullptr, churn, nullptr);
  for (int round = 0; round < 3000 && !finished; ++round)
    ignore(*shared.load(std::memory_order_relaxed));
  pthread_join(thread, nullptr);
  return tagOf(padded);
}
