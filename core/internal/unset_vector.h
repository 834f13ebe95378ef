#pragma once

#include <memory>
#include <new>
#include <vector>

namespace curvecast::internal {

template <typename Item>
struct UnsetAllocator : std::allocator<Item> {
  template <typename Other>
  struct rebind {
    using other = UnsetAllocator<Other>;
  };

  void construct(Item* at) { ::new (at) Item; }
};

// A vector of plain data that `resize` does not clear, for a table that is about to be filled.
template <typename Item>
using UnsetVector = std::vector<Item, UnsetAllocator<Item>>;

}  // namespace curvecast::internal
