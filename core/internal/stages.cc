#include "curvecast/core/internal/stages.h"

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/small_code.h"

namespace curvecast::internal {

IndexRange Stages::Loop(size_t count, int64_t cost) {
  if (met_++ != bookmark_.stage) return {};
  const size_t from = bookmark_.item;
  auto size = static_cast<int64_t>(count > from ? count - from : 0);
  if (size * cost < slice_.left || size == 0) {
    bookmark_ = {met_, 0};
  } else if (slice_.spent()) {
    return {};
  } else {
    // Rounded up, so that an item that costs more than any slice is still done.
    size = (slice_.left - 1) / cost + 1;
    bookmark_.item += size;
    if (bookmark_.item == count) bookmark_ = {met_, 0};
  }
  Charge(size * cost);
  constexpr int64_t kCostOfAStep = 100;
  if (!kSmallCode) PauseIfDue(size * cost / kCostOfAStep);
  return {from, from + static_cast<size_t>(size)};
}

bool Stages::Once(int64_t cost) { return Loop(1, cost).to != 0; }

bool Stages::While(bool more) {
  if (met_ == bookmark_.stage) {
    if (more && !slice_.spent()) return true;
    if (!more) ++bookmark_.stage;
  }
  ++met_;
  return false;
}

}  // namespace curvecast::internal
