#include "kernels.hpp"

#ifdef __x86_64__
#include "unaligned_stack.hpp"

#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,popcnt")
#endif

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

namespace {

// For each 8-bit mask, the positions of its set bits, one in each byte.
struct SetBits {
  u64 positions[256] = {};

  constexpr SetBits() {
    for (u32 mask = 0; mask < 256; ++mask) {
      for (u32 bit = 8; bit-- > 0;) {
        if (mask >> bit & 1) positions[mask] = positions[mask] << 8 | bit;
      }
    }
  }
};
constexpr SetBits kSetBits;

struct Permute {
  static constexpr size_t kWidth = 8;

  static __m256i compress(Vector<i32, 8> rows, u32 mask) {
    const __m128i order = _mm_cvtsi64_si128(static_cast<i64>(kSetBits.positions[mask]));
    return _mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(rows),
                                       _mm256_cvtepu8_epi32(order));
  }

  static size_t part(Vector<i32, 8> rows, Vector<i32, 8> goes_left, u32* left, u32* right) {
    const u32 mask = static_cast<u32>(_mm256_movemask_ps(reinterpret_cast<__m256>(goes_left)));
    store(left, compress(rows, mask));
    store(right, compress(rows, mask ^ 0xff));
    return static_cast<size_t>(__builtin_popcount(mask));
  }
};

constexpr Kernels kKernels{"avx2",
                           LaneScan<8>::gather,
                           LaneSort<8>::run,
                           LaneScan<8>::sweep,
                           LaneScan<8>::bucket,
                           partition<Permute>,
                           Exponential<4>::run,
                           take_logarithms<4>,
                           Distances<4>::nearest,
                           Distances<4>::screen,
                           Descent<4>::run,
                           Descent<4>::run_large,
                           Descent<4>::run_full,
                           Descent<4>::look_up,
                           Descent<4>::compare,
                           CutScores<4>::run,
                           Descent<4>::differ,
                           Shapley<4>::divide,
                           Shapley<4>::run,
                           fit_stumps<4>};

}  // namespace

}  // namespace vectorforge

#ifdef __clang__
#pragma clang attribute pop
#endif

const vectorforge::Kernels& vectorforge::avx2_kernels() { return kKernels; }
#endif
