#include "curvecast/client/cli/folder/save_watcher.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <thread>
#include <utility>

#include "curvecast/client/cli/folder/file_kinds.h"
#include "curvecast/client/formats/text/text.h"

namespace curvecast::cli {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kLeastPause{40};
constexpr milliseconds kQuiet{100};
// Editors move a file away, or empty it, on the way to writing it.
constexpr milliseconds kQuietAfterLoss{500};
// Some programs keep a file open, or write to one all the time.
constexpr milliseconds kLongestWait{3000};

Path GitLockOf(const Path& root) {
  std::error_code error;
  for (Path folder = std::filesystem::canonical(root, error); folder.has_relative_path();
       folder = folder.parent_path()) {
    const Path git = folder / ".git";
    if (std::filesystem::is_directory(git, error)) return git / "index.lock";
    // In a worktree or a submodule, .git is a file that names the folder.
    constexpr std::string_view kPointer = "gitdir:";
    if (const auto text = ReadFile(git); text && text->starts_with(kPointer)) {
      return folder / Trim(std::string_view(*text).substr(kPointer.size())) / "index.lock";
    }
  }
  return {};
}

// Linux grants a read lease only on a file that nobody has open for writing.
bool IsOpenForWriting(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  // A writer that comes during the lease raises a signal. Unlike SIGIO, this one is harmless.
  fcntl(descriptor, F_SETSIG, SIGURG);
  const bool is_open = fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  close(descriptor);
  return is_open;
}

}  // namespace

SaveWatcher::SaveWatcher(Path root)
    : root_(std::move(root)),
      first_root_(open(root_.c_str(), O_PATH | O_CLOEXEC)),
      git_lock_(GitLockOf(root_)),
      save_start_(Clock::now()) {}

SaveWatcher::~SaveWatcher() {
  if (first_root_ >= 0) close(first_root_);
}

std::optional<std::set<std::string>> SaveWatcher::Poll() {
  std::this_thread::sleep_for(pause_);
  const Clock::time_point start = Clock::now();
  Listing listing = ListFiles(root_).value_or(Listing());
  const Clock::time_point now = Clock::now();
  // A large folder is looked at less often, to take about a tenth of a core.
  pause_ =
      std::max<Clock::duration>(kLeastPause, 9 * std::min<Clock::duration>(now - start, kQuiet));

  for (const auto& [file, stamp] : listing) {
    const auto old = listing_.extract(file);
    if (!old || old.mapped() != stamp) NoteChange(file, now);
  }
  for (const auto& [file, stamp] : listing_) NoteChange(file, now);
  listing_ = std::move(listing);

  const bool is_late = save_start_ && now - *save_start_ >= kLongestWait;
  if (save_start_ && !is_late && !IsSaveOver(start)) return std::nullopt;
  std::set<std::string> rested;
  for (auto& [file, change] : changes_) {
    if (IsAtRest(file, start)) rested.insert(file);
    change.is_overdue |= is_late;
  }
  for (const std::string& file : rested) changes_.erase(file);
  if (!save_start_ && rested.empty()) return std::nullopt;
  save_start_.reset();
  return rested;
}

bool SaveWatcher::IsSettled(const std::string& file, std::optional<FileStamp> stamp) const {
  const auto found = listing_.find(file);
  return !changes_.contains(file) && (found == listing_.end() ? !stamp : stamp == found->second);
}

bool SaveWatcher::IsRootReplaced() const {
  struct stat first {};
  struct stat now {};
  return fstat(first_root_, &first) != 0 || stat(root_.c_str(), &now) != 0 ||
         first.st_dev != now.st_dev || first.st_ino != now.st_ino;
}

void SaveWatcher::NoteChange(const std::string& file, Clock::time_point now) {
  changes_[file].last_seen = now;
  if (!sources_.contains(file) && MayFeedAssets(root_ / file)) sources_.insert(file);
  if (!save_start_ && IsAwaited(file)) save_start_ = now;
}

bool SaveWatcher::IsAwaited(const std::string& file) const {
  return sources_.contains(file) && !changes_.at(file).is_overdue;
}

bool SaveWatcher::IsAtRest(const std::string& file, Clock::time_point now) const {
  const auto found = listing_.find(file);
  const bool is_lost = found == listing_.end() || found->second.size == 0;
  return now - changes_.at(file).last_seen >= (is_lost ? kQuietAfterLoss : kQuiet) &&
         !IsOpenForWriting(root_ / file);
}

bool SaveWatcher::IsSaveOver(Clock::time_point now) const {
  return StampOf(git_lock_).error != 0 &&
         std::all_of(changes_.begin(), changes_.end(), [&](const auto& change) {
           return !IsAwaited(change.first) || IsAtRest(change.first, now);
         });
}

}  // namespace curvecast::cli
