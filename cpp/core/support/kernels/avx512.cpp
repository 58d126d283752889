#include "kernels.hpp"

#ifdef __x86_64__
#include "unaligned_stack.hpp"

#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,popcnt"))), \
                             apply_to = function)
#else
#pragma GCC target("avx512f,avx512vl,avx512bw,avx512dq,popcnt")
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

struct Compress {
  static constexpr size_t kWidth = 16;

  // Compressing in a register and then storing is far quicker on AMD than compressing to memory.
  static size_t part(Vector<i32, 16> rows, Vector<i32, 16> goes_left, u32* left, u32* right) {
    const __m512i values = reinterpret_cast<__m512i>(rows);
    const __m512i flags = reinterpret_cast<__m512i>(goes_left);
    const __mmask16 mask = _mm512_test_epi32_mask(flags, flags);
    store(left, _mm512_maskz_compress_epi32(mask, values));
    store(right, _mm512_maskz_compress_epi32(static_cast<__mmask16>(~mask), values));
    return static_cast<size_t>(__builtin_popcount(mask));
  }
};

constexpr Kernels kKernels{"avx512",
                           LaneScan<8>::gather,
                           LaneSort<8>::run,
                           LaneScan<8>::sweep,
                           LaneScan<8>::bucket,
                           partition<Compress>,
                           Exponential<8>::run,
                           take_logarithms<8>,
                           Distances<8>::nearest,
                           Distances<8>::screen,
                           Descent<8>::run,
                           Descent<8>::run_large,
                           Descent<8>::run_full,
                           Descent<8>::look_up,
                           Descent<8>::compare,
                           CutScores<8>::run,
                           Descent<8>::differ,
                           Shapley<8>::divide,
                           Shapley<8>::run,
                           fit_stumps<8>};

}  // namespace

}  // namespace vectorforge

#ifdef __clang__
#pragma clang attribute pop
#endif

const vectorforge::Kernels& vectorforge::avx512_kernels() { return kKernels; }
#endif
