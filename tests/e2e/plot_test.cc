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
  EXPECT_THAT(server_.Run({"plot", "a/<script>&", "--plane=xz"}).err, HasSubstr("has no z axis"));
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

TEST_F(PlotCli, MitresTheCornersOfARoad) {
  const std::string file = folder_.Write("road.json", R"({"assets": [
      {"name": "road", "spline": {"kind": "LINEAR", "points": [
        {"position": [0, 0], "width_left": 10, "width_right": 10},
        {"position": [50, 0]}, {"position": [50, 50]}]}}]})");
  const std::string svg = server_.Run({"plot", "--file", file}).out;
  // The road fills a square of 60, at 7.8 pixels a unit. These are (60, -10) and (40, 10).
  EXPECT_THAT(svg, HasSubstr(" 742.00,570.00 "));
  EXPECT_THAT(svg, HasSubstr(" 586.00,414.00 "));
}

TEST_F(PlotCli, ShowsASpikeOfOneKeyInALongRecording) {
  std::string csv = "time_ms,value\n";
  for (int i = 0; i <= 50'000; ++i) csv += std::to_string(i) + (i == 25'000 ? ",1\n" : ",0\n");
  const std::string svg = server_.Run({"plot", "--file", folder_.Write("long.csv", csv)}).out;
  EXPECT_THAT(svg, HasSubstr(" 508.00,102.00 "));
  EXPECT_LT(svg.size(), 200'000U);
}

TEST_F(PlotCli, DrawsNoLineThatTheAssetDoesNotTravel) {
  const std::string file = folder_.Write("more.json", R"({"assets": [
      {"name": "a/belt", "mover": {"spline": "./<script>&", "duration_ms": 600, "wrap": "LOOP"}},
      {"name": "a/still", "track": {"rotation": true,
        "keys": [{"value": [0, 0, 0, 1]}, {"time_ms": 10, "value": [0, 0, 0, -2]}]}}]})");
  ASSERT_EQ(server_.Run({"put", file}).err, "");
  EXPECT_THAT(server_.Run({"plot", "a/belt"}).out,
              HasSubstr(R"( 742.00,102.00 " stroke="#1f63b5")"));
  // The w of both keys is at the top, and x, y and z are at the bottom.
  const std::string still = server_.Run({"plot", "a/still"}).out;
  EXPECT_EQ(Occurrences(still, R"(cy="102.0")"), 2U);
  EXPECT_EQ(Occurrences(still, R"(cy="570.0")"), 6U);
}

TEST_F(PlotCli, ShowsTheControlPointsOfOneDimension) {
  EXPECT_EQ(Occurrences(server_.Run({"plot", "a/dot"}).out, R"(<circle cx="508.0" cy="336.0")"),
            2U);
}

TEST_F(PlotCli, GivesAConstantAnAxisOfShortNumbers) {
  const std::string file = folder_.Write("flat.csv", "time_ms,value\n0,5\n10,5\n");
  EXPECT_THAT(server_.Run({"plot", "--file", file}).out, HasSubstr(">5.2</text>"));
}

TEST_F(PlotCli, RefusesTheEndingOfAnotherFormat) {
  const std::filesystem::path file = folder_.path() / "door.png";
  EXPECT_THAT(server_.Run({"plot", "a/door", "-o", file}).err, HasSubstr("must end in .svg"));
  EXPECT_FALSE(std::filesystem::exists(file));
}

}  // namespace
}  // namespace curvecast
