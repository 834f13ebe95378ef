// Channels, markers and labels from tables and Tiled maps, and how --axes and --scale treat them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "curvecast/client/formats/import/conversion/axes.h"
#include "curvecast/tests/client/formats/must_import.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

using testing::Contains;
using testing::HasSubstr;

// The labels but `y`, then the channels of each point, then the markers.
std::string ExtrasOf(const v1::Asset& asset) {
  std::string text;
  for (const auto& [name, value] : std::map(asset.labels().begin(), asset.labels().end())) {
    if (name != "y") text += fmt::format("{}:{} ", name, value);
  }
  for (const v1::SplinePoint& point : asset.spline().points()) {
    for (const auto& [name, value] : std::map(point.channels().begin(), point.channels().end())) {
      text += fmt::format("{}={} ", name, value);
    }
    text += '|';
  }
  for (const v1::PathMarker& marker : asset.spline().markers()) {
    text += marker.has_point() ? fmt::format(" {}#{}", marker.name(), marker.point())
                               : fmt::format(" {}@{}", marker.name(), marker.distance());
  }
  return text;
}

TEST(WaypointExtras, BecomeChannelsMarkersAndLabels) {
  const struct {
    const char *promise, *table, *want;
  } cases[] = {
      {"a blank gives none", "x,y,v\n0,0,5\n1,0,\n2,0,n/a\n3,0,-7\n", "v=5 |||v=-7 |"},
      {"decimal commas", "x;y;v\n0;0;0,5\n1;0;2\n", "v=0.5 |v=2 |"},
      {"text marks its points", "x,y,c\n0,0,\n1,0,gate\n2,0,gate\n", "||| gate#1 gate#2"},
      {"a state marks its changes", "x,y,c\n0,0,tar\n1,0,tar\n2,0,mud\n", "||| tar#0 mud#2"},
      {"one text is a label", "x,y,team\n0,0,red\n1,0,red\n", "team:red ||"},
      {"a name may be a number", "x,y,c\n0,0,T1\n1,0,2\n2,0,T3\n", "||| T1#0 2#1 T3#2"},
      {"truth is 1 or 0", "x,y,pit\n0,0,TRUE\n1,0,false\n", "pit=1 |pit=0 |"},
      {"row numbers say nothing", "id,x,y\n1,0,0\n2,1,0\n", "||"},
      {"the first of a name wins", "x,y,v,v\n0,0,1,2\n1,0,3,4\n", "v=1 |v=3 |"},
      {"a typo spoils only its column", "x,y,v,u\n0,0,1,2\n1,0,l,4\n2,0,3,\n", "u=2 |u=4 ||"},
      {"too large for the server", "x,y,v\n0,0,1e305\n1,0,1\n", "||"},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(ExtrasOf(MustImport(c.table).assets.at(0)), c.want) << c.promise;
  }
  EXPECT_THAT(MustImport(cases[9].table).notes, Contains(HasSubstr("line 3 has \"l\"")));
  EXPECT_EQ(MustImport(cases[6].table).assets[0].spline().stepped_channels(0), "pit");
  EXPECT_EQ(ExtrasOf(MustImport("0 0 4 5\n1 0 6 7\n", {.columns = {"x", "y", "_", "v"}}).assets[0]),
            "v=5 |v=7 |");
}

TEST(WaypointExtras, OfADroppedLastPointGoToTheFirst) {
  const char* loop = "x,y,v,a,b\n0,0,,start,\n1,0,2,,\n1,1,,,\n0,0,3,start,finish\n";
  EXPECT_EQ(ExtrasOf(MustImport(loop, {.closed = true}).assets.at(0)),
            "v=3 |v=2 || start#0 finish#0");
}

TEST(WaypointExtras, StopAtWhatASplineHolds) {
  std::string header = "x,y";
  std::string cells;
  for (int i = 0; i < 33; ++i) {
    header += fmt::format(",c{}", i);
    cells += ",7";
  }
  const Imported wide = MustImport(fmt::format("{}\n0,0{}\n1,0{}\n", header, cells, cells));
  EXPECT_EQ(wide.assets.at(0).spline().points(1).channels_size(), 32);
  EXPECT_THAT(wide.notes, Contains(HasSubstr("(\"c32\"): a spline has at most 32 channels")));
}

