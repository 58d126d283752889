// Memory for the inner loops: aligned scratch buffers, and an arena.
#pragma once

#include "basics.hpp"

#include <memory>

namespace vectorforge {

struct ReleasePages {
  size_t alignment = 0;
  void operator()(void* memory) const;
};
using Pages = std::unique_ptr<void, ReleasePages>;

// Uninitialised memory, aligned for any vector, and on huge pages when it is large.
Pages allocate_pages(size_t bytes);

// Scratch space that is never cleared and only grows, so that a node costs no allocation.
template <class T>
class Buffer {
 public:
  // Room for `count` elements. Growing discards the contents.
  T* reserve(size_t count) {
    if (count > capacity_) grow(count);
    return data();
  }
  T* data() const { return static_cast<T*>(pages_.get()); }
  T& operator[](size_t i) const { return data()[i]; }

 private:
  void grow(size_t count) {
    const size_t capacity = std::max(count, capacity_ + capacity_ / 2);
    capacity_ = 0;
    pages_.reset();
    pages_ = allocate_pages(capacity * sizeof(T));
    capacity_ = capacity;
  }

  Pages pages_;
  size_t capacity_ = 0;
};

// Owns objects that are linked by raw pointers, and frees them together without visiting them.
class Arena {
 public:
  template <class T>
  T* make(size_t count = 1) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    const size_t bytes = divide_up(count * sizeof(T), 8) * 8;
    if (bytes > room_) next_block(bytes);
    T* objects = reinterpret_cast<T*>(next_);
    next_ += bytes;
    room_ -= bytes;
    std::uninitialized_value_construct_n(objects, count);
    return objects;
  }

  // Forgets every object, and keeps the memory for the next ones.
  void clear() { used_ = room_ = 0; }

 private:
  void next_block(size_t bytes);

  std::vector<Buffer<char>> blocks_;
  size_t used_ = 0;
  char* next_ = nullptr;
  size_t room_ = 0;
};

}  // namespace vectorforge
