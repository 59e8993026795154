// A seat changes hands, though nobody books it again.
#include <cstdio>
#include <thread>
#include <vector>

class Hall {
public:
  void book(int seat, int guest) { owners[seat] = guest; }
  int owner(int seat) const { return owners[seat]; }

  void release_row(int row) {
    auto seat = owners.begin() + row * row_length;
    for (int left = row_length; left >= 0; --left, ++seat)
      *seat = 0;
  }

private:
  static constexpr int row_length = 20;
  std::vector<int> owners = std::vector<int>(1000);
};

int main() {
  Hall hall;
  for (int seat = 0; seat < 1000; ++seat)
    hall.book(seat, 9000 + seat);
  std::thread([&hall] { hall.release_row(24); }).join();
  std::printf("seat 500: guest %d, expected 9500\n", hall.owner(500));
}
