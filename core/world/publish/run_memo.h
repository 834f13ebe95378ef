#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "curvecast/core/world/revisions/history.h"

namespace curvecast {

// The states that were last worked out for each asset in each run. It holds a bounded number. Any
// thread may call it.
class RunMemo {
 public:
  // Null if it is not there.
  [[nodiscard]] StatePtr Find(const Entry& clock, RunSource::Version version);
  // `newest` tells which runs are over, and may be forgotten.
  void Keep(const Entry& clock, RunSource::Version version, StatePtr state, const Snapshot& newest);

 private:
  struct Slot {
    uint64_t edit = 0;
    StatePtr state;
  };
  // The last used comes first. Around a reload, callers ask for the edits on both sides of it.
  using Slots = std::array<Slot, 3>;
  using Assets = std::map<std::string, Slots, std::less<>>;
  // The revision at which it began, and the clock's name.
  using Run = std::pair<uint64_t, std::string>;

  void MakeRoom(const Snapshot& newest);

  std::mutex mutex_;
  std::map<Run, Assets> runs_;
  // The assets in all runs, now and after the last MakeRoom.
  size_t size_ = 0;
  size_t size_after_sweep_ = 0;
};

}  // namespace curvecast
