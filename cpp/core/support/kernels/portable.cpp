// 128-bit vectors, which every supported processor has: SSE2 on x86-64 and NEON on Arm.
#include "exponential.hpp"
#include "lane_scan.hpp"
#include "lane_sort.hpp"
#include "partition.hpp"

namespace vectorforge {

const Kernels& portable_kernels() {
  static const Kernels kernels{"portable",          LaneScan<4>::gather,
                               LaneSort<4>::run,    LaneScan<4>::sweep,
                               LaneScan<4>::bucket, partition<ElementByElement<4>>,
                               Exponential<2>::run};
  return kernels;
}

}  // namespace vectorforge
