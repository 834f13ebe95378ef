#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "curvecast/core/math/box.h"
#include "curvecast/core/math/internal/bucket_index.h"
#include "curvecast/core/result.h"
#include "curvecast/core/tracks/internal/key_checks.h"
#include "curvecast/core/tracks/internal/piece.h"
#include "curvecast/core/tracks/internal/track_cursor.h"
#include "curvecast/core/tracks/key.h"
#include "curvecast/core/tracks/wrap.h"

// Keyframe tracks: a value over time. TrackView reads keys that you keep, and Track compiles its
// own copy for speed. They give the same bits, and these rules hold for both:
//
// - A key's time gives its value bit for bit, or normalised in a rotation track. Two keys at one
//   time make a jump, and the later one owns that instant. One key is a constant.
// - The wrap counts from the first key, in both directions. Before the first key, kClamp gives that
//   key's value, even if a jump follows at once.
// - A time that is NaN, or infinite and not clamped, reads as start_ms().
// - Sampling allocates nothing, and any number of threads may sample at once.
//
// Tracks of double, Vec2, Vec3 and Vec4 are evaluated inside the library, so their bits do not
// depend on your compiler flags.

namespace curvecast {
namespace internal {
struct Parts;

// A key, and how far the track is from there to the next.
struct PlaceInTrack {
  std::size_t key;
  double fraction;
};
}  // namespace internal

// A track over your own keys, which must outlive it and stay as they are. It uses no heap, and
// finds a key by binary search.
template <Point T>
class TrackView {
 public:
  // Fails if there are no keys, if their times go back, if a weight is not from 0 to 1, if a
  // rotation is zero or not a Vec4, or if a number is not finite or would overflow between two
  // keys.
  [[nodiscard]] static Result<TrackView> Create(std::span<const Key<T>> keys, Wrap wrap,
                                                TrackOptions options = {});

  [[nodiscard]] T At(double time_ms) const { return At(time_ms, wrap_); }
  [[nodiscard]] T At(double time_ms, Wrap wrap) const;

  // Sets values[i] to At(times_ms[i]), as far as the shorter of the two goes.
  void At(std::span<const double> times_ms, std::span<T> values) const {
    At(times_ms, values, wrap_);
  }
  void At(std::span<const double> times_ms, std::span<T> values, Wrap wrap) const;

  // The change per millisecond just after `time_ms`, so the outgoing side at a key. It is negated
  // on the way back, and 0 outside a clamped track and from its end on. A jump adds nothing. Where
  // the curve stands upright it is large but finite.
  [[nodiscard]] T Rate(double time_ms) const { return Rate(time_ms, wrap_); }
  [[nodiscard]] T Rate(double time_ms, Wrap wrap) const;

  // The least and the greatest value on each axis, to within rounding, with any overshoot.
  [[nodiscard]] Box<T> Bounds() const requires BuiltInPoint<T>;

  // The time of key `i`, which is less than size().
  [[nodiscard]] double KeyTimeMs(std::size_t i) const { return keys_[i].time_ms; }

  [[nodiscard]] std::span<const Key<T>> keys() const { return keys_; }
  [[nodiscard]] double start_ms() const { return keys_.front().time_ms; }
  [[nodiscard]] double end_ms() const { return keys_.back().time_ms; }
  [[nodiscard]] double duration_ms() const { return end_ms() - start_ms(); }
  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] Wrap wrap() const { return wrap_; }
  [[nodiscard]] bool rotation() const { return options_.rotation; }

 private:
  TrackView(std::span<const Key<T>> keys, Wrap wrap, TrackOptions options)
      : keys_(keys), wrap_(wrap), options_(options) {}

  // The last key at or before `time_ms`, which is not before the start.
  [[nodiscard]] std::size_t Find(double time_ms) const {
    const auto started = [&](const Key<T>& key) { return key.time_ms <= time_ms; };
    return std::partition_point(keys_.begin(), keys_.end(), started) - keys_.begin() - 1;
  }

  std::span<const Key<T>> keys_;
  Wrap wrap_;
  TrackOptions options_;
};

// A track that owns its data, and finds a key in constant time. Its members mean what TrackView's
// do. Batches of the built-in types run on vector instructions.
template <Point T>
class Track {
 public:
  [[nodiscard]] static Result<Track> Create(std::span<const Key<T>> keys, Wrap wrap,
                                            TrackOptions options = {});

  [[nodiscard]] T At(double time_ms) const { return At(time_ms, wrap_); }
  [[nodiscard]] T At(double time_ms, Wrap wrap) const;

  void At(std::span<const double> times_ms, std::span<T> values) const {
    At(times_ms, values, wrap_);
  }
  void At(std::span<const double> times_ms, std::span<T> values, Wrap wrap) const;

  [[nodiscard]] T Rate(double time_ms) const { return Rate(time_ms, wrap_); }
  [[nodiscard]] T Rate(double time_ms, Wrap wrap) const;

  [[nodiscard]] Box<T> Bounds() const requires BuiltInPoint<T>;

