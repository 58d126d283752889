// 128-bit vectors, which every supported processor has: SSE2 on x86-64 and NEON on Arm.
#include "cut_scores.hpp"
#include "descent.hpp"
#include "distances.hpp"
#include "exponential.hpp"
#include "lane_scan.hpp"
#include "lane_sort.hpp"
#include "logarithm.hpp"
#include "partition.hpp"
#include "shapley.hpp"
#include "stumps.hpp"

namespace vectorforge {

const Kernels& portable_kernels() {
  static const Kernels kernels{
      "portable",           LaneScan<4>::gather, LaneSort<4>::run,
      LaneScan<4>::sweep,   LaneScan<4>::bucket, partition<ElementByElement<4>>,
      Exponential<2>::run,  take_logarithms<2>,  Distances<2>::nearest,
      Distances<2>::screen, Descent<2>::run,     Descent<2>::run_large,
      Descent<2>::run_full, Descent<2>::look_up, Descent<2>::compare,
      CutScores<2>::run,    Descent<2>::differ,  Shapley<2>::divide,
      Shapley<2>::run,      fit_stumps<2>};
  return kernels;
}

}  // namespace vectorforge
