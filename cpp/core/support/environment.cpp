#include "environment.hpp"

#include "system.hpp"
#include "text.hpp"

#include <atomic>

namespace vectorforge {

namespace {

std::atomic<Environment> last_read{Environment{}};

std::string variable(const char* name, const char* otherwise) {
  const std::string value = environment_variable(name);
  return value.empty() ? otherwise : value;
}

SimdCap read_simd() {
  const std::string name = variable("VECTORFORGE_SIMD", "avx512");
  if (name == "avx512") return SimdCap::avx512;
  if (name == "avx2") return SimdCap::avx2;
  if (name == "portable") return SimdCap::portable;
  throw InputError("VECTORFORGE_SIMD must be portable, avx2 or avx512, but is " + quoted(name));
}

ForcedSearch read_search() {
  const std::string name = variable("VECTORFORGE_SEARCH", "auto");
  if (name == "auto") return ForcedSearch::none;
  if (name == "sort") return ForcedSearch::sort;
  if (name == "histogram") return ForcedSearch::histogram;
  throw InputError("VECTORFORGE_SEARCH must be auto, sort or histogram, but is " + quoted(name));
}

}  // namespace

void read_environment() { last_read = Environment{read_simd(), read_search()}; }

Environment environment() { return last_read; }

}  // namespace vectorforge
