#include "core/io/container.hpp"

#include "core/support/arithmetic.hpp"
#include "core/support/random.hpp"
#include "fixtures.hpp"

TEST_CASE("the checksum has the standard check values of CRC-32") {
  CHECK(checksum("123456789") == 0xcbf43926);
  CHECK(checksum("The quick brown fox jumps over the lazy dog") == 0x414fa339);
}

TEST_CASE("arrays of every width come back, and any damage is noticed") {
  Record record;
  for (const double largest : {255.0, 256.0, 65536.0, 0x1p32, -0.5}) {
    record.numbers(std::to_string(largest)) = {1, largest};
  }
  record.texts("texts") = {"", "東京"};
  const std::string bytes = pack(record);

  const Record back = unpack(bytes);
  for (const Record::Entry& entry : record.entries) CHECK((*back.find(entry.name) == entry.array));
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string damaged = bytes;
    damaged[i] ^= 4;
    CHECK_THROWS_AS(unpack(damaged), InputError);
    CHECK_THROWS_AS(unpack(bytes.substr(0, i)), InputError);
  }
}

namespace {

// Its last array makes it format 3.
Record arrays_to_pack(size_t count) {
  Record record;
  Random random(count);
  const Numbers odd{-0.0, 0.0, kInfinity, -kInfinity, 5e-324, -1.7e308, 0.1};
  for (size_t i = 0; i < count; ++i) {
    const double whole = static_cast<double>(70000 + 4 * random.below(9));
    record.numbers("wholes").push_back(whole), record.numbers("same").push_back(whole);
    record.numbers("same again").push_back(whole), record.numbers("zeros").push_back(0);
    record.numbers("short").push_back(shortened(random.fraction() - 0.5, 9));
    record.numbers("listed").push_back(odd[random.below(odd.size())]);
    record.numbers("any").push_back(i % 9 ? random.fraction() - 0.5 : odd[i % odd.size()]);
  }
  record.numbers("features.any") = {1};
  return record;
}

std::string packed(const Record& record) {
  Packer packer;
  return packer.add(record), packer.finish(/*packs=*/true);
}

}  // namespace

TEST_CASE("packed arrays come back bit for bit, and are smaller") {
  for (const size_t count : {256, 257, 1000}) {
    const Record record = arrays_to_pack(count);
    CHECK(pack(unpack(packed(record))) == pack(record));
    CHECK(packed(record).size() < pack(record).size() / 2);
  }
}

TEST_CASE("a damaged packed array with a right checksum is refused or read within its bounds") {
  const std::string bytes = packed(arrays_to_pack(257));
  size_t refused = 0;
  for (size_t i = 20; i + 4 < bytes.size(); ++i) {
    std::string damaged = bytes.substr(0, bytes.size() - 4);
    damaged[i] ^= static_cast<char>(1 << i % 8);
    const u32 sum = checksum(damaged);
    try {
      for (const Record::Entry& entry :
           unpack(damaged.append(reinterpret_cast<const char*>(&sum), 4)).entries)
        REQUIRE(std::visit([](const auto& array) { return array.size(); }, entry.array) <=
                8 * bytes.size());
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 50);
}