TEST(TiledProperties, ComeFromLayersClassesTemplatesAndTheObjectInBothForms) {
  ScratchFolder folder;
  folder.Write("game.tiled-project", R"({"propertyTypes": [
      {"name": "Rail", "members": [{"name": "b", "type": "int", "value": 2},
        {"name": "c", "type": "int", "value": 2}, {"name": "to", "type": "object", "value": 9}]},
      {"name": "Motor", "members": [{"name": "on", "type": "bool", "value": true},
        {"name": "power", "type": "float", "value": 1}]}]})");
  folder.Write("t.tx", R"(<template><object type="Rail"><properties>
      <property name="c" type="int" value="3"/><property name="d" type="int" value="3"/>
      </properties><polyline points="0,0 9,0"/></object></template>)");
  const char* xml = R"(<map tilewidth="8"><group><properties>
      <property name="a" type="float" value="1.5"/><property name="b" type="int" value="1"/>
      </properties><objectgroup><properties><property name="code">007</property></properties>
      <object id="1" template="t.tx"><properties><property name="d" type="int" value="4"/>
        <property name="m" type="class" propertytype="Motor"><properties>
          <property name="power" type="float" value="8"/></properties></property>
      </properties></object></objectgroup></group></map>)";
  const char* json = R"({"tilewidth": 8, "layers": [{"type": "group", "properties": [
      {"name": "a", "type": "float", "value": 1.5}, {"name": "b", "type": "int", "value": 1}],
      "layers": [{"properties": [{"name": "code", "type": "string", "value": "007"}], "objects": [
        {"id": 1, "template": "t.tx", "properties": [{"name": "d", "type": "int", "value": 4},
          {"name": "m", "type": "class", "propertytype": "Motor", "value": {"power": 8}}]}]}]}]})";
  for (const char* map : {xml, json}) {
    EXPECT_EQ(ExtrasOf(MustImport(map, {}, folder.path() / "map").assets.at(0)),
              "class:Rail code:007 m.on:true to:9 a=1.5 b=2 c=3 d=4 m.power=8 ||");
  }
}

TEST(TiledProperties, NamedPointsOnAPathAreItsMarkers) {
  const Imported imported = MustImport(R"(<map tilewidth="8"><objectgroup offsetx="100">
      <object name="back" x="0" y="10"><point/></object>
      <object name="bend" x="29" y="1"><point/></object>
      <object name="halt" x="12" y="-1.5"><point/>
        <properties><property name="wait" type="int" value="3"/></properties></object>
      <object name="far" x="15" y="3"><point/></object><object x="5" y="0"><point/></object>
      </objectgroup><objectgroup><object id="1" x="100"><polygon points="0,0 30,0 0,40"/></object>
      </objectgroup></map>)");
  EXPECT_EQ(ExtrasOf(imported.assets.at(0)), "halt.wait:3 ||| halt@12 bend#1 back@110");
  EXPECT_THAT(imported.notes, Contains(HasSubstr("(\"far\"): skipped a point")));
}

void ExpectConverted(const std::vector<std::string>& axes, const char* before, const char* after,
                     const char* note = nullptr) {
  const Imported imported = MustImport(before, {.axes = ParseAxes(axes).value(), .scale = 2});
  const Imported want = MustImport(after);
  ASSERT_EQ(imported.assets.size(), want.assets.size());
  for (size_t i = 0; i < want.assets.size(); ++i) {
    EXPECT_EQ(imported.assets[i].DebugString(), want.assets[i].DebugString());
  }
  if (note != nullptr) {
    EXPECT_THAT(imported.notes, Contains(HasSubstr(note)));
  }
}

