// The environment variables that choose among the core's equivalent ways to get a result.
#pragma once

#include "basics.hpp"

namespace vectorforge {

enum class SimdCap : u8 { portable, avx2, avx512 };
enum class ForcedSearch : u8 { none, sort, histogram };

struct alignas(2) Environment {
  SimdCap simd = SimdCap::avx512;            // VECTORFORGE_SIMD
  ForcedSearch search = ForcedSearch::none;  // VECTORFORGE_SEARCH
};

// Reads and checks the variables. getenv races with setenv, so a host calls this at the start of
// each call into the core, while none of its own code can run: for Python, with the GIL held.
void read_environment();

// What read_environment last found. Any thread may ask.
Environment environment();

}  // namespace vectorforge
