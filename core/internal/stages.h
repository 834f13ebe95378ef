#pragma once

// Lets a long job stop after a slice of work, and carry on later on the same thread or another.

#include <cstddef>
#include <cstdint>
#include <limits>

namespace curvecast::internal {

// The work that may still be done before a pause. A cost is an estimate in nanoseconds of a native
// build. No clock is read, so the same input always pauses at the same places.
struct Slice {
  int64_t left = std::numeric_limits<int64_t>::max();

  [[nodiscard]] bool spent() const { return left <= 0; }
};

// Where a job paused.
struct Bookmark {
  size_t stage = 0;
  size_t item = 0;
};

// The numbers from `from` up to but not including `to`.
struct IndexRange {
  struct Iterator {
    size_t index;

    size_t operator*() const { return index; }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  [[nodiscard]] Iterator begin() const { return {from}; }
  [[nodiscard]] Iterator end() const { return {to}; }

  size_t from = 0;
  size_t to = 0;
};

// One pass through a job that is written as a sequence of stages:
//
//   if (stages.Once()) squares_.reserve(count);
//   for (const size_t i : stages.Loop(count, kCost)) squares_.push_back(i * i);
//
// The job is called from its start for each slice. Stages that are finished do nothing, and nor do
// those after the slice is spent. So each call must meet the same stages in the same order, though
// it may return early once paused. What one stage leaves for another must outlive the call.
class Stages {
 public:
  // Never pauses.
  Stages() : Stages(endless_, start_) {}
  Stages(Slice& slice, Bookmark& bookmark) : slice_(slice), bookmark_(bookmark) {}
  Stages(const Stages&) = delete;

  // A stage of `count` items, which cost so much each. Returns those to do now.
  [[nodiscard]] IndexRange Loop(size_t count, int64_t cost);
  // A stage that cannot be divided. True if it is to be done now.
  [[nodiscard]] bool Once(int64_t cost = 0);
  // The condition of a loop that keeps its own place, and charges for what it does.
  [[nodiscard]] bool While(bool more);
  void Charge(int64_t cost) { slice_.left -= cost; }

  // Whether any stage so far is unfinished.
  [[nodiscard]] bool paused() const { return met_ > bookmark_.stage; }

 private:
  Slice endless_;
  Bookmark start_;
  Slice& slice_;
  Bookmark& bookmark_;
  size_t met_ = 0;
};

}  // namespace curvecast::internal
