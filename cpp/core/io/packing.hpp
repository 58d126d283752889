// Arrays of numbers that take only as many bits as their elements need. Nothing is lost.
// docs/model-format.md describes the types.
#pragma once

#include "bytes.hpp"

namespace vectorforge {

inline constexpr u8 kPackedWholes = 16, kPackedDoubles = 17, kDictionary = 18, kRepeat = 19;

// The type, the count and the elements of the array, in the shortest of the first three of those.
// `are_whole` says whether all are whole numbers below 2^32.
std::string pack_numbers(const Numbers& numbers, bool are_whole);

// Reads the elements of such an array.
Numbers unpack_numbers(ByteReader& reader, u8 type, u64 count);

}  // namespace vectorforge
