// A member is followed on its own, through copies, threads and containers.
// RUN: %check-why %s
// WHY rebate: checkout total
// ORIGIN rebate: constant
// WHY limit: checkout mine.limit
// WHY cheap: shop cheapest
// WHY wire: consume delay
#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

struct Rules {
  int rebate, limit;
};

static void load(Rules *rules) {
  rules->rebate = 50;  // -rebate
  rules->limit = 500;  // -rebate +limit
  rules->rebate = 500; // +rebate -limit
}

static int discounted(int price, Rules rules) {
  if (price > rules.limit)
    return price;              // -rebate
  return price - rules.rebate; // +rebate
}

static void checkout(const Rules &rules) {
  Rules mine = rules; // +rebate +limit
  int price = 300;    // +rebate
  int shipping = 500; // -rebate
  int total = discounted(price, mine);
}

struct Offer {
  int price;
  short seller, days;
};

static Offer quote(int seller) {
  Offer offer;
  offer.seller = short(seller); // -cheap -wire
  offer.days = 3;               // -cheap +wire
  if (seller == 17)
    offer.price = -1; // +cheap -wire
  else
    offer.price = 1000 - seller; // -cheap -wire
  return offer;
}

static void shop() {
  std::vector<Offer> offers;
  for (int seller = 0; seller < 100; seller++)
    offers.push_back(quote(seller));
  std::sort(offers.begin(), offers.end(),
            [](Offer a, Offer b) { return a.price < b.price; });
  std::map<std::string, Offer> best;
  best["pear"] = offers.front(); // +cheap
  best["fig"] = offers.back();   // -cheap
  int cheapest = best.at("pear").price;
}

static std::deque<std::vector<char>> wire;

static void produce() {
  Offer sent = quote(1);
  std::vector<char> bytes(1 + sizeof sent);
  std::memcpy(&bytes[1], &sent, sizeof sent);
  wire.push_back(std::move(bytes));
}

static void consume() {
  Offer received;
  std::memcpy(&received, &wire.front()[1], sizeof received);
  int delay = received.days * 24;
}

int main() {
  auto rules = std::make_unique<Rules>();
  std::thread(load, rules.get()).join();
  checkout(*rules);
  shop();
  std::thread(produce).join();
  consume();
}
