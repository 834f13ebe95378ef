#pragma once

#include <cstdint>

namespace curvecast {

// Programs with the same number give the same bits for the same query, on any machine. It goes up
// with any change to an answer, even in its last bit; tests/golden holds each version's hash.
inline constexpr std::uint32_t kEvaluatorVersion = 3;

}  // namespace curvecast
