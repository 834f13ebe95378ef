#include "curvecast/core/tracks/frame_track.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace curvecast {
namespace {

// Eight roundings' worth: enough for the duration, its sums, the fold and the caller's own time.
constexpr double kBoundarySlack = 0x1p-50;

// Whole milliseconds and short binary fractions such as 12.5 mean just what they say, and add up
// without rounding.
bool IsExact(double duration_ms) {
  const double scaled = duration_ms * 1024;
  return scaled == std::floor(scaled);
}

// NaN compares false with everything, so `duration_ms <= 0` alone would let it in.
bool IsDuration(double duration_ms) { return std::isfinite(duration_ms) && duration_ms > 0; }

std::size_t RoundTripSteps(std::size_t frames) { return frames > 1 ? 2 * frames - 2 : 1; }

std::size_t FrameOfStep(std::size_t step, std::size_t frames) {
  return step < frames ? step : RoundTripSteps(frames) - step;
}

// A sum of positive numbers whose rounding does not build up (Neumaier).
class RunningSum {
 public:
  void Add(double term) {
    const double next = sum_ + term;
    lost_ += (std::max(sum_, term) - next) + std::min(sum_, term);
    sum_ = next;
  }

  [[nodiscard]] double value() const { return sum_ + lost_; }

 private:
  double sum_ = 0;
  double lost_ = 0;
};

}  // namespace

Result<FrameTrack> FrameTrack::Create(std::span<const Frame> frames, Wrap wrap) {
  if (frames.empty()) return InvalidArgument("frames: a frame track needs at least 1 frame, got 0");
  FrameTrack track;
  std::vector<int> cells;
  cells.reserve(frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Frame& frame = frames[i];
    if (frame.index < 0) {
      return InvalidArgument("frames[{}].index: must not be negative, got {}", i, frame.index);
    }
    if (!IsDuration(frame.duration_ms)) {
      return InvalidArgument("frames[{}].duration_ms: must be finite and positive, got {}", i,
                             frame.duration_ms);
    }
    cells.push_back(frame.index);
    track.exact_ = track.exact_ && IsExact(frame.duration_ms);
  }

  std::vector<double> boundaries_ms = {0};
  RunningSum elapsed_ms;
  for (std::size_t step = 0; step < RoundTripSteps(frames.size()); ++step) {
    const std::size_t i = FrameOfStep(step, frames.size());
    elapsed_ms.Add(frames[i].duration_ms);
    if (!std::isfinite(elapsed_ms.value())) {
      return InvalidArgument("frames[{}].duration_ms: the total must not overflow, got {}", i,
                             frames[i].duration_ms);
    }
    boundaries_ms.push_back(elapsed_ms.value());
  }
  track.size_ = frames.size();
  track.duration_ms_ = boundaries_ms[frames.size()];
  track.round_trip_ms_ = boundaries_ms.back();
  track.wrap_ = wrap;
  track.list_ = List{std::move(cells), internal::BucketIndex(boundaries_ms)};
  return track;
}

Result<FrameTrack> FrameTrack::Strip(std::int64_t first, std::int64_t count, double frame_ms,
                                     Wrap wrap) {
  constexpr std::int64_t kLastCell = std::numeric_limits<int>::max();
  if (first < 0 || first > kLastCell) {
    return InvalidArgument("strip.first: must be from 0 to {}, got {}", kLastCell, first);
  }
  if (count < 1) return InvalidArgument("strip.count: must be at least 1, got {}", count);
  if (count - 1 > kLastCell - first) {
    return InvalidArgument("strip.count: must not run past index {}, got {} frames from {}",
                           kLastCell, count, first);
  }
  if (!IsDuration(frame_ms)) {
    return InvalidArgument("strip.frame_ms: must be finite and positive, got {}", frame_ms);
  }
  FrameTrack track;
  track.first_ = static_cast<int>(first);
  track.frame_ms_ = frame_ms;
  track.size_ = static_cast<std::size_t>(count);
  track.duration_ms_ = static_cast<double>(count) * frame_ms;
  track.round_trip_ms_ = static_cast<double>(RoundTripSteps(track.size_)) * frame_ms;
  track.exact_ = IsExact(frame_ms);
  track.wrap_ = wrap;
  if (!std::isfinite(track.round_trip_ms_)) {
    return InvalidArgument("strip.frame_ms: the total of {} frames must not overflow, got {}",
                           count, frame_ms);
  }
  return track;
}

int FrameTrack::At(double time_ms, Wrap wrap) const {
  const bool returns = wrap == Wrap::kPingPong;
  const double period_ms = returns ? round_trip_ms_ : duration_ms_;
  // A ping-pong is a loop over the round trip. Mirroring time would hand each boundary on the way
  // back to the wrong frame.
  const double folded_ms =
      Fold(returns ? Wrap::kLoop : wrap, Nudged(time_ms, period_ms), period_ms);
  const std::size_t steps = returns ? RoundTripSteps(size_) : size_;
  const std::size_t frame = FrameOfStep(std::min(StepAt(folded_ms), steps - 1), size_);
  return list_ ? list_->cells[frame] : first_ + static_cast<int>(frame);
}

bool FrameTrack::Done(double time_ms, Wrap wrap) const {
  return wrap == Wrap::kClamp && Nudged(time_ms, duration_ms_) >= duration_ms_;
}

Box<int> FrameTrack::Bounds() const {
  if (!list_) return {first_, first_ + static_cast<int>(size_ - 1)};
  const auto [least, greatest] = std::minmax_element(list_->cells.begin(), list_->cells.end());
  return {*least, *greatest};
}

std::optional<double> FrameTrack::OnTheWayBack(double time_ms) const {
  const std::size_t frame = StepAt(Fold(Wrap::kClamp, Nudged(time_ms, duration_ms_), duration_ms_));
  if (frame == 0 || frame + 1 >= size_) return std::nullopt;
  const auto start_ms = [&](std::size_t step) {
    return list_ ? list_->step_starts_ms.view().knots[step] : static_cast<double>(step) * frame_ms_;
  };
  return start_ms(RoundTripSteps(size_) - frame) + std::max(0.0, time_ms - start_ms(frame));
}

// Moves a time on by as much as rounding may have set it back from a boundary.
double FrameTrack::Nudged(double time_ms, double period_ms) const {
  if (exact_ || !std::isfinite(time_ms)) return time_ms;
  // A negative time is taken from the period, and so is rounded as coarsely as that.
  const double coarsest_ms = time_ms < 0 ? std::max(-time_ms, period_ms) : time_ms;
  return time_ms + coarsest_ms * kBoundarySlack;
}

std::size_t FrameTrack::StepAt(double folded_ms) const {
  if (list_) return list_->step_starts_ms.Find(folded_ms);
  return static_cast<std::size_t>(folded_ms / frame_ms_);
}

}  // namespace curvecast
