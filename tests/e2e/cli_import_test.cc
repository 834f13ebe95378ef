#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "curvecast/tests/e2e/cli_fixture.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

TEST_F(Cli, ImportPrintsWhatPutAccepts) {
  const std::string table = Write("door.csv", "time,x,y\n0,0,0\n2,4,8\n");
  EXPECT_THAT(Run({"import", table}).err, HasSubstr("--as=track"));
  const Finished done = Run({"import", table, "--as=track", "--time-unit=s", "--axes=-y,x"});
  ASSERT_EQ(done.status, 0) << done.err;
  Ask({"put", Write("door.json", done.out), "--lead=0"});
  EXPECT_EQ(Value({"door", "--time=500"}), -2);
}

TEST_F(Cli, PushAndQueriesReadAFileAsPutDoes) {
  const std::string table = Write("door.csv", "0,0,0\n2,4,8\n");
  EXPECT_EQ(Value({"--file", table, "--file-columns=t,x,y", "--time-unit=s", "--file-axes=-y,x",
                   "--scale=3", "--time=500"}),
            -6);
  EXPECT_THAT(Run({"measure", "door", "--scale=3"}).err, HasSubstr("applies only to a --file"));

  Write("gate.svg", "<svg><path id='way' d='M0 0h3v4'/></svg>");
  Ask({"push", std::filesystem::path(table).parent_path(), "--closed", "--columns=time_s,_,v",
       "--lead=0"});
  EXPECT_EQ(Ask({"measure", "gate/way"}).at("length"), 12);
  EXPECT_EQ(Value({"door", "--time=500"}), 2);
}

TEST_F(Cli, PlotDrawsAnImportedPathTheWayItsEditorDoes) {
  const std::string lane = Write("lane.json", R"({"type": "LineCurve", "points": [0, 0, 3, 4]})");
  const std::string drawn = Run({"plot", "--file", lane}).out;
  EXPECT_THAT(drawn, HasSubstr("<svg"));
  EXPECT_EQ(drawn, Run({"plot", "--file", lane, "--y-down"}).out);
  const Words turned = {"plot", "--file", lane, "--file-axes=y-down"};
  EXPECT_NE(Run(turned).out, Run({"plot", "--file", lane, "--file-axes=y-down", "--y-down"}).out);
}

TEST_F(Cli, PushTakesAGodotProjectsCurvesAndPassesOverTheRest) {
  const std::string project =
      std::filesystem::path(Write("project.godot", "config_version=5\n")).parent_path();
  Write("icon.svg", "<svg><line x2='1'/></svg>");
  Write("texts.csv", "keys,en\nHELLO,Hello\n");
  Write("paint.tres", "[gd_resource type=\"Material\" format=3]\n[resource]\n");
  Write("town.tscn", R"gd([gd_scene format=3]
      [ext_resource type="Curve2D" path="res://lane.tres" id="1"]
      [node name="Road" type="Path2D"]
      scale = Vector2(2, 2)
      curve = ExtResource("1"))gd");
  for (const int length : {5, 7}) {
    Write("lane.tres", fmt::format(R"gd([gd_resource type="Curve2D" format=3]
        [resource]
        _data = {{"points": PackedVector2Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, {}, 0)}})gd",
                                   length));
    const Finished pushed = Run({"push", project, "--lead=0"});
    EXPECT_EQ(pushed.status, 0) << pushed.err;
    EXPECT_THAT(pushed.out + pushed.err, testing::Not(HasSubstr("note")));
    EXPECT_EQ(Ask({"measure", "town/Road"}).at("length"), 2 * length);
  }
  EXPECT_THAT(Run({"list"}).out, testing::Not(HasSubstr("icon")));
}

TEST_F(Cli, PushFollowsATemplateAndLeavesAssetJsonUnscaled) {
  const std::string map = Write("town.tmx", R"(<map tilewidth="8"><objectgroup>
      <object id="1" template="lane.tx"/></objectgroup></map>)");
  const auto write_lane = [&](const std::string& points) {
    Write("lane.tx",
          "<template><object name='lane'><polyline points='" + points + "'/></object></template>");
  };
  const Words push = {"push", std::filesystem::path(map).parent_path(), "--scale=2", "--lead=0"};
  Write("level.json", kLevel);
  write_lane("0,0 3,4");
  Ask(push);
  EXPECT_EQ(Ask({"measure", "town/lane"}).at("length"), 10);
  EXPECT_EQ(Ask({"measure", "level/box"}).at("length"), 140);
  write_lane("0,0 0,1");
  Ask(push);
  EXPECT_EQ(Ask({"measure", "town/lane"}).at("length"), 2);

  write_lane("0,0 oops");
  const Finished broken = Run(push);
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.err, HasSubstr("town.tmx: line 2: object 1"));
  EXPECT_EQ(Ask({"measure", "town/lane"}).at("length"), 2);
}

}  // namespace
}  // namespace curvecast
