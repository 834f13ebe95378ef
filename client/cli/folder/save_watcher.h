#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

#include "curvecast/client/cli/folder/disk.h"

namespace curvecast::cli {

// Notices when the files of a folder have changed and the save is over.
//
// It compares listings instead of asking for inotify's events, which do not come from network
// drives or from a host's folder mounted in a container.
class SaveWatcher {
 public:
  explicit SaveWatcher(Path root);

  // Waits a moment and looks once. Returns the files that were made, changed or removed since it
  // last returned any, once they have come to rest. The first time, that is all of them.
  [[nodiscard]] std::optional<std::set<std::string>> Poll();

  // Looks again, and tells whether the folder is as Poll last saw it.
  [[nodiscard]] bool IsUnchanged() const {
    return ListFiles(root_).value_or(Listing()) == listing_;
  }

  // Whether changes have been seen that Poll has not returned yet.
  [[nodiscard]] bool busy() const { return first_change_.has_value(); }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool IsAtRest(Clock::time_point now) const;

  Path root_;
  // Exists while git is changing the checkout. Empty outside one.
  Path git_lock_;
  Listing listing_;
  std::set<std::string> changed_;
  std::optional<Clock::time_point> first_change_;
  Clock::time_point last_change_;
  Clock::duration pause_{};
};

}  // namespace curvecast::cli
