// State in members, containers and smart pointers; threads; and an exception.
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

struct Item {
  std::string name;
  int price;
};

struct Account {
  int balance;
  int payments;
};

static int visitors;

class Cart {
public:
  explicit Cart(int limit) : total(0), limit(limit) {}

  void add(const Item &item) {
    prices.push_back(item.price); // push
    total += item.price;          // sum
    if (total > limit)
      throw std::length_error("over the limit"); // throw
  }

  void discount() {
    prices[0] = 1;
    total -= 1; // discount
  }

  int sum() const {
    int result = total; // read
    return result;
  }

private:
  std::vector<int> prices;
  int total;
  int limit;
};

static int twice(int number) {
  int result = 2 * number; // double
  return result;           // doubled
}

static void pay(Account *account, int amount) {
  account->balance -= amount; // pay
  ++account->payments;
  ++visitors;
}

static void settle(Account &account) {
  std::thread(pay, &account, 30).join();
  int left = account.balance; // settled
  std::this_thread::yield();
}

int main() {
  int count = 1;        // first
  count = twice(count); // call
  for (int round = 0; round < 3; ++round)
    count += round; // loop
  std::vector<int> many(500, 7);
  std::map<std::string, int> stock = {{"fig", 2}, {"pear", 3}};
  Item pear = {"pear", 40};
  auto cart = std::make_unique<Cart>(100);
  cart->add(pear); // add
  cart->discount();
  count = cart->sum();
  try {
    cart->add({"melon", 90});
  } catch (const std::exception &) { // catch
    count = -1;
  }
  auto account = std::make_unique<Account>();
  account->balance = 100; // open
  settle(*account);
  return 0; // last
}
