#include "kernels.hpp"

#include "../environment.hpp"

namespace vectorforge {

const Kernels& choose_kernels() {
  [[maybe_unused]] const SimdCap cap = environment().simd;
#ifdef __x86_64__
  if (cap == SimdCap::avx512 && __builtin_cpu_supports("avx512f") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq")) {
    return avx512_kernels();
  }
  if (cap != SimdCap::portable && __builtin_cpu_supports("avx2")) return avx2_kernels();
#endif
  return portable_kernels();
}

}  // namespace vectorforge
