#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast::cli {

// A line on standard error that tells how far long work has come, and is wiped at the end. It shows
// only on a terminal, and a share only once the work has taken a moment.
class ProgressLine {
 public:
  // It keeps out of the way of output that goes to the terminal too.
  explicit ProgressLine(bool prints_meanwhile)
      : enabled_(isatty(STDERR_FILENO) != 0 && !(prints_meanwhile && isatty(STDOUT_FILENO) != 0)) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { Wipe(); }

  // Shows at once, for work that cannot tell how far it has come.
  void Announce(std::string_view what) {
    if (!enabled_) return;
    shown_ = true;
    std::fputs(fmt::format("\r{}...\x1b[K", what).c_str(), stderr);
  }

  // `share` runs from 0 to 1.
  void Show(std::string_view what, double share) {
    if (!enabled_ || Clock::now() - last_ < std::chrono::milliseconds(200)) return;
    last_ = Clock::now();
    shown_ = true;
    std::fputs(fmt::format("\r{}: {}%\x1b[K", what, static_cast<int>(100 * share)).c_str(), stderr);
  }

  // For a piece of a bake that has this many `jobs`.
  template <typename Piece>
  void Show(std::string_view what, const Piece& piece, size_t jobs) {
    const double of_job = static_cast<double>(piece.first()) / static_cast<double>(piece.total());
    Show(what, (piece.job() + of_job) / static_cast<double>(jobs));
  }

  void Wipe() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
    shown_ = false;
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool shown_ = false;
  Clock::time_point last_ = Clock::now();
};

}  // namespace curvecast::cli
