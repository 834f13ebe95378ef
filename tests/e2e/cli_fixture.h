#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "curvecast/tests/support/server_process.h"

namespace curvecast {

using Words = std::vector<std::string>;

// A 30 by 40 rectangle, a ramp from 0 to 10 over a second, and four frames of 100 ms.
inline constexpr std::string_view kLevel = R"({"assets": [
  {"name": "level/box", "spline": {"kind": "LINEAR", "closed": true, "points": [
    {"position": [0, 0]}, {"position": [30, 0]}, {"position": [30, 40]}, {"position": [0, 40]}]}},
  {"name": "level/ramp", "track": {"keys": [
    {"time_ms": 0, "value": [0]}, {"time_ms": 1000, "value": [10]}]}},
  {"name": "level10/walk", "frame_track": {"strip": {"count": 4, "frame_ms": 100}}}
]})";

// Runs the `curvecast` command against a server of its own.
class Cli : public testing::Test {
 protected:
  Finished Run(const Words& words) { return server_.Run(words); }

  // The JSON of a command that has to succeed.
  nlohmann::json Ask(Words words) {
    words.emplace_back("--json");
    const Finished done = Run(words);
    if (done.status != 0) throw std::runtime_error(done.err);
    return nlohmann::json::parse(done.out);
  }

  std::string Write(const std::string& name, std::string_view content) {
    return folder_.Write(name, content);
  }

  // Returns the file's path.
  std::string PutLevel() {
    std::string path = Write("level.json", kLevel);
    Ask({"put", path});
    return path;
  }

  // Puts a track that always has `value`, and returns the command's JSON.
  nlohmann::json PutConstant(const std::string& name, double value, Words flags = {}) {
    const nlohmann::json asset = {{"name", name}, {"track", {{"keys", {{{"value", {value}}}}}}}};
    flags.insert(flags.begin(), {"put", Write("constant.json", asset.dump())});
    return Ask(flags);
  }

  // The first number that `curvecast sample` gives.
  double Value(Words words) {
    words.insert(words.begin(), "sample");
    return Ask(words).at("samples").at(0).at("value").at(0);
  }

  ScratchFolder folder_;
  ServerProcess server_;
};

}  // namespace curvecast
