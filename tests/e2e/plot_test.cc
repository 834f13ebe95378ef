#include <gmock/gmock.h>

#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using testing::HasSubstr;
using testing::Not;

size_t Occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

class PlotCli : public testing::Test {
 protected:
  PlotCli() {
    const std::string file = folder_.Write("assets.json", R"({"assets": [
        {"name": "a/<script>&", "spline": {"kind": "LINEAR",
          "points": [{"position": [0, 0]}, {"position": [60, 0]}, {"position": [60, 60]}]}},
        {"name": "a/dot", "spline": {"points": [{"position": [3]}, {"position": [3]}]}},
        {"name": "a/car", "mover": {"spline": "./<script>&", "duration_ms": 600}},
        {"name": "a/door", "track": {"markers": [{"name": "</text>", "time_ms": 5}],
          "keys": [{"value": [0, 1]}, {"time_ms": 10, "value": [1, 1e308]}]}},
        {"name": "a/walk", "frame_track": {"strip": {"count": 3, "frame_ms": 10}}},
        {"name": "a/eye", "camera_rig": {"view_size": [16, 9]}}]})");
    EXPECT_EQ(server_.Run({"put", file}).err, "");
  }

  ScratchFolder folder_;
  ServerProcess server_;
};

TEST_F(PlotCli, DrawsASplineToScaleWithItsPointsAndTicks) {
  const std::string svg = server_.Run({"plot", "a/<script>&"}).out;
  EXPECT_THAT(svg, HasSubstr("a/&lt;script&gt;&amp;"));
  EXPECT_THAT(svg, HasSubstr("length 120"));
  // The area inside the axes is centred on (508, 336), and the path takes 90% of its 520 of height.
  EXPECT_THAT(svg, HasSubstr(R"(<circle cx="274.0" cy="570.0")"));
  EXPECT_THAT(svg, HasSubstr(R"(<circle cx="742.0" cy="102.0")"));
  EXPECT_THAT(svg, HasSubstr("every 2 along"));
  EXPECT_THAT(svg, HasSubstr(R"(d="M289.6 564.0L289.6 576.0")"));
  EXPECT_THAT(server_.Run({"plot", "a/<script>&", "--axes=xz"}).err, HasSubstr("has no z axis"));
}

TEST_F(PlotCli, DrawsEveryKindIntoAFolderAndKeepsTextAsText) {
  const std::filesystem::path out = folder_.path() / "out";
  ASSERT_EQ(server_.Run({"plot", "-r", "a", "-o", out.string() + "/"}).err, "");
  int pictures = 0;
  for (const auto& file : std::filesystem::directory_iterator(out / "a")) {
    const std::string svg = ReadWholeFile(file.path());
    EXPECT_THAT(svg, HasSubstr("<polyline")) << file;
    EXPECT_THAT(svg, Not(testing::ContainsRegex("<script|nan|inf"))) << file;
    EXPECT_EQ(Occurrences(svg, "<text "), Occurrences(svg, "</text>")) << file;
    ++pictures;
  }
  EXPECT_EQ(pictures, 6);
  EXPECT_THAT(server_.Run({"plot", "-r", "a"}).err, HasSubstr("give a folder"));
}

}  // namespace
}  // namespace curvecast
