#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "curvecast/core/internal/stages.h"

namespace curvecast::internal {

// Collects a list whose length is not known ahead. A vector would copy all of it whenever it grew,
// which is too long for one slice.
template <typename Item>
class Pile {
 public:
  void Add(const Item& item) {
    if (last_.size() == kBlockSize) {
      full_.push_back(std::exchange(last_, {}));
      last_.reserve(kBlockSize);
    }
    last_.push_back(item);
  }

  // Until MoveTo is called.
  [[nodiscard]] size_t size() const { return full_.size() * kBlockSize + last_.size(); }

  // Fills the empty `list`, which gets no spare room, and frees the pile.
  void MoveTo(std::vector<Item>& list, Stages& stages) {
    const auto copy = [&](const std::vector<Item>& block) {
      list.insert(list.end(), block.begin(), block.end());
    };
    constexpr int64_t kBlockCost = kBlockSize * sizeof(Item);
    if (stages.Once()) list.reserve(size());
    for (const size_t i : stages.Loop(full_.size(), kBlockCost)) copy(full_[i]);
    if (stages.Once()) copy(std::exchange(last_, {}));
    // Newest first, so that the heap can shrink a block at a time.
    while (stages.While(!full_.empty())) {
      full_.pop_back();
      stages.Charge(kBlockCost / 8);
    }
  }

 private:
  static constexpr size_t kBlockSize = 4096;

  std::vector<std::vector<Item>> full_;
  std::vector<Item> last_;
};

}  // namespace curvecast::internal
