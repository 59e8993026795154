// DEFINE: %{qt} = sh -c '"$@" -fPIC $(pkg-config --cflags --libs $0)'
// RUN: %{qt} Qt5Core %build && %check
// RUN: %{qt} Qt6Core %build && %check
#include <QByteArray>
#include <QStringList>
#include <QVector>
#include <lstrace/lstrace.h>

struct Wide {
  long low, high;
};

LSTRACE int main() {
  // CHECK: "path":"name",{{.*}}"value":"péar"
  QString name = "péar";
  name.reserve(32);
  // CHECK: "path":"name",{{.*}}"value":"péars"
  name += "s";
  // CHECK: "path":"name",{{.*}}"value":"béars"
  name.replace(0, 1, 'b');
  // CHECK: "path":"bytes",{{.*}}"value":"plum"
  QByteArray bytes = "plum";
  // CHECK: "path":"names",{{.*}}"value":["béars","kiwi"]
  QStringList names = {name, "kiwi"};
  // CHECK: "path":"names",{{.*}}"value":["kiwi"]
  names.removeFirst();
  // CHECK: "path":"small",{{.*}}"value":[1,2]
  QList<int> small = {1, 2};
  // CHECK: "path":"large",{{.*}}"value":[{"low":3,"high":4}]
  QList<Wide> large = {{3, 4}};
  // CHECK: "path":"row",{{.*}}"value":[5,6]
  QVector<short> row = {5, 6};
}
