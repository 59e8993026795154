// Bills 1,000 requests on a pool of two threads, and gets one of them wrong.

// asio 1.22 does not detect coroutine support in recent clang releases.
#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1
#include <asio.hpp>
#include <chrono>
#include <cstdio>

static const int regular[] = {100, 200, 300};
static const int promo[] = {100, 200, 240};
static int billed[1000];

static bool backend_busy(int id, int item, int attempt) {
  return attempt == 0 && id * 3 + item == 1853;
}

asio::awaitable<int> fetch_price(int id, int item) {
  asio::steady_timer timer(co_await asio::this_coro::executor);
  for (int attempt = 0;; ++attempt) {
    timer.expires_after(std::chrono::microseconds(50 + id % 7 * 20));
    co_await timer.async_wait(asio::use_awaitable);
    if (backend_busy(id, item, attempt))
      continue;
    const int *table = attempt == 0 ? regular : promo;
    int price = table[item];
    co_return price;
  }
}

asio::awaitable<void> handle(int id) {
  int total = 0;
  for (int item = 0; item < 3; ++item) {
    int price = co_await fetch_price(id, item);
    total += price;
    co_await asio::post(co_await asio::this_coro::executor,
                        asio::use_awaitable);
  }
  billed[id] = total;
}

int main() {
  asio::thread_pool pool(2);
  for (int id = 0; id < 1000; ++id)
    asio::co_spawn(pool, handle(id), asio::detached);
  pool.join();
  int wrong = 0;
  for (int id = 0; id < 1000; ++id) {
    if (billed[id] == 600)
      continue;
    std::printf("request %d: total=%d expected=600\n", id, billed[id]);
    ++wrong;
  }
  return wrong != 0;
}
