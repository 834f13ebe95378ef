#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <exception>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "curvecast/tests/bench/comparison.h"

namespace curvecast::bench {
namespace {

// Many short rounds give each side a fair chance of a quiet moment on a busy machine.
constexpr int kRounds = 21;
constexpr double kSecondsPerRound = 0.04;

constexpr std::string_view kUsage =
    "Usage: curvecast-bench [--filter=TEXT] [--list]\n"
    "Measures each row beside its baseline, and says which targets are met.\n"
    "  --filter=TEXT   only the rows whose name contains TEXT, in any case\n"
    "  --list          print the names of the rows, and measure nothing\n";

struct Outcome {
  bool met;
  std::string details;
};

struct Row {
  std::string name;
  std::function<Outcome()> run;
};

std::vector<Row>& Rows() {
  static std::vector<Row> rows;
  return rows;
}

// Keeps the least time per iteration of each benchmark, and prints nothing.
class BestTimes : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.error_occurred) {
        error = run.error_message;
        continue;
      }
      const double taken = run.real_accumulated_time / static_cast<double>(run.iterations);
      double& best = seconds.try_emplace(run.run_name.function_name, taken).first->second;
      best = std::min(best, taken);
    }
  }

  std::map<std::string, double> seconds;
  std::string error;
};

std::string Duration(double seconds) {
  if (seconds < 1e-6) return fmt::format("{:.2f} ns", seconds * 1e9);
  if (seconds < 1e-3) return fmt::format("{:.2f} us", seconds * 1e6);
  return fmt::format("{:.2f} ms", seconds * 1e3);
}

Outcome Judge(double figure, std::string_view unit, Target target) {
  const bool at_least = target.side == Target::Side::kAtLeast;
  return {at_least ? figure >= target.bound : figure <= target.bound,
          fmt::format("{:.2f} {} (target: at {} {})", figure, unit, at_least ? "least" : "most",
                      target.bound)};
}

void Register(const char* name, const std::function<void(benchmark::State&)>& function) {
  benchmark::RegisterBenchmark(name, function)->UseRealTime()->MinTime(kSecondsPerRound);
}

Outcome Compare(const Comparison& row) {
  Register("work", row.work);
  Register("baseline", row.baseline);
  BestTimes best;
  for (int round = 0; round < kRounds; ++round) {
    benchmark::RunSpecifiedBenchmarks(&best, ".");
    if (!best.error.empty()) return {false, "failed: " + best.error};
  }
  const double work = best.seconds.at("work") / row.queries;
  const double baseline = best.seconds.at("baseline") / row.queries;
  Outcome outcome = row.target.side == Target::Side::kAtLeast
                        ? Judge(baseline / work, "times faster", row.target)
                        : Judge(work / baseline, "times its time", row.target);
  outcome.details = fmt::format("{} against {} for {}: {}", Duration(work), Duration(baseline),
                                row.baseline_name, outcome.details);
  return outcome;
}

Outcome Run(const Row& row) {
  Outcome outcome;
  try {
    outcome = row.run();
  } catch (const std::exception& error) {
    outcome = {false, fmt::format("failed: {}", error.what())};
  }
  // This also stops the row's servers.
  benchmark::ClearRegisteredBenchmarks();
  return outcome;
}

bool Contains(std::string_view text, std::string_view part) {
  const auto same = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

int Main(const std::vector<std::string_view>& arguments) {
  constexpr std::string_view kFilterFlag = "--filter=";
  std::string_view filter;
  bool list = false;
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(kFilterFlag)) {
      filter = argument.substr(kFilterFlag.size());
    } else if (argument == "--list") {
      list = true;
    } else if (argument == "--help") {
      fmt::print("{}", kUsage);
      return 0;
    } else {
      fmt::print(stderr, "Unknown argument {}\n{}", argument, kUsage);
      return 2;
    }
  }

  std::vector<Row> rows = Rows();
  std::erase_if(rows, [&](const Row& row) { return !Contains(row.name, filter); });
  if (rows.empty()) {
    fmt::print(stderr, "No row's name contains \"{}\". --list prints the names.\n", filter);
    return 2;
  }
  int met = 0;
  for (const Row& row : rows) {
    fmt::print("{}\n", row.name);
    if (list) continue;
    std::fflush(stdout);
    const Outcome outcome = Run(row);
    fmt::print("  {:6}  {}\n", outcome.met ? "met" : "MISSED", outcome.details);
    met += outcome.met ? 1 : 0;
  }
  if (!list) fmt::print("{} of {} targets met\n", met, rows.size());
  return 0;
}

}  // namespace

bool AddComparison(Comparison comparison) {
  std::string name = comparison.name;
  return AddComparison(std::move(name), [row = std::move(comparison)] { return row; });
}

bool AddComparison(std::string name, std::function<Comparison()> prepare) {
  Rows().push_back({std::move(name), [make = std::move(prepare)] { return Compare(make()); }});
  return true;
}

bool AddFigure(Figure figure) {
  std::string name = figure.name;
  Rows().push_back({std::move(name), [row = std::move(figure)] {
                      return Judge(row.measure(), row.unit, row.target);
                    }});
  return true;
}

}  // namespace curvecast::bench

int main(int argc, char** argv) { return curvecast::bench::Main({argv + 1, argv + argc}); }
