// RUN: %build -isystem /usr/include/eigen3 && %check
#include <Eigen/Core>
#include <lstrace/lstrace.h>

LSTRACE int main() {
  // CHECK: "path":"gain",{{.*}}"value":[1.25,1.25,1.25,1.25]
  Eigen::MatrixXd gain = Eigen::MatrixXd::Constant(2, 2, 1.25);
  // CHECK: "path":"gain",{{.*}}"value":[3.75,3.75,3.75,3.75]
  gain *= 3;
  // CHECK: "path":"gain[1][0]",{{.*}}"value":9.5
  gain(1, 0) = 9.5;
  // CHECK: "path":"point",{{.*}}"value":[1,2,3]
  Eigen::Vector3i point(1, 2, 3);
  // CHECK: "path":"column",{{.*}}"value":[1,2,3]
  Eigen::VectorXi column = point;
  // CHECK: "path":"bounded",{{.*}}"value":[1,2,3]
  Eigen::Matrix<int, Eigen::Dynamic, 1, 0, 8, 1> bounded = point;
}
