#pragma once

#include "curvecast/core/world/publish/run_memo.h"

namespace curvecast {

// A commit holds an edit's state only for the asset's own clock, so that it does not grow with the
// matches being played. This works out the others when they are first asked for, by taking the
// asset across each edit since the run began, as the commit did.
class RunDeriver final : public RunSource {
 public:
  [[nodiscard]] Result<std::vector<StatePtr>> Derive(
      const History& history, uint64_t revision, std::span<const Version> versions,
      std::span<const Entry* const> clocks) const override;

 private:
  mutable RunMemo memo_;
};

}  // namespace curvecast
