#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "curvecast/core/curves/spline_spec.h"
#include "curvecast/core/math/box.h"
#include "curvecast/core/math/vec.h"
#include "curvecast/core/motion/mover.h"
#include "curvecast/core/result.h"
#include "curvecast/core/tracks/key.h"
#include "curvecast/core/tracks/wrap.h"

namespace curvecast::golden {

inline constexpr Wrap kWraps[] = {Wrap::kClamp, Wrap::kLoop, Wrap::kPingPong};

// One section of the corpus: seeded inputs go out, and the bits of the answers come in.
//
// Compilers evaluate arguments and operands in different orders. So draw one number per statement,
// or several in a braced list.
class Corpus {
 public:
  // Without `batched`, batches are answered by single calls, which must give the same bits.
  explicit Corpus(bool batched = true) : batched_(batched) {}

  [[nodiscard]] bool batched() const { return batched_; }
  [[nodiscard]] uint64_t hash() const { return hash_; }
  [[nodiscard]] uint64_t count() const { return count_; }

  int Below(int limit) { return static_cast<int>(Draw() % limit); }
  bool OneIn(int chances) { return Below(chances) == 0; }
  double Between(double low, double high) {
    return low + (high - low) * (static_cast<double>(Draw() >> 11) * 0x1p-53);
  }

  // Each coordinate is within `reach` of 0.
  template <BuiltInPoint T>
  T Within(double reach) {
    T point{};
    for (int axis = 0; axis < kDimensions<T>; ++axis)
      Component(point, axis) = Between(-reach, reach);
    return point;
  }

  // Places along an axis: its ends, far and unusable ones, a scatter around it, and an even sweep.
  std::vector<double> Along(double start, double end, int count) {
    const double span = end - start;
    std::vector<double> places = {start, end, -0.0, 1.8e12, -1e300, INFINITY, NAN};
    for (int i = 0; i < count; ++i) places.push_back(Between(start - span, end + 2 * span));
    for (int i = 0; i < count; ++i) places.push_back(start + span * i / count);
    return places;
  }

  template <typename... Answers>
  void Add(const Answers&... answers) {
    (AddOne(answers), ...);
  }

  void AddBits(uint64_t bits) {
    hash_ = Mix(hash_ + kStride) ^ bits;
    ++count_;
  }

  // Adds `single(place)` for each place, or else what `batch(places, answers)` gives.
  template <typename T, typename Single, typename Batch>
  void AddBatch(std::span<const double> places, Single single, Batch batch) {
    std::vector<T> answers(places.size());
    if (batched_) {
      batch(places, std::span(answers));
    } else {
      for (size_t i = 0; i < places.size(); ++i) answers[i] = single(places[i]);
    }
    for (const T& answer : answers) Add(answer);
  }

 private:
  // SplitMix64.
  static constexpr uint64_t kStride = 0x9e3779b97f4a7c15;
  static uint64_t Mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }
  uint64_t Draw() { return Mix(seed_ += kStride); }

  // Processors disagree on the sign of a NaN.
  void AddOne(double number) { AddBits(std::isnan(number) ? 1 : std::bit_cast<uint64_t>(number)); }
  template <int N>
  void AddOne(const Vec<N>& vector) {
    for (const double number : vector.at) AddOne(number);
  }
  template <typename T>
  void AddOne(const std::pair<T, T>& pair) {
    Add(pair.first, pair.second);
  }
  template <typename T>
  void AddOne(const Box<T>& box) {
    Add(box.min, box.max);
  }

  bool batched_;
  uint64_t seed_ = 0;
  uint64_t hash_ = 0;
  uint64_t count_ = 0;
};

