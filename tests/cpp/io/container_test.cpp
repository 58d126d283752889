#include "core/io/container.hpp"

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
