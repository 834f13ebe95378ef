#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <memory>
#include <string>

// The rows of the benchmark program. Any file under this folder adds its own:
//
//   const bool kBakeRow = AddComparison({.name = "Even bake",
//                                      .work = BakeEvenly,
//                                      .baseline_name = "chord table",
//                                      .baseline = BakeFromChords,
//                                      .target = TimesFaster(8)});

namespace curvecast::bench {

// A bound on a figure.
struct Target {
  enum class Side { kAtLeast, kAtMost };
  Side side;
  double bound;
};

constexpr Target AtLeast(double bound) { return {Target::Side::kAtLeast, bound}; }
constexpr Target AtMost(double bound) { return {Target::Side::kAtMost, bound}; }

// For a comparison: at least `ratio` times as fast as the baseline, or at most so much slower.
constexpr Target TimesFaster(double ratio) { return AtLeast(ratio); }
constexpr Target TimesItsTime(double ratio) { return AtMost(ratio); }

// Work that is timed beside a baseline. Both are Google Benchmark functions, of which one iteration
// does the same job. They take turns for several rounds, and the best wall time of each counts.
struct Comparison {
  std::string name;
  std::function<void(benchmark::State&)> work;
  std::string baseline_name;
  std::function<void(benchmark::State&)> baseline;
  Target target;
  // How many queries an iteration answers. Times are printed per query.
  double queries = 1;
};

// A comparison of two methods of one Rig, which is built when the row's turn comes and may hold
// servers. One call of either does the same job. An exception fails the row.
template <typename Rig>
struct RigComparison {
  std::string name;
  void (Rig::*work)();
  std::string baseline_name;
  void (Rig::*baseline)();
  Target target;
  double queries = 1;
};

// A figure that the row measures itself, such as bytes per segment.
struct Figure {
  std::string name;
  std::function<double()> measure;
  std::string unit;
  Target target;
};

// All return true, so that a constant at namespace scope can add a row before main starts.
bool AddComparison(Comparison comparison);
bool AddComparison(std::string name, std::function<Comparison()> prepare);
bool AddFigure(Figure figure);

template <typename Rig>
bool AddComparison(const RigComparison<Rig>& row) {
  return AddComparison(row.name, [row] {
    const auto timed = [rig = std::make_shared<Rig>()](void (Rig::*job)()) {
      return [rig, job](benchmark::State& state) {
        for ([[maybe_unused]] const auto iteration : state) (*rig.*job)();
      };
    };
    return Comparison{row.name,   timed(row.work), row.baseline_name, timed(row.baseline),
                      row.target, row.queries};
  });
}

}  // namespace curvecast::bench