// A refusal would leave a hole in the corpus, so it ends the program.
template <typename T>
T Must(Result<T> result) {
  if (!result) {
    std::fprintf(stderr, "The corpus was refused: %s\n", result.error().message.c_str());
    std::exit(1);
  }
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// Calls `visit` with a zero of each built-in point type.
template <typename Visit>
void ForEachPointType(Visit visit) {
  visit(0.0);
  visit(Vec2{});
  visit(Vec3{});
  visit(Vec4{});
}

// Variants 0 to kSplineVariants - 1 are every kind, open and closed.
inline constexpr int kSplineVariants = 14;

// Some splines have coincident points, and some lie far from the origin.
template <BuiltInPoint T>
SplineSpec<T> DrawSpline(Corpus& corpus, int variant) {
  SplineSpec<T> spec;
  spec.kind = static_cast<SplineKind>(variant / 2 % 7);
  spec.closed = variant % 2 == 1;
  const T origin = corpus.Within<T>(corpus.OneIn(4) ? 1e6 : 1);
  for (int i = 0; i < (spec.closed ? 6 : 7); ++i) {
    const bool repeats = i > 1 && corpus.OneIn(8);
    spec.points.push_back(repeats ? spec.points.back() : origin + corpus.Within<T>(100));
    if (spec.kind == SplineKind::kHermite) spec.tangents.push_back(corpus.Within<T>(200));
  }
  if (spec.kind == SplineKind::kCatmullRom) {
    if (!corpus.OneIn(3)) spec.alpha = corpus.Between(0, 1);
    spec.tangent_scale = corpus.Between(0.5, 1.5);
    spec.ends = static_cast<SplineEnds>(corpus.Below(2));
  }
  return spec;
}

template <BuiltInPoint T>
Path<T> DrawPath(Corpus& corpus, int variant) {
  const SplineSpec<T> spec = DrawSpline<T>(corpus, variant);
  const auto sometimes = [&](double low, double high) -> std::optional<double> {
    if (corpus.OneIn(3)) return std::nullopt;
    return corpus.Between(low, high);
  };
  PathDetails details;
  if (kDimensions<T> == 3) details.framing = static_cast<Framing>(corpus.Below(2));
  for (size_t i = 0; i < spec.points.size(); ++i) {
    if (kDimensions<T> == 3) details.roll.push_back(sometimes(-2, 2));
    details.width_left.push_back(sometimes(0, 9));
    details.width_right.push_back(sometimes(0, 9));
  }
  return Must(Path<T>::Create(spec, details));
}

// Every interpolation, with jumps, and with weights that are plain, 0, 1 or in between.
template <BuiltInPoint T>
std::vector<Key<T>> DrawKeys(Corpus& corpus, int count, double reach) {
  const auto weight = [&] { return corpus.OneIn(3) ? corpus.Below(2) : corpus.Between(0, 1); };
  std::vector<Key<T>> keys;
  double time_ms = corpus.Between(-500, 500);
  for (int i = 0; i < count; ++i) {
    Key<T> key = {time_ms,
                  corpus.Within<T>(reach),
                  static_cast<Interp>(corpus.Below(5)),
                  static_cast<Ease>(corpus.Below(kEaseCount)),
                  corpus.Within<T>(reach / 100),
                  corpus.Within<T>(reach / 100)};
    if (corpus.OneIn(2)) key.in_weight = weight();
    if (corpus.OneIn(2)) key.out_weight = weight();
    keys.push_back(key);
    if (i == 0 || !corpus.OneIn(8)) time_ms += corpus.Between(1, 400);
  }
  return keys;
}

// The three timings take turns, each with what goes with it.
template <BuiltInPoint T>
MoverSpec DrawMover(Corpus& corpus, const Path<T>& path, int trial) {
  const double length = path.spline().length();
  MoverSpec spec;
  spec.start_ms = corpus.Between(-500, 500);
  if (trial % 3 == 0) {
    spec.speed = length * corpus.Between(0.3, 2);
  } else if (trial % 3 == 1) {
    spec.duration_ms = corpus.Between(500, 3000);
    if (corpus.OneIn(2)) spec.ease = static_cast<Ease>(corpus.Below(kEaseCount));
  } else {
    std::vector<Key<double>> keys = DrawKeys<double>(corpus, 5, 0.5);
    for (Key<double>& key : keys) key.value += 0.5;
    spec.progress =
        std::make_shared<Track<double>>(Must(Track<double>::Create(keys, Wrap::kClamp)));
  }
  spec.wrap = kWraps[corpus.Below(3)];
  if (spec.wrap != Wrap::kClamp) spec.repeat = corpus.Below(4);
  if (corpus.OneIn(3)) {
    spec.from_distance = length * corpus.Between(0, 0.4);
    spec.to_distance = length * corpus.Between(0.6, 1);
  } else if (!spec.progress && corpus.OneIn(2)) {
    spec.stops = {{2, corpus.Between(0, 300)}, {4, corpus.Between(0, 300)}};
  }
  spec.reverse = corpus.OneIn(3);
  if (corpus.OneIn(3)) spec.pace = Pace::kParameter;
  const bool has_sides = kDimensions<T> == 2 || kDimensions<T> == 3;
  if (has_sides && corpus.OneIn(2)) spec.side_offset = corpus.Between(-5, 5);
  const bool ends = spec.wrap == Wrap::kClamp || spec.repeat > 0;
  if (ends && corpus.OneIn(2)) spec.exit_speed = corpus.Between(0, 50);
  spec.markers = {{.point = 3}, {.distance = corpus.Between(0, length)}, {.distance = 0}};
  return spec;
}

// The sections.
void Elementary(Corpus& corpus);
void Quaternions(Corpus& corpus);
void Eases(Corpus& corpus);
void Tracks(Corpus& corpus);
void Rotations(Corpus& corpus);
void FrameTracks(Corpus& corpus);
void Splines(Corpus& corpus);
void Bakes(Corpus& corpus);
void NearestPlaces(Corpus& corpus);
void Paths(Corpus& corpus);
void Movers(Corpus& corpus);
void Events(Corpus& corpus);
void Pacings(Corpus& corpus);
void Edits(Corpus& corpus);
void Playheads(Corpus& corpus);
void Cameras(Corpus& corpus);
void MoverBatches(Corpus& corpus);
void Ribbons(Corpus& corpus);
void Reductions(Corpus& corpus);
void Searches(Corpus& corpus);
void Corners(Corpus& corpus);
void Loops(Corpus& corpus);
void ShortTurns(Corpus& corpus);
void Routes(Corpus& corpus);
void Sequences(Corpus& corpus);
void Driving(Corpus& corpus);
void Steerings(Corpus& corpus);
void Networks(Corpus& corpus);
void Shots(Corpus& corpus);

}  // namespace curvecast::golden
