#include <gmock/gmock.h>

#include "curvecast/client/client.h"
#include "curvecast/tests/e2e/cli_fixture.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kRoads = R"({"assets": [
  {"name": "roads/flat", "spline": {"kind": "LINEAR", "points": [
    {"position": [0, 0], "width_left": 1, "width_right": 2}, {"position": [8, 0]}]}},
  {"name": "roads/deep", "spline": {"kind": "LINEAR", "points": [
    {"position": [0, 5, 0]}, {"position": [0, 5, 8]}]}},
  {"name": "roads/gate", "track": {"keys": [{"value": [0, 0]}]}}
]})";

TEST_F(Cli, RibbonGivesEdgesAndAMesh) {
  Ask({"put", Write("roads.json", kRoads)});
  EXPECT_EQ(Run({"ribbon", "roads/flat", "--spacing=4", "--format=csv"}).out,
            "distance,left.x,left.y,right.x,right.y\n0,0,1,0,-2\n4,4,1,4,-2\n8,8,1,8,-2\n");
  EXPECT_EQ(Ask({"ribbon", "roads/deep", "--count=2", "--width=4"})["ribbons"], json::parse(R"([{
    "name": "roads/deep", "distance": [0, 8],
    "left": [[2, 5, 0], [2, 5, 8]], "right": [[-2, 5, 0], [-2, 5, 8]],
    "normals": [[0, 1, 0], [0, 1, 0], [0, 1, 0], [0, 1, 0]],
    "uvs": [[0, 0], [1, 0], [0, 2], [1, 2]], "triangles": [[0, 1, 3], [0, 3, 2]]}])"));
}

TEST_F(Cli, RibbonJoinsItsPieces) {
  Ask({"put", Write("roads.json", kRoads)});
  const json ribbon = Ask({"ribbon", "roads/flat", "--count=8194"})["ribbons"][0];
  EXPECT_EQ(ribbon["left"].size(), 8194);
  ASSERT_EQ(ribbon["triangles"].size(), 2 * 8193);
  EXPECT_EQ(ribbon["triangles"][2 * 8191], json({16382, 16383, 16385}));
}

TEST_F(Cli, RibbonWritesTheSameMeshesFromAPack) {
  Ask({"put", Write("roads.json", kRoads)});
  const std::string folder = folder_.path().string();
  Ask({"export", "roads", "-o", folder + "/roads.pack"});
  Ask({"ribbon", "roads/deep", "--count=5", "--width=3", "-o", folder + "/served.glb"});
  const json packed = Ask({"ribbon", "-r", "roads", "--count=5", "--width=3", "--pack",
                           folder + "/roads.pack", "-o", folder + "/out/"});
  EXPECT_EQ(packed["assets"].size(), 2);
  const std::string served = ReadWholeFile(folder + "/served.glb");
  EXPECT_THAT(served, StartsWith("glTF"));
  EXPECT_EQ(ReadWholeFile(folder + "/out/roads/deep.glb"), served);
  EXPECT_EQ(Run({"ribbon", "roads/deep", "--count=5", "--width=3", "--format=glb"}).out, served);
}

TEST_F(Cli, RibbonRefusesWithTheCauseAndWritesNothing) {
  Ask({"put", Write("roads.json", kRoads)});
  const struct {
    Words words;
    const char* message;
  } cases[] = {
      {{"roads/flat"}, "exactly one of --count and --spacing"},
      {{"roads/none", "--count=2"}, "roads/none"},
      {{"roads/gate", "--count=2"}, "only a 2D or 3D spline has a ribbon, and this is a 2D track"},
      {{"roads/flat", "roads/deep", "--count=2"}, "\"roads/deep\": width_left: is required"},
      {{"roads/flat", "--count=500001"}, "at most 500000 cross-sections"},
      {{"roads/flat", "--count=2", "--width=2", "--width-left=1"}, "cannot go with"},
      {{"-r", "roads", "--count=2", "--format=csv"}, "holds one ribbon, not 2"},
  };
  const std::string file = folder_.path() / "road.glb";
  for (const auto& c : cases) {
    Words words = {"ribbon", "-o", file};
    words.insert(words.end(), c.words.begin(), c.words.end());
    const Finished done = Run(words);
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.err, HasSubstr(c.message));
    EXPECT_FALSE(std::filesystem::exists(file));
  }
}

TEST_F(Cli, RibbonCallFailsWithItsStatusBeforeAnyPiece) {
  Ask({"put", Write("roads.json", kRoads)});
  const Client client({.address = server_.address()});
  const struct {
    std::string job;
    ErrorCode code;
  } cases[] = {
      {"target {name: 'none'} count: 2", ErrorCode::kNotFound},
      {"target {name: 'roads/flat'}", ErrorCode::kInvalidArgument},
      {"target {name: 'roads/flat'} spacing: 1e-9", ErrorCode::kResourceExhausted},
  };
  for (const auto& c : cases) {
    const auto request = Parse<v1::BakeRibbonsRequest>(
        "jobs {target {name: 'roads/flat'} count: 2} jobs {" + c.job + "}");
    const Result<> baked = client.BakeRibbons(
        request, [](const auto&) -> Result<> { return Fail(ErrorCode::kAborted, "a piece came"); });
    ASSERT_FALSE(baked) << c.job;
    EXPECT_EQ(baked.error().code, c.code) << baked.error().message;
  }
}

}  // namespace
}  // namespace curvecast
