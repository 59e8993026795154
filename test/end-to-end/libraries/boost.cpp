// RUN: %build && %check
#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/optional.hpp>
#include <boost/variant/variant.hpp>
#include <lstrace/lstrace.h>
#include <string>

LSTRACE int main() {
  // CHECK: "path":"ids",{{.*}}"value":[11,22]
  boost::container::small_vector<int, 2> ids = {11, 22};
  // CHECK: "path":"ids",{{.*}}"value":[11,22,33]
  ids.push_back(33);
  // CHECK: "path":"ids",{{.*}}"value":[33,22,11]
  std::reverse(ids.begin(), ids.end());

  boost::container::flat_map<int, long> stock;
  // CHECK: "path":"stock",{{.*}}"value":[{"first":2,"second":40}]
  stock.emplace(2, 40);

  // CHECK: "path":"name",{{.*}}"value":null
  boost::optional<std::string> name;
  // CHECK: "path":"name",{{.*}}"value":"pear"
  name = "pear";
  // CHECK: "path":"either",{{.*}}"value":5
  boost::variant<int, std::string> either = 5;
  // CHECK: "path":"either",{{.*}}"value":"plum"
  either = *name = "plum";
}
