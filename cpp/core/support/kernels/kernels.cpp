#include "kernels.hpp"

#include "../text.hpp"

#include <cstdlib>

namespace vectorforge {

const Kernels& choose_kernels() {
  const char* setting = std::getenv("VECTORFORGE_SIMD");
  const std::string cap = setting && *setting ? setting : "avx512";
  if (cap != "portable" && cap != "avx2" && cap != "avx512") {
    throw InputError("VECTORFORGE_SIMD must be portable, avx2 or avx512, but is " + quoted(cap));
  }
#ifdef __x86_64__
  if (cap == "avx512" && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl")) {
    return avx512_kernels();
  }
  if (cap != "portable" && __builtin_cpu_supports("avx2")) return avx2_kernels();
#endif
  return portable_kernels();
}

}  // namespace vectorforge
