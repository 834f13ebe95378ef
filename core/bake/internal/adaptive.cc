// A search has two stages. Bisection turns each stretch between breaks into a polyline that is far
// closer to the signal than was asked. Then the longest chords are taken that stay near every
// vertex of that polyline, and so near all of it.

#include "curvecast/core/bake/internal/adaptive.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "curvecast/core/internal/stopped.h"

namespace curvecast {
namespace {

// The shares of the tolerance. The polyline is held to the first at its probes, which leaves it
// twice that between them: enough for a cubic, a kink or a jump.
constexpr double kProbeShare = 1.0 / 32;
constexpr double kChordShare = 1 - 2 * kProbeShare;

// The least tolerance as a share of the values' size. The probes' share is then over 100 ulp.
constexpr double kFinestTolerance = 1e-12;

// How many vertices a chord may always span. Twice as many are kept.
constexpr size_t kWindow = 8192;

struct Vertex {
  double x;
  Signal::Probe probe;
};

Failure TooMuchWork() {
  return Fail(ErrorCode::kResourceExhausted,
              "takes too many samples for one request; raise it, or bake less at a time");
}

Result<> CheckLaps(const Breaks& breaks, double from, double to, uint64_t budget) {
  // Further out, the breaks of a lap run together.
  constexpr double kFarthestLap = 1e12;
  const double first = breaks.LapOf(from);
  const double last = breaks.LapOf(to);
  if (!(std::max(std::abs(first), std::abs(last)) <= kFarthestLap)) {
    return InvalidArgument("cannot be held more than {:g} laps from the start", kFarthestLap);
  }
  const double stretches = (std::abs(last - first) - 1) * static_cast<double>(breaks.last);
  if (stretches > static_cast<double>(budget)) return TooMuchWork();
  return {};
}

// Whether `between` is within `limit` of the chord from `a` to `b`. Lengths are scaled by the limit
// before they are squared, so that none overflows.
bool IsNearChord(const Vertex& a, const Vertex& b, const Vertex& between, double limit,
                 bool shape_only) {
  const Vec4 chord = (b.probe.value - a.probe.value) / limit;
  const Vec4 offset = (between.probe.value - a.probe.value) / limit;
  double share = (between.x - a.x) / (b.x - a.x);
  if (shape_only && Dot(chord, chord) > 0) {
    share = std::clamp(Dot(offset, chord) / Dot(chord, chord), 0.0, 1.0);
  }
  const Vec4 miss = offset - chord * share;
  return Dot(miss, miss) <= 1;
}

// The second stage.
class ChordPicker {
 public:
  ChordPicker(const Vertex& first, double limit, bool shape_only, const CoordinateSink& sink)
      : vertices_{first}, limit_(limit), shape_only_(shape_only), sink_(sink) {}

  Result<> Add(const Vertex& vertex) {
    vertices_.push_back(vertex);
    return vertices_.size() < 2 * kWindow ? Result<>() : PickUntil(kWindow);
  }

  Result<> Finish() { return PickUntil(1); }

 private:
  [[nodiscard]] bool Spans(size_t first, size_t last) const {
    if (last >= vertices_.size()) return false;
    for (size_t i = first + 1; i < last; ++i) {
      if (!IsNearChord(vertices_[first], vertices_[last], vertices_[i], limit_, shape_only_)) {
        return false;
      }
    }
    return true;
  }

  Result<> PickUntil(size_t vertices_left) {
    size_t first = 0;
    while (vertices_.size() - first > vertices_left) {
      size_t last = first + 1;
      size_t step = 1;
      for (; Spans(first, last + step); step *= 2) last += step;
      for (step /= 2; step > 0; step /= 2) last += Spans(first, last + step) ? step : 0;
      if (auto taken = sink_(vertices_[last].x); !taken) return taken;
      first = last;
    }
    vertices_.erase(vertices_.begin(), vertices_.begin() + static_cast<std::ptrdiff_t>(first));
    return {};
  }

