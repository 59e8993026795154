// Flow nodes share records, and a join that no step uses has none.
// RUN: echo 'fun:traced' > %t.list
// RUN: %lstrace-clang -O2 -fverify-intermediate-code --lstrace-list=%t.list --lstrace-flow -S -emit-llvm %s -o %t
// RUN: FileCheck %s --implicit-check-not='call {{.*}}@__lstrace_v3_node' < %t

// Five steps, and one record of nodes.
// CHECK-LABEL: define {{.*}} @traced(
// CHECK: call {{.*}}@__lstrace_v3_nodes_
unsigned traced(unsigned Width, unsigned Height) {
  unsigned Area = Width * Height;
  unsigned Half = Area / 2;
  return Area + Half;
}

// CHECK-LABEL: define {{.*}} @used(
// CHECK: call {{.*}}@__lstrace_v3_nodes_
unsigned used(unsigned Width, unsigned Height) { return Width * Height; }

// CHECK-LABEL: define {{.*}} @unused(
unsigned unused(unsigned Width, unsigned Height) {
  used(Width, Height);
  return Width;
}