TEST(Axes, ConvertJunctionsRoutesAndMovers) {
  ExpectConverted({"y-down"}, R"([
      {"name": "s", "spline": {"points": [{"on": {"spline": "m", "distance": 1}, "width_left": 1},
        {"position": [1, 2], "channels": {"cap": 3, "grip": 4}}]}},
      {"name": "r", "route": {"legs": [{"from_distance": 1, "to_distance": 0}, {"to_point": 1}],
        "markers": [{"distance": 2}, {"point": 2}]}},
      {"name": "a", "mover": {"speed": 1, "exit_speed": 2, "from_distance": 3, "to_distance": 4,
        "side_offset": 5, "stops": [{"distance": 6, "wait_ms": 7}, {"point": 1}]}},
      {"name": "b", "mover": {"route": {"legs": [{"to_distance": 3}]},
        "drive": {"top_speed": 1, "acceleration": 2, "cornering": 3, "limit": "cap"}}},
      {"name": "c", "mover": {"follows": {"behind": 4}}}])",
                  R"([
      {"name": "s", "spline": {"points": [{"on": {"spline": "m", "distance": 2}, "width_right": 2},
        {"position": [2, -4], "channels": {"cap": 6, "grip": 4}}]}},
      {"name": "r", "route": {"legs": [{"from_distance": 2, "to_distance": 0}, {"to_point": 1}],
        "markers": [{"distance": 4}, {"point": 2}]}},
      {"name": "a", "mover": {"speed": 2, "exit_speed": 4, "from_distance": 6, "to_distance": 8,
        "side_offset": -10, "stops": [{"distance": 12, "wait_ms": 7}, {"point": 1}]}},
      {"name": "b", "mover": {"route": {"legs": [{"to_distance": 6}]},
        "drive": {"top_speed": 2, "acceleration": 4, "cornering": 6, "limit": "cap"}}},
      {"name": "c", "mover": {"follows": {"behind": 8}}}])",
                  "units are unknown: \"grip\"");
  // Left of a level 3D path is judged from above, so a flip of y moves nothing across it.
  ExpectConverted({"x", "-y", "z"}, R"({"mover": {"side_offset": 1}})",
                  R"({"mover": {"side_offset": 2}})");
  ExpectConverted({"x", "z"}, R"({"spline": {"points": [{"position": [0, 1, 2]},
      {"position": [3, 4, 5]}]}})",
                  R"({"spline": {"points": [{"position": [0, 4]}, {"position": [6, 10]}]}})",
                  "leave out one of its axes");
}

TEST(Axes, ConvertCameras) {
  ExpectConverted({"z-up"}, R"({"dolly": {"look_at_point": [1, 2, 3], "look_offset": [0, 0, 1]}})",
                  R"({"dolly": {"look_at_point": [2, 6, -4], "look_offset": [0, 2, 0]}})");
  const char* rig = R"({"camera_rig": {"view_size": [16, 9], "box_size": [2, 1],
      "view_offset": [1, 2], "bounds": {"min": [0, 1], "max": [50, 20]}, "mode": "X_LOCKED",
      "pixel_size": 1, "framing": {"margin": 3, "max_scale": 4}, "half_life_ms": 5,
      "triggers": [{"from": [0, 5], "to": [9, 5], "increasing": "Y_LOCKED"}]}})";
  ExpectConverted({"-y", "x"}, rig, R"({"camera_rig": {"view_size": [18, 32], "box_size": [2, 4],
      "view_offset": [-4, 2], "bounds": {"min": [-40, 0], "max": [-2, 100]}, "mode": "Y_LOCKED",
      "pixel_size": 2, "framing": {"margin": 6, "max_scale": 4}, "half_life_ms": 5,
      "triggers": [{"from": [-10, 0], "to": [-10, 18], "decreasing": "X_LOCKED"}]}})");
  ExpectConverted({"z-up"}, R"({"camera_rig": {"view_size": [16, 9]}})",
                  R"({"camera_rig": {"view_size": [32, 18]}})", "only scale it");
}

}  // namespace
}  // namespace curvecast