  [[nodiscard]] double KeyTimeMs(std::size_t i) const { return pieces_[i].start_ms; }

  [[nodiscard]] double start_ms() const { return pieces_.front().start_ms; }
  [[nodiscard]] double end_ms() const { return end_ms_; }
  [[nodiscard]] double duration_ms() const { return end_ms() - start_ms(); }
  [[nodiscard]] std::size_t size() const { return pieces_.size(); }
  [[nodiscard]] Wrap wrap() const { return wrap_; }
  [[nodiscard]] bool rotation() const { return pieces_.front().rotation; }

 private:
  friend struct internal::Parts;

  Track() = default;
  [[nodiscard]] Result<> Build(std::span<const Key<T>> keys, Wrap wrap, TrackOptions options,
                               internal::Stages& stages);

  // Whether it is all plain polynomials.
  [[nodiscard]] bool is_plain() const { return !rotation() && !is_eased_or_weighted_; }

  [[nodiscard]] internal::PlaceInTrack Locate(double time_ms, Wrap wrap) const {
    const internal::BucketIndex::View keys = index_.view();
    if (!(time_ms >= keys.origin && time_ms < end_ms_)) {
      if (wrap == Wrap::kClamp && time_ms < keys.origin) return {0, 0};
      time_ms = FoldBetween(wrap, time_ms, keys.origin, end_ms_);
    }
    const std::size_t key = keys.Find(time_ms);
    return {key, pieces_[key].Fraction(time_ms)};
  }
  // The piece of the usual case, which needs no call: the time is within a track of plain
  // polynomials, and no keys crowd there. Null for any other.
  [[nodiscard, gnu::always_inline]] const internal::Piece<T>* PlainPieceAt(double time_ms) const {
    const internal::BucketIndex::View keys = index_.view();
    if (!(time_ms > keys.origin && time_ms < plain_until_ms_)) return nullptr;
    const std::size_t key = keys.Guess(time_ms, keys.BucketOf(time_ms));
    return time_ms < keys.knots[key + 1] ? &pieces_[key] : nullptr;
  }
  [[nodiscard, gnu::noinline]] T AnyValueAt(double time_ms, Wrap wrap) const;
  // At, which also aims a cursor that serves this track alone, if the track suits one.
  [[nodiscard]] T SampleAndAim(double time_ms, internal::TrackCursor& cursor) const;

  std::vector<internal::Piece<T>> pieces_;  // One for each key.
  std::vector<internal::Weights> weights_;  // One for each key.
  internal::BucketIndex index_;             // Over the keys' times.
  double end_ms_ = 0;
  // The end if it is plain, or else minus infinity, so that one comparison tests both.
  double plain_until_ms_ = 0;
  Wrap wrap_{};
  bool is_eased_or_weighted_ = false;
};

// The rest is implementation, which is here for types of your own.

namespace internal {

// These two sample on vector instructions. `values` has room for all of the times, and a clamped
// time before the start reads as the start.
//
// For a track of linear and plain cubic pieces, and not of rotations. It leaves a few times at the
// end, and returns how many it did.
template <BuiltInPoint T>
std::size_t SampleLeading(std::span<const Piece<T>> pieces, const BucketIndex& index, Wrap wrap,
                          std::span<const double> times_ms, T* values);
// For any other.
template <BuiltInPoint T>
void SampleShaped(std::span<const Piece<T>> pieces, const Weights* weights,
                  const BucketIndex& index, Wrap wrap, std::span<const double> times_ms, T* values);

// FoldBetween for each of the times.
void FoldAll(Wrap wrap, std::span<const double> times_ms, double start_ms, double end_ms,
             double* folded_ms);

// The time whose piece a track plays next, when it is at `folded_ms` and moves in `direction`.
inline double JustAhead(double folded_ms, int direction, double start_ms) {
  return direction < 0 ? std::nextafter(folded_ms, start_ms) : folded_ms;
}

// The change per millisecond, when `piece` plays in `direction`.
template <Point T>
T DirectedRate(const Piece<T>& piece, const Weights& weights, double folded_ms, int direction) {
  // Starting from +0 keeps -0 out of the answer.
  const T zero = piece.value * 0.0 - piece.value * 0.0;
  if (direction == 0) return zero;
  const T rate = RateAt(piece, &weights, piece.Fraction(folded_ms)) / piece.length_ms;
  return direction > 0 ? zero + rate : zero - rate;
}

}  // namespace internal

template <Point T>
Result<TrackView<T>> TrackView<T>::Create(std::span<const Key<T>> keys, Wrap wrap,
                                          TrackOptions options) {
  internal::Stages all;
  if (auto checked = internal::CheckKeys(keys, options, all); !checked) return Forward(checked);
  return TrackView(keys, wrap, options);
}

template <Point T>
T TrackView<T>::At(double time_ms, Wrap wrap) const {
  const bool waiting = wrap == Wrap::kClamp && time_ms < start_ms();
  const double folded_ms = FoldBetween(wrap, time_ms, start_ms(), end_ms());
  const std::size_t i = waiting ? 0 : Find(folded_ms);
  const internal::Piece<T> piece = internal::MakePiece(keys_, i, options_);
  const internal::Weights weights = internal::WeightsOf(keys_, i);
  return internal::ValueAt(piece, &weights, piece.Fraction(folded_ms));
}

