// why-not names the tests that kept a line from running, in callers too, and
// then what they read.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang++ %with-flow -O2 %s -o app && %record t.lstrace ./app
// DEFINE: %{ask} = sh -c '%lstrace why-not t.lstrace why-not.cpp:$(grep -n "// $0$" %s | cut -d: -f1) "$@" 2>&1; echo "status $?" >&2'
// RUN: %{ask} saves --json | %names-causes %s
// RUN: %{ask} saves | FileCheck %s --check-prefix=SAVES
// RUN: %{ask} breaks | FileCheck %s --check-prefix=BREAKS
// RUN: %{ask} overrides | FileCheck %s --check-prefix=OVERRIDES
// RUN: %{ask} follows | FileCheck %s --check-prefix=FOLLOWS
// RUN: %{ask} skips 2>&1 | FileCheck %s --check-prefix=RAN
// RUN: %{ask} halves 2>&1 | FileCheck %s --check-prefix=RAN
// RUN: %{ask} halves --call 3 | FileCheck %s --check-prefix=IN-CALL
// RUN: %{ask} declares 2>&1 | FileCheck %s --check-prefix=NO-CODE
// RAN: did run, in call
// RAN-NEXT: status 1
// NO-CODE: no traced function has code at why-not.cpp:
// NO-CODE-NEXT: status 2

struct Sink { // declares
  virtual void flush() = 0;
};

struct File : Sink {
  bool Dirty = false;
  int Saved = 0, Size = 0;
  void save() {
    Saved = Size; // saves
  }
  void flush() override {
    Size = 0; // overrides
  }
  void append(int Bytes) {
    Size += Bytes; // decoy
    Dirty = true;
  }
  void stat() {
    Dirty = false; // cause
  }
  void close() {
    // SAVES: why-not.cpp:[[#@LINE+4]] in File::close
    // SAVES: branch false; it read {{.*}}Dirty = false
    // SAVES: What they read came from:
    // SAVES: this->Dirty = false
    if (Dirty) // cause
      save();
  }
};

int shrink(int Number) {
  // IN-CALL: why-not.cpp:[[#@LINE+1]] in shrink
  if (Number % 2 == 0)
    Number /= 2; // halves
  return Number;
}

void scan(Sink &Out, int Count) {
  for (int Index = 0; Index < Count; ++Index) {
    int Square = Index * Index;
    if (Index == 0)
      continue; // skips
    // BREAKS: why-not.cpp:[[#@LINE+1]] in scan
    if (Square > 100)
      break; // breaks
    // OVERRIDES: why-not.cpp:[[#@LINE+1]] in scan
    if (Square == 5)
      Out.flush();
  }
}

void refuse(int Count) { throw Count; }

int afterThrow(int Count) {
  // FOLLOWS: why-not.cpp:[[#@LINE+2]] in afterThrow
  // FOLLOWS: unwind int
  refuse(Count);
  int Next = Count + 1; // follows
  return Next;
}

int main(int Count, char **) {
  shrink(2);
  shrink(3);
  File Log;
  Log.append(Count);
  Log.stat();
  Log.close();
  scan(Log, 3);
  try {
    afterThrow(Count);
  } catch (int) {
  }
}
