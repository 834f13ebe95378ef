#pragma once

#include <functional>
#include <utility>

#include "curvecast/core/result.h"

namespace curvecast {

// OrderedPipeline for a build that has no threads: each item is worked and delivered as it is
// pushed.
template <typename Item>
class OrderedPipeline {
 public:
  OrderedPipeline(int /*threads*/, std::function<void(Item&)> work,
                  std::function<Result<>(const Item&)> deliver)
      : work_(std::move(work)), deliver_(std::move(deliver)) {}

  [[nodiscard]] Item& next() { return item_; }

  [[nodiscard]] Result<> Push() {
    work_(item_);
    return deliver_(item_);
  }

  [[nodiscard]] Result<> Finish() { return {}; }

 private:
  const std::function<void(Item&)> work_;
  const std::function<Result<>(const Item&)> deliver_;
  Item item_;
};

}  // namespace curvecast
