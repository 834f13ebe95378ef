// Hashes the corpus by single calls and on each vector target that this machine has, and compares
// the hashes with those recorded for this evaluator version.
//
//   same_bits FOLDER            FOLDER holds the records
//   same_bits FOLDER --record   also writes this version's record, if it has none

#include <fmt/core.h>

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "curvecast/core/math/internal/highway_targets.h"
#include "curvecast/core/version.h"
#include "curvecast/tests/golden/corpus.h"
// Highway must come after the choice of targets.
#include <hwy/targets.h>

namespace curvecast::golden {
namespace {

constexpr std::pair<const char*, void (*)(Corpus&)> kSections[] = {
    {"elementary", Elementary},
    {"quaternions", Quaternions},
    {"eases", Eases},
    {"tracks", Tracks},
    {"rotations", Rotations},
    {"frame-tracks", FrameTracks},
    {"splines", Splines},
    {"bakes", Bakes},
    {"nearest", NearestPlaces},
    {"paths", Paths},
    {"movers", Movers},
    {"events", Events},
    {"pacing", Pacings},
    {"edits", Edits},
    {"playheads", Playheads},
    {"cameras", Cameras},
    {"mover-batches", MoverBatches},
    {"ribbons", Ribbons},
    {"reductions", Reductions},
    {"searches", Searches},
    {"corners", Corners},
    {"loops", Loops},
    {"short-turns", ShortTurns},
    {"routes", Routes},
    {"driving", Driving},
    {"steering", Steerings},
    {"networks", Networks},
    {"shots", Shots},
    {"sequences", Sequences},
};

// Not with fmt, which pads nothing in the WebAssembly build.
std::string LineOf(const char* name, unsigned long long hash, unsigned long long count) {
  char line[80];
  std::snprintf(line, sizeof(line), "%-13s %016llx %7llu\n", name, hash, count);
  return line;
}

// A line for each section, with its hash and its count of numbers, and then one for them all.
std::string Hashes(bool batched) {
  std::string lines;
  Corpus all;
  uint64_t count = 0;
  for (const auto& [name, run] : kSections) {
    Corpus corpus(batched);
    run(corpus);
    lines += LineOf(name, corpus.hash(), corpus.count());
    all.AddBits(corpus.hash());
    count += corpus.count();
  }
  return lines + LineOf("all", all.hash(), count);
}

// Prints the hash of the whole, after those of any sections that differ.
bool Compare(std::string_view path, const std::string& hashes, const std::string& record) {
  for (std::string_view rest = hashes; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size() + 1);
    const bool same = record.find(line) != std::string::npos;
    if (same && !line.starts_with("all ")) continue;
    fmt::print("{:13} {}  {}\n", path, line, same ? "ok" : "DIFFERS");
  }
  return hashes == record;
}

bool CompareVectorTargets(const std::string& record) {
#ifdef HWY_COMPILE_ONLY_STATIC
  return Compare(hwy::TargetName(HWY_STATIC_TARGET), Hashes(true), record);
#else
  bool same = true;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    same &= Compare(hwy::TargetName(target), Hashes(true), record);
  }
  return same;
#endif
}

// The C library's files, since WebAssembly's C++ library has no file streams.
std::optional<std::string> ReadRecord(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return std::nullopt;
  std::string text;
  for (int c = std::fgetc(file); c != EOF; c = std::fgetc(file)) text += static_cast<char>(c);
  std::fclose(file);
  return text;
}

void WriteRecord(const std::string& path, const std::string& hashes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return;
  std::fputs(hashes.c_str(), file);
  std::fclose(file);
}

int Run(std::string_view folder, bool may_record) {
  const std::string file = fmt::format("{}/evaluator-{}.txt", folder, kEvaluatorVersion);
  const std::string hashes = Hashes(false);
  if (may_record && !ReadRecord(file)) WriteRecord(file, hashes);
  const auto record = ReadRecord(file);
  if (!record) {
    fmt::print("{}Cannot read {}. For a new version, write it with --record.\n", hashes, file);
    return 1;
  }
  const bool singly = Compare("single calls", hashes, *record);
  if (CompareVectorTargets(*record) && singly) return 0;
  fmt::print(
      "The bits differ from those in {}.\nIf answers are meant to change, raise kEvaluatorVersion "
      "in core/version.h, and run ./dev same-bits record.\n",
      file);
  return 1;
}

}  // namespace
}  // namespace curvecast::golden

int main(int argc, char** argv) {
  const bool may_record = argc == 3 && std::string_view(argv[2]) == "--record";
  if (argc == 2 || may_record) return curvecast::golden::Run(argv[1], may_record);
  std::fputs("Usage: same_bits FOLDER [--record]\n", stderr);
  return 2;
}
