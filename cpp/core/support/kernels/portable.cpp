// 128-bit vectors, which every supported processor has: SSE2 on x86-64 and NEON on Arm.
#include "descent.hpp"
#include "distances.hpp"
#include "exponential.hpp"
#include "lane_scan.hpp"
#include "lane_sort.hpp"
#include "partition.hpp"

namespace vectorforge {

const Kernels& portable_kernels() {
  static const Kernels kernels{"portable",           LaneScan<4>::gather,
                               LaneSort<4>::run,     LaneScan<4>::sweep,
                               LaneScan<4>::bucket,  partition<ElementByElement<4>>,
                               Exponential<2>::run,  Distances<2>::nearest,
                               Distances<2>::screen, Descent<16>::run};
  return kernels;
}

}  // namespace vectorforge
