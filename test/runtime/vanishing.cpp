// Threads follow pointers into memory that another frees, unmaps, protects and
// truncates, under a storm of signals and while the program's own handler comes
// and goes. Each value is right, or unreadable.
// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang++ -O2 -pthread %s -o vanishing
// DEFINE: %{check} = %lstrace show --json trace | grep '"path":"Slot"' | sed 's/.*"value"://; s/,"param.*//' | sort -u | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// RUN: env LSTRACE_OPTIONS=output=trace ./vanishing %if slow %{1000000%} %else %{10000%} && %{check}
// RUN: env LSTRACE_OPTIONS=output=trace:reads=kernel ./vanishing 2000 && %{check}
// CHECK: 7777
// CHECK-NEXT: {"unknown":"unreadable"}
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <lstrace/lstrace.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <thread>
#include <unistd.h>
#include <vector>

constexpr long Mark = 7777, Page = 4096;
static long *Pages;
static std::atomic<const long *> Freed;
static std::atomic<int> Working = 3;

LSTRACE [[gnu::noinline]] static void look(const long &Slot) {
  asm volatile("" : : "r"(&Slot));
}

// What is left there may be anything, so this value is not checked.
LSTRACE [[gnu::noinline]] static void lookAtFreed(const long &Gone) {
  asm volatile("" : : "r"(&Gone));
}

static void lookAround(int = 0) {
  for (int Index = 0; Index < 3; ++Index)
    look(Pages[Index * Page / sizeof(long)]);
  lookAtFreed(*Freed);
}

static void work(long Rounds, bool BlocksFaults) {
  sigset_t Mask;
  sigfillset(&Mask);
  sigdelset(&Mask, SIGALRM);
  for (long Round = 0; Round < Rounds; ++Round) {
    if (Round % 64 == 0)
      pthread_sigmask(BlocksFaults || Round % 128 ? SIG_BLOCK : SIG_UNBLOCK,
                      &Mask, nullptr);
    lookAround();
    if (Round % 256 == 0)
      usleep(1);
  }
  --Working;
}

static int markedFile() {
  int File = memfd_create("mark", 0);
  write(File, &Mark, sizeof Mark);
  return File;
}

int main(int, char **Arguments) {
  mallopt(M_MMAP_THRESHOLD, 1 << 16);
  // Nothing else gets mapped this low while a page is away.
  char *Base = reinterpret_cast<char *>(1L << 33);
  Pages = reinterpret_cast<long *>(Base);
  Freed = &Mark;
  auto Map = [&](int Index, int File) {
    // NOLINTNEXTLINE(bugprone-unused-return-value)
    mmap(Base + Index * Page, Page, PROT_READ, MAP_SHARED | MAP_FIXED, File, 0);
  };
  int Marks = markedFile();
  Map(1, Marks);

  struct sigaction Storm = {};
  Storm.sa_handler = lookAround;
  sigfillset(&Storm.sa_mask);
  sigaction(SIGALRM, &Storm, nullptr);
  std::vector<std::thread> Workers;
  for (int Index = 0; Index < 3; ++Index)
    Workers.emplace_back(work, atol(Arguments[1]), Index == 0);
  sigprocmask(SIG_BLOCK, &Storm.sa_mask, nullptr);
  itimerval Often = {{0, 200}, {0, 200}};
  setitimer(ITIMER_REAL, &Often, nullptr);

  for (long Round = 0; Working; ++Round) {
    int Shrinking = markedFile();
    void *Block = calloc(1, 1 << 17);
    Freed = static_cast<long *>(Block);
    Map(0, Marks);
    mprotect(Base + Page, Page, PROT_READ);
    Map(2, Shrinking);
    usleep(20);
    munmap(Base, Page);
    mprotect(Base + Page, Page, PROT_NONE);
    ftruncate(Shrinking, 0);
    close(Shrinking);
    free(Block);
    signal(Round % 2 ? SIGSEGV : SIGBUS, Round % 4 < 2 ? _exit : SIG_DFL);
    usleep(20);
  }
  for (std::thread &Worker : Workers)
    Worker.join();
}
