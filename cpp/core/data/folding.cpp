#include "folding.hpp"

#include "../support/text.hpp"
#include "cells.hpp"

#include <unordered_map>

namespace vectorforge {

Texts folded(const Texts& labels, const Host& host) {
  const auto is_wide = [](char c) { return static_cast<u8>(c) >= 0x80; };
  Texts keys, for_host;
  std::vector<size_t> positions;
  keys.reserve(labels.size());
  for (const std::string& label : labels) {
    const std::string& key = keys.emplace_back(ascii_lower(trimmed(label)));
    if (std::any_of(key.begin(), key.end(), is_wide) && is_valid_text(key)) {
      positions.push_back(keys.size() - 1), for_host.push_back(key);
    }
  }
  if (!for_host.empty()) for_host = host.fold(for_host);
  for (size_t i = 0; i < positions.size(); ++i) keys[positions[i]] = std::move(for_host.at(i));
  return keys;
}

std::optional<std::pair<std::string, std::string>> find_twin_labels(const Texts& labels,
                                                                    const Host& host) {
  const Texts keys = folded(labels, host);
  if (keys == labels) return std::nullopt;
  std::unordered_map<std::string_view, size_t> first_with(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto [first, added] = first_with.emplace(keys[i], i);
    if (!added) return std::pair{labels[first->second], labels[i]};
  }
  return std::nullopt;
}

}  // namespace vectorforge
