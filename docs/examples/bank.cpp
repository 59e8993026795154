// Two threads make a deposit each, and with unlucky timing one deposit is lost.
#include <cassert>
#include <mutex>
#include <thread>

// In bank_timing.cpp, which stands in for the scheduler.
void thread_may_pause();
void wait_for_turn();

std::mutex lock;
int balance;

void deposit(int amount) {
  lock.lock();
  int before = balance;
  lock.unlock();
  thread_may_pause();
  lock.lock();
  balance = before + amount;
  lock.unlock();
}

int main() {
  balance = 100;
  std::thread other([] {
    wait_for_turn();
    deposit(50);
  });
  deposit(20);
  wait_for_turn();
  other.join();
  assert(balance == 170);
}
