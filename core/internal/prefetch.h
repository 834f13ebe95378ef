#pragma once

#include <cstddef>

#include "curvecast/core/internal/small_code.h"

namespace curvecast::internal {

// WebAssembly has no instruction for it.
inline constexpr bool kPrefetches = !kSmallCode;

// Starts loading items into the cache. A loop that only does this has many loads under way at once,
// where one that works on each item waits for them in turn.
template <typename Item>
[[gnu::always_inline]] inline void PrefetchAll(const Item* first, size_t count = 1) {
  if (!kPrefetches) return;
  constexpr size_t kCacheLine = 64;
  const auto* bytes = reinterpret_cast<const char*>(first);
  const size_t size = count * sizeof(Item);
  for (size_t offset = 0; offset < size; offset += kCacheLine) __builtin_prefetch(bytes + offset);
  __builtin_prefetch(bytes + size - 1);
}

}  // namespace curvecast::internal
