#pragma once

#include <cstdint>
#include <optional>

namespace curvecast {

// Up to here a double counts exactly.
inline constexpr uint64_t kMaxSampleCount = uint64_t{1} << 53;

// Coordinates a fixed step apart, from `from` towards `to` and no further. Each is computed from
// its index, so rounding does not build up. One that misses `to` by rounding alone is `to`.
class Stride {
 public:
  // The step is `length / parts`, as in 1000 ms over 60 frames. Both are finite and positive, and
  // so is the size of the range, or zero. Gives nothing for more than kMaxSampleCount coordinates.
  [[nodiscard]] static std::optional<Stride> Create(double from, double to, double length,
                                                    double parts);

  // At least 1.
  [[nodiscard]] uint64_t count() const { return count_; }
  [[nodiscard]] double At(uint64_t i) const;

 private:
  Stride() = default;

  double from_ = 0;
  double last_ = 0;
  double signed_length_ = 0;
  double parts_ = 1;
  uint64_t count_ = 1;
};

}  // namespace curvecast
