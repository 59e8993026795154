// RUN: %build -isystem %prefix/llvm-headers -L%{llvm-lib} -lLLVM \
// RUN:   -Wl,-rpath,%{llvm-lib} && %check
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallString.h>
#include <lstrace/lstrace.h>

LSTRACE int main() {
  // CHECK: "path":"ids",{{.*}}"value":[11,22]
  llvm::SmallVector<int, 4> ids = {11, 22};
  // CHECK: "path":"ids",{{.*}}"value":[11,22,33]
  ids.push_back(33);
  // CHECK: "path":"tail",{{.*}}"value":[22,33]
  llvm::ArrayRef<int> tail = llvm::ArrayRef(ids).drop_front();
  // CHECK: "path":"word",{{.*}}"value":"kiw"
  llvm::StringRef word("kiwi", 3);
  // CHECK: "path":"text",{{.*}}"value":"kiw"
  llvm::SmallString<8> text = word;

  llvm::DenseMap<int, long> stock;
  // CHECK: "path":"stock",{{.*}}"value":[{"first":2,"second":40}]
  stock.insert({2, 40});
  stock.insert({3, 60});
  // CHECK: "path":"stock",{{.*}}"value":[{"first":3,"second":60}]
  stock.erase(2);
}
