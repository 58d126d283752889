// Writing and reading the plain values of a model file.
#pragma once

#include "../support/text.hpp"
#include "container.hpp"

namespace vectorforge {

template <class T>
void put(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

inline void put_text(std::string& bytes, const std::string& text) {
  put(bytes, static_cast<u32>(text.size()));
  bytes += text;
}

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  void expect(u64 count, size_t width) const {
    if (count > rest_.size() / width) reject_file("an array runs past its end");
  }
  std::string_view take(u64 count, size_t width = 1) {
    expect(count, width);
    const std::string_view part = rest_.substr(0, count * width);
    rest_.remove_prefix(part.size());
    return part;
  }
  template <class T>
  T get() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  std::string text() {
    std::string result(take(get<u32>()));
    if (!is_valid_text(result)) reject_file("it has text that is not UTF-8");
    return result;
  }

 private:
  std::string_view rest_;
};

}  // namespace vectorforge
