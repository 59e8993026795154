// What the random programs share. It is included as a system header, so nothing
// in it is traced: it is the programs' own account of their values.
#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

struct Part {
  int x, y;
  void grow();
};

struct Box {
  int count = 1;
  Part part = {2, 3};
  unsigned low : 3 = 4, high : 7 = 5;
  int cells[3] = {6, 7, 8};
  std::vector<int> items = {9, 10, 11, 12};
  // A trace copies only the start and the last element of this.
  std::vector<long> many = std::vector<long>(40, 13);
  std::vector<Part> rows = {{14, 15}, {16, 17}};
  std::map<int, int> stock = {{1, 18}};
  std::string name = "box";

  template <int Number> void step(Box &other, int *cell);
};

extern int total;

inline std::string json(long number) { return std::to_string(number); }
inline std::string json(const Part &part) {
  return "{\"x\":" + json(part.x) + ",\"y\":" + json(part.y) + "}";
}
inline std::string json(const std::pair<const int, int> &entry) {
  return "{\"first\":" + json(entry.first) +
         ",\"second\":" + json(entry.second) + "}";
}
template <typename Range> std::string list(const Range &all) {
  std::string text;
  for (const auto &each : all)
    text += (text.empty() ? "" : ",") + json(each);
  return "[" + text + "]";
}
[[gnu::noinline]] inline std::string json(const Box &box) {
  return "{\"count\":" + json(box.count) + ",\"part\":" + json(box.part) +
         ",\"low\":" + json(box.low) + ",\"high\":" + json(box.high) +
         ",\"cells\":" + list(box.cells) + ",\"items\":" + list(box.items) +
         ",\"many\":" + list(box.many) + ",\"rows\":" + list(box.rows) +
         ",\"stock\":" + list(box.stock) + ",\"name\":\"" + box.name + "\"}";
}

/// One for each open call of Box::step on this thread.
struct Witness {
  static inline thread_local const Witness *innermost;

  Witness(const Box *self, const Box &other, const int *cell, const Part &local)
      : self(self), other(other), cell(cell), local(local), caller(innermost) {
    innermost = this;
  }
  ~Witness() { innermost = caller; }

  const Box *self;
  const Box &other;
  const int *cell;
  const Part &local;
  const Witness *caller;
};

/// Prints a line with the values of each open call, and returns its number.
[[gnu::noinline]] inline int report() {
  static int lines;
  std::string text;
  for (const Witness *each = Witness::innermost; each; each = each->caller)
    text +=
        std::string(text.empty() ? "" : ",") +
        "{\"this\":" + json(*each->self) + ",\"other\":" + json(each->other) +
        ",\"*cell\":" + json(*each->cell) + ",\"local\":" + json(each->local) +
        ",\"total\":" + json(total) + "}";
  printf("[%s]\n", text.c_str());
  return lines++;
}

/// A second thread, which takes turns with the first.
class Partner {
public:
  using Step = void (Box::*)(Box &, int *);

  /// Has the partner make the call, and waits for that.
  [[gnu::noinline]] static void lend(Step step, const Box *self,
                                     const Box *other, const int *cell) {
    static Partner &partner = *new Partner;
    Job job = {step, const_cast<Box *>(self), const_cast<Box *>(other),
               const_cast<int *>(cell)};
    if (isPartner)
      return job.run();
    std::unique_lock held(partner.lock);
    partner.job = &job;
    partner.changed.notify_all();
    partner.changed.wait(held, [] { return !partner.job; });
  }

private:
  struct Job {
    void run() { (self->*step)(*other, cell); }

    Step step;
    Box *self, *other;
    int *cell;
  };

  Partner() { std::thread(&Partner::serve, this).detach(); }

  void serve() {
    isPartner = true;
    for (std::unique_lock held(lock);; changed.notify_all()) {
      changed.wait(held, [this] { return job; });
      job->run();
      job = nullptr;
    }
  }

  static inline thread_local bool isPartner;
  std::mutex lock;
  std::condition_variable changed;
  Job *job = nullptr;
};
