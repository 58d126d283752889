#include "buffer.hpp"

#include "system.hpp"

#include <new>

namespace vectorforge {

namespace {
constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{1} << 21;
}  // namespace

void ReleasePages::operator()(void* memory) const {
  ::operator delete(memory, std::align_val_t{alignment});
}

Pages allocate_pages(size_t bytes) {
  const size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
  Pages pages(::operator new(bytes, std::align_val_t{alignment}), ReleasePages{alignment});
  if (alignment == kHugePage) prefer_huge_pages(pages.get(), bytes);
  return pages;
}

void Arena::next_block(size_t bytes) {
  room_ = 0;
  if (used_ == blocks_.size()) blocks_.emplace_back();
  const size_t size = std::max(bytes, size_t{8192} << std::min<size_t>(used_, 9));
  next_ = blocks_[used_].reserve(size);
  room_ = size;
  ++used_;
}

}  // namespace vectorforge
