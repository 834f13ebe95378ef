#include "curvecast/client/cli/folder/save_watcher.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <thread>
#include <utility>

#include "curvecast/client/formats/text.h"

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
      git_lock_(GitLockOf(root_)),
      first_change_(Clock::now()),
      last_change_(*first_change_) {}

std::optional<std::set<std::string>> SaveWatcher::Poll() {
  std::this_thread::sleep_for(pause_);
  const Clock::time_point start = Clock::now();
  Listing listing = ListFiles(root_).value_or(Listing());
  const Clock::time_point now = Clock::now();
  // A large folder is looked at less often, to take about a tenth of a core.
  pause_ =
      std::max<Clock::duration>(kLeastPause, 9 * std::min<Clock::duration>(now - start, kQuiet));

  if (listing != listing_) {
    for (const auto& [file, stamp] : listing) {
      const auto old = listing_.extract(file);
      if (!old || old.mapped() != stamp) changed_.insert(file);
    }
    for (const auto& [file, stamp] : listing_) changed_.insert(file);
    listing_ = std::move(listing);
    last_change_ = now;
    if (!first_change_) first_change_ = now;
  }
  if (!first_change_ || (now - *first_change_ < kLongestWait && !IsAtRest(start))) {
    return std::nullopt;
  }
  first_change_.reset();
  return std::exchange(changed_, {});
}

bool SaveWatcher::IsAtRest(Clock::time_point now) const {
  if (now - last_change_ < kQuiet || StampOf(git_lock_).error == 0) return false;
  return std::all_of(changed_.begin(), changed_.end(), [&](const std::string& file) {
    const auto found = listing_.find(file);
    const bool is_lost = found == listing_.end() || found->second.size == 0;
    return !(is_lost && now - last_change_ < kQuietAfterLoss) && !IsOpenForWriting(root_ / file);
  });
}

}  // namespace curvecast::cli
