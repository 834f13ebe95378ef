#pragma once

#include <chrono>
#include <map>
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
  SaveWatcher(const SaveWatcher&) = delete;
  SaveWatcher& operator=(const SaveWatcher&) = delete;
  ~SaveWatcher();

  // Waits a moment and looks once. When a save is over, or has been waited for long enough, returns
  // the files that were made, changed or removed and have come to rest. The others follow when they
  // do, and delay no later save. The first time, every file counts as made.
  [[nodiscard]] std::optional<std::set<std::string>> Poll();

  // Whether `file` has come to rest with this stamp, or as removed if there is none.
  [[nodiscard]] bool IsSettled(const std::string& file, std::optional<FileStamp> stamp) const;

  // Whether the root's path leads to another folder than it did at the start, or to none.
  [[nodiscard]] bool IsRootReplaced() const;

  // Whether Poll is waiting for a save to end.
  [[nodiscard]] bool busy() const { return save_start_.has_value(); }

 private:
  using Clock = std::chrono::steady_clock;

  struct Change {
    Clock::time_point last_seen;
    // It has outlasted one wait, so no save waits for it again.
    bool is_overdue = false;
  };

  void NoteChange(const std::string& file, Clock::time_point now);
  [[nodiscard]] bool IsAwaited(const std::string& file) const;
  [[nodiscard]] bool IsAtRest(const std::string& file, Clock::time_point now) const;
  [[nodiscard]] bool IsSaveOver(Clock::time_point now) const;

  Path root_;
  // Held open so that a new folder cannot be given the same inode.
  int first_root_;
  // Exists while git is changing the checkout. Empty outside one.
  Path git_lock_;
  Listing listing_;
  // The files that looked, at some time, as if assets could come from them.
  std::set<std::string> sources_;
  // Those that Poll has not returned yet.
  std::map<std::string, Change> changes_;
  std::optional<Clock::time_point> save_start_;
  Clock::duration pause_{};
};

}  // namespace curvecast::cli
