#include "curvecast/server/catalog/turn.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace curvecast {

Result<Head> Turn::Take(double work_ms, const std::function<bool()>& cancelled) {
  // A node that dies in its turn stops all publishing, and all settling, for this long.
  constexpr double kLeastLeaseMs = 1'000;
  constexpr double kLongestLeaseMs = 120'000;
  const double lease_ms = std::min(kLeastLeaseMs + 4 * work_ms, kLongestLeaseMs);
  while (!cancelled()) {
    const auto head = store_.TakeTurn(lease_ms);
    if (!head) return Forward(head);
    if (*head) return **head;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return Fail(ErrorCode::kCancelled, "the publish was cancelled");
}

}  // namespace curvecast
