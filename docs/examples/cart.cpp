// A rule that another thread has loaded makes a total negative.
#include <cstdio>
#include <map>
#include <thread>

struct Shop {
  std::map<int, int> rebates;

  void load_rule(int item, int percent) {
    int cents = percent * 100;
    rebates[item] = cents;
  }

  int checkout(int item, int price) {
    int total = price - rebates[item];
    return total;
  }
};

int main() {
  Shop shop;
  std::thread([&shop] { shop.load_rule(7, 5); }).join();
  std::printf("%d\n", shop.checkout(7, 300));
}
