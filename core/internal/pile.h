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

  // These two serve until it is moved or freed.
  [[nodiscard]] size_t size() const { return full_.size() * kBlockSize + last_.size(); }

  [[nodiscard]] const Item& operator[](size_t i) const {
    return (i / kBlockSize < full_.size() ? full_[i / kBlockSize] : last_)[i % kBlockSize];
  }

  // Fills the empty `list`, which gets no spare room, and frees the pile.
  void MoveTo(std::vector<Item>& list, Stages& stages) {
    const auto copy = [&](const std::vector<Item>& block) {
      list.insert(list.end(), block.begin(), block.end());
    };
    if (stages.Once()) list.reserve(size());
    for (const size_t i : stages.Loop(full_.size(), kBlockCost)) copy(full_[i]);
    if (stages.Once()) copy(last_);
    Free(stages);
  }

  void Free(Stages& stages) {
    if (stages.Once()) last_ = std::vector<Item>();
    // Newest first, so that the heap can shrink a block at a time.
    while (stages.While(!full_.empty())) {
      full_.pop_back();
      stages.Charge(kBlockCost / 8);
    }
  }

 private:
  static constexpr size_t kBlockSize = 4096;
  static constexpr int64_t kBlockCost = kBlockSize * sizeof(Item);

  std::vector<std::vector<Item>> full_;
  std::vector<Item> last_;
};

}  // namespace curvecast::internal
