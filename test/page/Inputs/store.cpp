// Elements of a member's map and vector, and a member that a callee changes.
#include <map>
#include <vector>

struct Store {
  void open() { ++visits; }
  void fill(int round) {
    visits = 10 * round;
    stock[7] = 500;
    stock[8] = 600;
    counts.assign(3, 0);
    counts[1] = 21;
    counts[2] = 22;
    open();
    int last = round;
  }

  int visits = 0;
  std::map<int, int> stock;
  std::vector<int> counts;
};

int main() {
  for (int round = 1; round <= 2; ++round) {
    Store *store = new Store;
    store->fill(round);
    delete store;
  }
  int done = 1;
}
