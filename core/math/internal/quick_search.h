#pragma once

#include <cstddef>
#include <span>

namespace curvecast::internal {

// The last of the sorted `items` whose `key` is at or before `x`, or else the first. There is at
// least one. It has no branch to mispredict, since each mover of a crowd is somewhere else.
template <typename Item>
[[nodiscard]] const Item* LastAtOrBefore(std::span<const Item> items, double Item::*key, double x) {
  const Item* found = items.data();
  for (size_t count = items.size(); count > 1; count -= count / 2) {
    found += (count / 2) * static_cast<size_t>(found[count / 2].*key <= x);
  }
  return found;
}

}  // namespace curvecast::internal
