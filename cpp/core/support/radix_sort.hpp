// A radix sort of (key, index) pairs that are packed into 64 bits.
#pragma once

#include "basics.hpp"

namespace vectorforge {

// Packs a key into the high 32 bits, and an index into the low 32.
inline u64 keyed(u32 key, size_t index) { return u64{key} << 32 | index; }
inline u32 key_of(u64 item) { return static_cast<u32>(item >> 32); }
inline u32 index_of(u64 item) { return static_cast<u32>(item); }

// Sorts keyed items whose keys are below 2^key_bits, and returns whichever array holds the result.
u64* radix_sort(u64* items, u64* spare, size_t count, int key_bits);

}  // namespace vectorforge
