#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <string_view>

namespace curvecast {

// Ends the process unless a promise is kept, so that the fuzzer saves the input.
inline void Require(bool kept, std::string_view promise) {
  if (kept) return;
  fmt::print(stderr, "broken promise: {}\n", promise);
  std::abort();
}

}  // namespace curvecast
