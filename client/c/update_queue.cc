#include "curvecast/client/c/update_queue.h"

#include <utility>

namespace curvecast::c {

static_assert(static_cast<int>(CURVECAST_ADDED) == v1::Change::ADDED &&
              static_cast<int>(CURVECAST_DELETED) == v1::Change::DELETED &&
              static_cast<int>(CURVECAST_STATE_CHANGED) == v1::Change::STATE);

void UpdateQueue::Add(const Update& update) {
  constexpr size_t kMostUpdates = 1'024;
  constexpr size_t kMostChanges = 200'000;
  Update copy = update;
  const std::lock_guard lock(mutex_);
  waiting_changes_ += copy.changes.size();
  waiting_.push_back(std::move(copy));
  while (waiting_.size() > kMostUpdates ||
         (waiting_.size() > 1 && waiting_changes_ > kMostChanges)) {
    waiting_changes_ -= waiting_.front().changes.size();
    waiting_.pop_front();
    ++missed_;
  }
}

curvecast_update UpdateQueue::Next() {
  uint32_t missed = 0;
  {
    const std::lock_guard lock(mutex_);
    if (waiting_.empty()) return {};
    taken_ = std::move(waiting_.front());
    waiting_.pop_front();
    waiting_changes_ -= taken_.changes.size();
    missed = std::exchange(missed_, 0);
  }
  changes_.clear();
  for (const v1::Change& change : taken_.changes)
    changes_.push_back({change.name().c_str(), change.kind()});
  problems_.clear();
  for (const Error& problem : taken_.problems) problems_.push_back(problem.message.c_str());
  return {.revision = taken_.revision,
          .effect_ms = taken_.effect_ms,
          .author = taken_.author.c_str(),
          .note = taken_.note.c_str(),
          .changes = changes_.data(),
          .problems = problems_.data(),
          .change_count = static_cast<uint32_t>(changes_.size()),
          .problem_count = static_cast<uint32_t>(problems_.size()),
          .fresh = taken_.fresh ? 1 : 0,
          .late = taken_.late ? 1 : 0,
          .missed = missed,
          .found = 1};
}

}  // namespace curvecast::c
