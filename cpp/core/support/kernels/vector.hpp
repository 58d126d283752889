// The kernels are written once, on the compiler's generic vectors, and compiled once for each
// instruction set. Each copy has internal linkage, so that the linker cannot mix them up.
#pragma once

#include "kernels.hpp"

namespace vectorforge {
namespace {

template <class T, size_t Width>
struct VectorOf {
  typedef T Type __attribute__((vector_size(Width * sizeof(T))));
};

template <class T, size_t Width>
using Vector = typename VectorOf<T, Width>::Type;

template <class V>
inline V load(const void* from) {
  V value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
inline void store(void* to, V value) {
  __builtin_memcpy(to, &value, sizeof value);
}

template <class V>
inline V lesser(V a, V b) {
  return a < b ? a : b;
}

template <class V>
inline V greater(V a, V b) {
  return a > b ? a : b;
}

}  // namespace
}  // namespace vectorforge
