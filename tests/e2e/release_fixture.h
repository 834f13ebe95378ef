#pragma once

#include <gmock/gmock.h>

#include "curvecast/tests/e2e/cli_fixture.h"

namespace curvecast {

// A road 100 long with a marker at 40, a siding 30 long from there, a car at 10 a second, and a
// rig.
inline constexpr std::string_view kYard = R"({"assets": [
  {"name": "yard/road", "labels": {"a": "1", "b": "2", "c": "3", "d": "4", "e": "5"},
   "spline": {"kind": "LINEAR", "markers": [{"name": "exit", "distance": 40}], "points": [
    {"position": [0, 0], "channels": {"grip": 1, "limit": 2, "wet": 3}},
    {"position": [100, 0], "channels": {"grip": 1, "limit": 2, "wet": 3}}]}},
  {"name": "yard/siding", "spline": {"kind": "LINEAR", "points": [
    {"on": {"spline": "./road", "marker": "exit"}}, {"position": [40, 30]}]}},
  {"name": "yard/car", "mover": {"spline": "./road", "speed": 10}},
  {"name": "yard/rig", "camera_rig": {"view_size": [20, 10]}}
]})";

// For the commands that take a folder or a pack.
class Release : public Cli {
 protected:
  // Runs a command that fails if it asks for a server, since its token cannot be read.
  Finished Offline(Words words) {
    words.insert(words.begin(), ProgramPath("curvecast"));
    return RunProgram(
        words, {"CURVECAST_SERVER=" + server_.address(),
                "CURVECAST_TOKEN_FILE=" + At("no-such-token"), "XDG_STATE_HOME=" + At("state")});
  }

  nlohmann::json AskOffline(Words words) {
    words.emplace_back("--json");
    const Finished done = Offline(words);
    if (done.status != 0) throw std::runtime_error(done.err);
    return nlohmann::json::parse(done.out);
  }

  [[nodiscard]] std::string At(const std::string& name) const { return folder_.path() / name; }

  // Writes a file with one track that always has `value`.
  std::string WriteConstant(const std::string& file, const std::string& name, double value) {
    const nlohmann::json asset = {{"name", name}, {"track", {{"keys", {{{"value", {value}}}}}}}};
    return Write(file, asset.dump());
  }

  // The live names, with spaces between.
  std::string LiveNames() {
    std::string names;
    const nlohmann::json listed = Ask({"list"});
    for (const auto& asset : listed.at("assets")) {
      names += (names.empty() ? "" : " ") + asset.at("name").get<std::string>();
    }
    return names;
  }

  static void ExpectRefusal(const Finished& done, const std::string& cause) {
    EXPECT_EQ(done.status, 1) << cause;
    EXPECT_THAT(done.err, testing::HasSubstr(cause));
  }
};

}  // namespace curvecast
