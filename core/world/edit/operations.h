#pragma once

// The two halves of Reshape, and what they share. Each changes the response's asset, which is a
// copy of the subject's.

#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/queries/subject.h"
#include "curvecast/v1/reshape.pb.h"

namespace curvecast {

// `riders` are those of RidersOf.
[[nodiscard]] Result<> ReshapeSpline(const Snapshot& snapshot, const Subject& subject,
                                     std::span<const Entry* const> riders,
                                     const v1::ReshapeRequest& request,
                                     v1::ReshapeResponse& response);

[[nodiscard]] Result<> ReshapeTrack(int dimensions, const v1::ReshapeRequest& request,
                                    v1::ReshapeResponse& response);

// At most 4 numbers, with zeros after them.
inline Vec4 Padded(const Numbers& numbers) {
  Vec4 vector{};
  std::ranges::copy(numbers, vector.at.begin());
  return vector;
}

// Nothing for no numbers. Otherwise they must be `dimensions` finite ones.
inline Result<std::optional<Vec4>> ReadVector(const Numbers& numbers, int dimensions) {
  if (numbers.empty()) return std::nullopt;
  if (numbers.size() != dimensions)
    return InvalidArgument("must have {} numbers, got {}", dimensions, numbers.size());
  for (const double number : numbers) {
    if (!std::isfinite(number)) return InvalidArgument("must be finite, got {}", number);
  }
  return Padded(numbers);
}

inline void WriteVector(const Vec4& vector, int dimensions, Numbers& numbers) {
  numbers.Assign(vector.at.begin(), vector.at.begin() + dimensions);
}

}  // namespace curvecast