template <Point T>
T TrackView<T>::Rate(double time_ms, Wrap wrap) const {
  const int direction = FoldDirection(wrap, time_ms, start_ms(), end_ms());
  const double folded_ms = FoldBetween(wrap, time_ms, start_ms(), end_ms());
  const std::size_t i = Find(internal::JustAhead(folded_ms, direction, start_ms()));
  return internal::DirectedRate(internal::MakePiece(keys_, i, options_),
                                internal::WeightsOf(keys_, i), folded_ms, direction);
}

template <Point T>
void TrackView<T>::At(std::span<const double> times_ms, std::span<T> values, Wrap wrap) const {
  const std::size_t count = std::min(times_ms.size(), values.size());
  for (std::size_t i = 0; i < count; ++i) values[i] = At(times_ms[i], wrap);
}

template <Point T>
Result<Track<T>> Track<T>::Create(std::span<const Key<T>> keys, Wrap wrap, TrackOptions options) {
  Track track;
  internal::Stages all;
  if (auto built = track.Build(keys, wrap, options, all); !built) return Forward(built);
  return track;
}

template <Point T>
Result<> Track<T>::Build(std::span<const Key<T>> keys, Wrap wrap, TrackOptions options,
                         internal::Stages& stages) {
  if (auto checked = internal::CheckKeys(keys, options, stages); !checked) return checked;
  wrap_ = wrap;
  end_ms_ = keys.back().time_ms;
  pieces_.reserve(keys.size());
  weights_.reserve(keys.size());
  index_.Reserve(keys.size());
  for (const std::size_t i : stages.Loop(keys.size(), 180)) {
    pieces_.push_back(internal::MakePiece(keys, i, options));
    weights_.push_back(internal::WeightsOf(keys, i));
    index_.Add(keys[i].time_ms);
    is_eased_or_weighted_ |= pieces_.back().form > internal::Form::kCubic;
  }
  index_.Finish(stages);
  plain_until_ms_ = is_plain() ? end_ms_ : -HUGE_VAL;
  return {};
}

template <Point T>
T Track<T>::At(double time_ms, Wrap wrap) const {
  const internal::Piece<T>* const piece = PlainPieceAt(time_ms);
  const double fraction = piece != nullptr ? piece->Fraction(time_ms) : 0;
  return fraction > 0 ? piece->AtProgress(fraction) : AnyValueAt(time_ms, wrap);
}

template <Point T>
T Track<T>::AnyValueAt(double time_ms, Wrap wrap) const {
  const auto [key, fraction] = Locate(time_ms, wrap);
  return internal::ValueAt(pieces_[key], &weights_[key], fraction);
}

template <Point T>
T Track<T>::SampleAndAim(double time_ms, internal::TrackCursor& cursor) const {
  const auto [key, fraction] = Locate(time_ms, wrap_);
  if (is_plain() && key + 1 < size())
    cursor.Aim(&pieces_[key], time_ms, wrap_, start_ms(), end_ms_);
  return internal::ValueAt(pieces_[key], &weights_[key], fraction);
}

template <Point T>
T Track<T>::Rate(double time_ms, Wrap wrap) const {
  const int direction = FoldDirection(wrap, time_ms, start_ms(), end_ms());
  const double folded_ms = FoldBetween(wrap, time_ms, start_ms(), end_ms());
  const std::size_t i = index_.Find(internal::JustAhead(folded_ms, direction, start_ms()));
  return internal::DirectedRate(pieces_[i], weights_[i], folded_ms, direction);
}

template <Point T>
void Track<T>::At(std::span<const double> times_ms, std::span<T> values, Wrap wrap) const {
  const std::size_t count = std::min(times_ms.size(), values.size());
  std::size_t done = 0;
  if constexpr (BuiltInPoint<T>) {
    // Only a jump at the very start makes the times before it differ from the start itself.
    const bool opens_with_jump = size() > 1 && pieces_[1].start_ms == start_ms();
    // For so few, setting up costs more than it saves.
    if (count >= 8 && (wrap != Wrap::kClamp || !opens_with_jump)) {
      times_ms = times_ms.first(count);
      if (!is_plain()) {
        return internal::SampleShaped<T>(pieces_, weights_.data(), index_, wrap, times_ms,
                                         values.data());
      }
      done = internal::SampleLeading<T>(pieces_, index_, wrap, times_ms, values.data());
    }
  }
  for (std::size_t i = done; i < count; ++i) values[i] = At(times_ms[i], wrap);
}

extern template class TrackView<double>;
extern template class TrackView<Vec2>;
extern template class TrackView<Vec3>;
extern template class TrackView<Vec4>;
extern template class Track<double>;
extern template class Track<Vec2>;
extern template class Track<Vec3>;
extern template class Track<Vec4>;

}  // namespace curvecast
