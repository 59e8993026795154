// A trail follows each character through strings and streams, with either
// library. C++11 has those in libstdc++.so, unless the flag says otherwise.
// RUN: %check-why %s --levels=-O0 --flags=-std=c++11
// RUN: %check-why %s --levels=-O2 --flags=-stdlib=libc++
// WHY picked: joined got[4]
// WHY whole: joined got
// WHY replaced: assigned text
// WHY literal: appended letter
// WHY chosen: appended letter --conditions
// WHY older: appended first
// WHY digits: numbered url[5]
// WHY back: numbered back
// WHY real: numbered share[0]
// WHY upper: numbered loud[0]
// WHY streamed: streams text[3]
// WHY parsed: streams doubled
// WHY word: streams word[0]
// WHY line: streams line[0]
// WHY nested: containers names[1][0]
// WHY keyed: containers 'copy["fig"]'
#include <algorithm>
#include <map>
#include <sstream>
#include <string>
#include <vector>

static volatile int seed = 7;

static char pick(int n) { return 'a' + n; } // +picked +whole
static char pad(int n) { return '0' + n; }  // -picked +whole

static void joined() {
  std::string line = "a prefix that is long enough for the heap ";
  line += pad(seed);
  line += pick(seed);
  std::ostringstream out;
  out << "[" + line.substr(40) << "]";
  std::string got = out.str(); // +picked +whole
}

static void assigned() {
  char before = 'x'; // -replaced
  char after = 'x';  // +replaced
  std::string text(3, before);
  text.assign(1, after); // +replaced
}

static const char *separator() { return ", "; } // +literal -older

static void appended() {
  std::string text = "just 15 letters"; // -literal +older
  if (seed > 2)                         // +chosen -literal
    text += separator();                // +literal -older
  char letter = text[15];
  char first = text[0];
}

static void numbered() {
  int port = seed * 1000; // +digits +back -real
  int other = seed;       // -digits -back +real
  std::string url = "host:" + std::to_string(port) + std::to_string(other);
  int back = std::stoi(url.substr(5, 4));
  std::string share = std::to_string(other / 2.0);
  std::string loud(1, 'a' + seed); // +upper
  std::transform(loud.begin(), loud.end(), loud.begin(), ::toupper);
}

static void streams() {
  int count = seed;         // -streamed -parsed -word -line
  int price = seed * 100;   // +streamed +parsed -word -line
  char unit = 'a' + seed;   // -streamed -parsed +word -line
  char remark = 'a' + seed; // -streamed -parsed -word +line
  std::stringstream both;
  both << count << ' ' << price << ' ' << unit << '\n' << remark << '\n';
  std::string text = both.str(), word, line;
  int back = 700; // -parsed
  both >> count >> back >> word;
  int doubled = 2 * back;
  both.ignore();
  std::getline(both, line);
}

static void containers() {
  char first = 'a' + seed;  // -nested
  char second = 'a' + seed; // +nested
  std::vector<std::string> names;
  names.push_back(std::string(1, first));
  names.push_back(std::string(20, second));
  std::map<std::string, int> stock;
  stock["pear"] = 3; // -keyed
  stock["fig"] = 3;  // +keyed
  stock["date"] = 3; // -keyed
  std::map<std::string, int> copy = stock;
}

int main() {
  joined();
  assigned();
  appended();
  numbered();
  streams();
  containers();
}
