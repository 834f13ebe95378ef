#include "curvecast/core/bake/internal/stride.h"

#include <algorithm>
#include <cmath>

namespace curvecast {

std::optional<Stride> Stride::Create(double from, double to, double length, double parts) {
  const double steps = std::abs(to - from) / length * parts;
  if (!(steps < static_cast<double>(kMaxSampleCount - 1))) return std::nullopt;

  // The ends are rounded at their own size, and an arc length is a sum of many rounded terms.
  const double ends_rounding = std::max(std::abs(from), std::abs(to)) * 0x1p-51 / length * parts;
  const double slack = std::min(steps * 1e-12 + ends_rounding, 0.01);
  const double nearest = std::floor(steps + 0.5);
  const bool lands = nearest > 0 && std::abs(steps - nearest) <= slack;
  const double whole = lands ? nearest : std::floor(steps);

  Stride stride;
  stride.from_ = from;
  stride.signed_length_ = to < from ? -length : length;
  stride.parts_ = parts;
  stride.count_ = static_cast<uint64_t>(whole) + 1;
  stride.last_ = lands ? to : from + whole * stride.signed_length_ / parts;
  return stride;
}

double Stride::At(uint64_t i) const {
  if (i + 1 >= count_) return last_;
  return from_ + static_cast<double>(i) * signed_length_ / parts_;
}

}  // namespace curvecast
