#include "packing.hpp"

#include "../support/first_equal.hpp"

namespace vectorforge {

namespace {

constexpr size_t kBlock = 256;
constexpr u64 kSign = u64{1} << 63;

std::string start_array(u8 type, size_t count) {
  std::string bytes;
  return put(bytes, type), put(bytes, u64{count}), bytes;
}

// A magnitude is a whole number itself, or the bits of a double but for its sign. A block keeps
// each one's distance from the least, without the low bits that are 0 in all.
void put_block(std::string& bytes, Span<const double> numbers, bool are_whole) {
  const auto magnitude = [&](double number) {
    return are_whole ? static_cast<u64>(number) : bit_cast<u64>(number) & ~kSign;
  };
  u64 least = ~u64{0}, any = 0;
  for (const double number : numbers) least = std::min(least, magnitude(number));
  for (const double number : numbers) any |= magnitude(number) - least;
  const int shift = any ? __builtin_ctzll(any) : 0,
            width = std::max(1, bit_width(any >> shift) + !are_whole);
  put(bytes, least), put(bytes, static_cast<u8>(shift)), put(bytes, static_cast<u8>(width));
  u128 waiting = 0;
  int bits = 0;
  for (const double number : numbers) {
    const u64 field = (magnitude(number) - least) >> shift;
    waiting |= u128{are_whole ? field : field << 1 | bit_cast<u64>(number) >> 63} << bits;
    if ((bits += width) >= 64) put(bytes, static_cast<u64>(waiting)), waiting >>= 64, bits -= 64;
  }
  for (; bits > 0; bits -= 8, waiting >>= 8) put(bytes, static_cast<u8>(waiting));
}

void read_block(ByteReader& reader, Span<double> numbers, bool are_whole) {
  const u64 least = reader.get<u64>();
  const size_t shift = reader.get<u8>(), width = reader.get<u8>();
  if (shift > 63 || width < 1 || width > 64) reject_file("a packed array has an impossible width");
  char padded[kBlock * sizeof(u64) + sizeof(u128)] = {};
  reader.take(divide_up(numbers.size * width, 8)).copy(padded, sizeof padded);
  for (size_t i = 0; i < numbers.size; ++i) {
    u128 window;
    std::memcpy(&window, padded + i * width / 8, sizeof window);
    const u64 field = static_cast<u64>(window >> i * width % 8) & ~u64{0} >> (64 - width);
    numbers[i] = are_whole ? static_cast<double>(least + (field << shift))
                           : bit_cast<double>((least + (field >> 1 << shift)) | field << 63);
  }
}

std::string in_blocks(const Numbers& numbers, bool are_whole) {
  std::string bytes = start_array(are_whole ? kPackedWholes : kPackedDoubles, numbers.size());
  for (size_t first = 0; first < numbers.size(); first += kBlock)
    put_block(bytes, {&numbers[first], std::min(kBlock, numbers.size() - first)}, are_whole);
  return bytes;
}

Numbers read_blocks(ByteReader& reader, u8 type, u64 count) {
  if (type != kPackedWholes && type != kPackedDoubles) reject_file("an array has an unknown type");
  reader.expect(count / 8, 1);
  Numbers numbers(count);
  for (size_t first = 0; first < count; first += kBlock)
    read_block(reader, {&numbers[first], std::min<size_t>(kBlock, count - first)},
               type == kPackedWholes);
  return numbers;
}

Numbers read_blocks(ByteReader& reader) {
  const u8 type = reader.get<u8>();
  return read_blocks(reader, type, reader.get<u64>());
}

}  // namespace

std::string pack_numbers(const Numbers& numbers, bool are_whole) {
  std::string direct = in_blocks(numbers, are_whole);
  if (are_whole) return direct;
  const auto bits = [&](size_t i) { return bit_cast<u64>(numbers[i]); };
  const std::vector<u32> firsts = first_equal(
      numbers.size(), [&](size_t i) { return Random(bits(i)).next(); },
      [&](size_t i, size_t j) { return bits(i) == bits(j); });
  Numbers distinct, positions(numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i) {
    positions[i] = firsts[i] == i ? static_cast<double>(distinct.size()) : positions[firsts[i]];
    if (firsts[i] == i) distinct.push_back(numbers[i]);
  }
  std::string listed = start_array(kDictionary, numbers.size()) + in_blocks(distinct, false) +
                       in_blocks(positions, true);

  return listed.size() < direct.size() ? listed : direct;
}

Numbers unpack_numbers(ByteReader& reader, u8 type, u64 count) {
  if (type != kDictionary) return read_blocks(reader, type, count);
  const Numbers distinct = read_blocks(reader);
  Numbers numbers = read_blocks(reader);
  if (numbers.size() != count) reject_file("a packed array has the wrong length");
  for (double& number : numbers) {
    if (!(number >= 0 && number < static_cast<double>(distinct.size())))
      reject_file("a packed array has a position out of range");
    number = distinct[static_cast<size_t>(number)];
  }
  return numbers;
}

}  // namespace vectorforge