  // The first has been handed over.
  std::vector<Vertex> vertices_;
  double limit_;
  bool shape_only_;
  const CoordinateSink& sink_;
};

// The first stage.
struct Bisector {
  const Signal& signal;
  double tolerance;
  uint64_t& budget;
  ChordPicker& picker;

  [[nodiscard]] Vertex At(double x) const {
    budget -= std::min<uint64_t>(budget, 1);
    return {x, signal.at(x)};
  }

  [[nodiscard]] bool IsStraight(const Vertex& a, const Vertex& b, int parts) const {
    double travel = a.probe.travel;
    for (int i = 1; i < parts; ++i) {
      const Vertex between = At(a.x + (b.x - a.x) / parts * i);
      if (std::abs(between.probe.travel - travel) > 1) return false;
      if (!IsNearChord(a, b, between, tolerance * kProbeShare, /*shape_only=*/false)) return false;
      travel = between.probe.travel;
    }
    return std::abs(b.probe.travel - travel) <= 1;
  }

  // Adds the vertices after `a`, up to and with `b`.
  Result<> Trace(const Vertex& a, const Vertex& b, int parts) const {
    if (budget == 0) return TooMuchWork();
    if (signal.stop.stop_requested()) return Stopped();
    const double middle_x = a.x + (b.x - a.x) / 2;
    if (middle_x == a.x || middle_x == b.x || IsStraight(a, b, parts)) return picker.Add(b);

    const Vertex middle = At(middle_x);
    for (const double component : middle.probe.value.at) {
      if (tolerance >= std::abs(component) * kFinestTolerance) continue;
      return InvalidArgument("must be at least {:g} of the values, which reach {:g}, got {}",
                             kFinestTolerance, component, tolerance);
    }
    const int half_parts = std::max(4, (parts + 1) / 2);
    if (auto traced = Trace(a, middle, half_parts); !traced) return traced;
    return Trace(middle, b, half_parts);
  }
};

}  // namespace

Result<> FindSamplesWithin(const Signal& signal, double from, double to, double tolerance,
                           uint64_t& budget, const CoordinateSink& sink) {
  if (auto checked = CheckLaps(signal.breaks, from, to, budget); !checked) return checked;
  if (auto taken = sink(from); !taken) return taken;
  Vertex here{from, signal.at(from)};
  ChordPicker picker(here, tolerance * kChordShare, signal.shape_only, sink);
  const Bisector bisector{signal, tolerance, budget, picker};
  while (here.x != to) {
    const Vertex next = bisector.At(signal.breaks.Next(here.x, to));
    if (auto traced = bisector.Trace(here, next, signal.parts); !traced) return traced;
    here = next;
  }
  return picker.Finish();
}

Result<> FindChanges(const Signal& signal, double from, double to, uint64_t& budget,
                     const CoordinateSink& sink) {
  if (auto checked = CheckLaps(signal.breaks, from, to, budget); !checked) return checked;
  const auto value_at = [&](double x) {
    budget -= std::min<uint64_t>(budget, 1);
    return signal.at(x).value;
  };
  if (auto taken = sink(from); !taken) return taken;
  Vec4 shown = value_at(from);
  double last_taken = from;
  for (double x = from; x != to;) {
    if (budget == 0) return TooMuchWork();
    if (signal.stop.stop_requested()) return Stopped();
    double before = x;
    x = signal.breaks.Next(x, to);
    double begins = before + (x - before) / 2;
    const Vec4 value = value_at(begins);
    if (value == shown) continue;
    // The break itself may show the old value: on the way back in time, or by rounding.
    if (value_at(before) == value) begins = before;
    for (double middle = before + (begins - before) / 2; middle != before && middle != begins;
         middle = before + (begins - before) / 2) {
      (value_at(middle) == value ? begins : before) = middle;
    }
    if (auto taken = sink(begins); !taken) return taken;
    shown = value;
    last_taken = begins;
  }
  return last_taken == to ? Result<>() : sink(to);
}

}  // namespace curvecast
