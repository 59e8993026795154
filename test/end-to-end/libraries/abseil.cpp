// RUN: %build -labsl_raw_hash_set -labsl_hash -labsl_city -labsl_low_level_hash \
// RUN:   -labsl_status -labsl_statusor -labsl_throw_delegate && %check
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_set.h>
#include <absl/status/statusor.h>
#include <absl/strings/string_view.h>
#include <algorithm>
#include <lstrace/lstrace.h>

LSTRACE int main() {
  // CHECK: "path":"stock",{{.*}}"value":[]
  absl::flat_hash_map<int, std::string> stock;
  // CHECK: "path":"stock",{{.*}}"value":[{"first":2,"second":"pear"}]
  stock.insert({2, "pear"});
  // CHECK: "path":"stock",{{.*}}"value":[{"first":2,"second":"plum"}]
  stock.insert_or_assign(2, "plum");
  // CHECK: "path":"stock",{{.*}}"value":[]
  stock.erase(2);
  // CHECK: "path":"seen",{{.*}}"value":[7]
  absl::node_hash_set<long> seen = {7};

  // CHECK: "path":"ids",{{.*}}"value":[11,22]
  absl::InlinedVector<int, 2> ids = {11, 22};
  // CHECK: "path":"ids",{{.*}}"value":[11,22,33]
  ids.push_back(33);
  // CHECK: "path":"ids",{{.*}}"value":[33,22,11]
  std::reverse(ids.begin(), ids.end());

  // CHECK: "path":"word",{{.*}}"value":"kiw"
  absl::string_view word("kiwi", 3);
  // CHECK: "path":"found",{{.*}}"value":"lime"
  absl::StatusOr<std::string> found = std::string("lime");
  // CHECK: "path":"found",{{.*}}"value":{"rep_":{{[1-9]}}
  found = absl::NotFoundError("none");
}
