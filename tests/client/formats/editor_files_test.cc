// Aseprite, Tiled and keyframe CSV, and what all formats share: names, axes and recognition.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/import/conversion/axes.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::string Joined(const google::protobuf::RepeatedField<double>& numbers) {
  std::string text;
  for (const double number : numbers)
    text += fmt::format("{}{:g}", text.empty() ? "" : ",", number);
  return text;
}

std::string Describe(const v1::Asset& asset) {
  std::string text = asset.name() + ":";
  if (asset.has_frame_track()) text += " " + v1::Wrap::Mode_Name(asset.frame_track().wrap());
  for (const v1::Frame& frame : asset.frame_track().frames()) {
    text += fmt::format(" {}", frame.index());
  }
  if (asset.spline().closed()) text += " closed";
  for (const v1::SplinePoint& point : asset.spline().points()) {
    text += " " + Joined(point.position());
    if (!point.tangent().empty()) text += "/" + Joined(point.tangent());
    if (point.has_width_left()) text += fmt::format("<{}", point.width_left());
    if (point.has_width_right()) text += fmt::format(">{}", point.width_right());
    if (point.has_roll()) text += fmt::format("@{}", point.roll());
  }
  if (asset.track().rotation()) text += " rotation";
  for (const v1::Key& key : asset.track().keys()) {
    text += fmt::format(" {}={}", key.time_ms(), Joined(key.value()));
    if (!key.out_slope().empty()) text += "/" + Joined(key.out_slope());
  }
  return text;
}

// The assets with a bar after each, or the error.
std::string Read(std::string_view bytes, const ImportOptions& options = {},
                 const std::string& path = "f.txt") {
  const Result<Imported> imported = ImportBytes(bytes, path, options);
  if (!imported) return imported.error().message;
  std::string text;
  for (const v1::Asset& asset : imported->assets) text += Describe(asset) + "|";
  return text;
}

std::vector<std::string> Notes(std::string_view bytes, const ImportOptions& options = {}) {
  return ImportBytes(bytes, "f.txt", options).value().notes;
}

std::string Tag(std::string_view name, int from, int to, std::string_view more = "") {
  return fmt::format(R"({{"name": "{}", "from": {}, "to": {}, {}}},)", name, from, to, more);
}

// Frame i lasts 10 (i + 1) ms.
std::string Sheet(const std::vector<std::string>& names, std::string_view tags) {
  std::string frames;
  for (size_t i = 0; i < names.size(); ++i) {
    frames += fmt::format(R"("{}": {{"frame": {{}}, "duration": {}}},)", names[i], 10 * (i + 1));
  }
  return fmt::format(R"({{"frames": {{{}}}, "meta": {{"frameTags": [{}]}}}})", frames, tags);
}

TEST(Aseprite, PlaysEachDirectionAndUnrollsRepeats) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("direction": "forward")", "LOOP 1 2 3"},
      {R"("direction": "reverse")", "LOOP 3 2 1"},
      {R"("direction": "pingpong")", "PING_PONG 1 2 3"},
      {R"("direction": "pingpong_reverse")", "PING_PONG 3 2 1"},
      {R"("direction": "reverse", "repeat": "2")", "CLAMP 3 2 1 3 2 1"},
      {R"("direction": "pingpong", "repeat": "1")", "CLAMP 1 2 3"},
      {R"("direction": "pingpong_reverse", "repeat": 3)", "CLAMP 3 2 1 2 3 2 1"},
  };
  for (const auto& [tag, want] : cases) {
    EXPECT_EQ(Read(Sheet({"a 0", "a 1", "a 2", "a 3"}, Tag("go", 1, 3, tag))),
              fmt::format("f/go: {}|", want));
  }
}

TEST(Aseprite, KeepsTheFilesOrderInBothForms) {
  const Imported hash = ImportBytes(Sheet({"a 9", "a 10"}, ""), "f.json", {}).value();
  EXPECT_EQ(Describe(hash.assets.at(0)), "f: LOOP 0 1");
  EXPECT_EQ(hash.assets[0].frame_track().frames(0).duration_ms(), 10);
  EXPECT_EQ(Read(R"({"frames": [{"filename": "a", "duration": 5}]})"), "f: LOOP 0|");
}

TEST(Aseprite, RefusesToGuessAtASheetThatIsNotOneWholeSprite) {
  const std::pair<std::string, const char*> cases[] = {
      {Sheet({"cat_sit:0", "cat_run:0", "cat_run:1", "dog_run:0"},
             Tag("cat_sit", 0, 0) + Tag("cat_run", 1, 2) + Tag("dog_run", 0, 0)),
       "f/cat_sit: LOOP 0|f/cat_run: LOOP 1 2|f/dog_run: LOOP 3|"},
      {Sheet({"cat 0.ase", "cat 1.ase", "dog 0.ase", "dog 1.ase"},
             Tag("go", 0, 1) + Tag("go", 0, 1)),
       "f/cat/go: LOOP 0 1|f/dog/go: LOOP 2 3|"},
      {Sheet({"a (hat) 0", "a (hat) 1", "a (leg) 0", "a (leg) 1"}, Tag("go", 1, 1)),
       "f/a (hat)/go: LOOP 1|f/a (leg)/go: LOOP 3|"},
      {Sheet({"a 0", "a 2", "a 3", "a 4"}, Tag("go", 2, 3)), "f/go: LOOP 1 2|"},
      {Sheet({"a 2", "a 3", "a 4", "a 5"}, Tag("go", 2, 3)), "f/go: LOOP 0 1|"},
      {Sheet({"a 1.ase", "a 2.ase", "a 3.ase"}, Tag("go", 1, 2)), "f/go: LOOP 0 1|"},
      {Sheet({"a 1", "a 2", "a 3"}, Tag("go", 2, 3)), "f/go: LOOP 1 2|"},
  };
  for (const auto& [sheet, want] : cases) {
    EXPECT_THAT(Read(sheet), HasSubstr("--tag-frames=name")) << sheet;
    EXPECT_EQ(Read(sheet, {.tag_frames = TagFrames::kByName}), want);
  }
  EXPECT_EQ(Read(cases[3].first, {.tag_frames = TagFrames::kByPosition}), "f/go: LOOP 2 3|");
  EXPECT_THAT(Notes(Sheet({"a 0", "a 1", "b 0"}, "")), Contains(HasSubstr("different sprites")));
  EXPECT_EQ(Read(Sheet({"sit 0", "run 0", "run 1"}, Tag("sit", 0, 0) + Tag("run", 1, 2))),
            "f/sit: LOOP 0|f/run: LOOP 1 2|");
}

TEST(Aseprite, GivesAnExportedTagOnlyItsOwnFrames) {
  const std::string tags = Tag("idle", 0, 0) + Tag("walk", 1, 2);
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"a #walk 0.ase", "a #walk 1.ase"}, "f/walk: LOOP 0 1|"},
      {{"a2 #idle.ase", "a2 #walk 0.ase", "a2 #walk 1.ase"}, "f/idle: LOOP 0|f/walk: LOOP 1 2|"},
      {{"a (hat) #idle", "a (leg) #idle", "a (hat) #walk 0", "a (hat) #walk 1", "a (leg) #walk 0",
        "a (leg) #walk 1"},
       "f/a (hat)/idle: LOOP 0|f/a (hat)/walk: LOOP 2 3|"
       "f/a (leg)/idle: LOOP 1|f/a (leg)/walk: LOOP 4 5|"},
      {{"a #idle", "a #walk 1"}, "f/idle: LOOP 0|"},
  };
  for (const auto& [names, want] : cases) {
    EXPECT_EQ(Read(Sheet(names, tags)), want);
    EXPECT_EQ(Read(Sheet(names, tags), {.tag_frames = TagFrames::kByName}), want);
  }
  const ImportOptions by_name{.tag_frames = TagFrames::kByName};
  EXPECT_EQ(Read(Sheet({"walk_0", "walk_1"}, tags), by_name), "f/walk: LOOP 0 1|");
  EXPECT_EQ(Read(Sheet({"a 0", "a 1"}, tags), by_name), "f/walk: LOOP 0 1|");
  EXPECT_THAT(Read(Sheet({"a 0", "a 1"}, tags + Tag("run", 3, 4)), by_name),
              HasSubstr(R"(could be "walk" or "run")"));
  EXPECT_EQ(Read(Sheet({"cat #go 0", "dog #go 0", "dog #go 1"}, Tag("go", 0, 0) + Tag("go", 0, 1))),
            "f/cat/go: LOOP 0|f/dog/go: LOOP 1 2|");
}

TEST(Aseprite, PlaysInnerTagsAsTheEditorDoes) {
  const struct {
    const char *outer, *inner, *want;
  } cases[] = {
      {"", R"("repeat": "2")", "LOOP 0 1 2 1 2 3"},
      {"", R"("direction": "reverse")", "LOOP 0 2 1 3"},
      {"", R"("direction": "pingpong")", "LOOP 0 1 2 1 3"},
      {R"("direction": "reverse")", R"("repeat": "2")", "LOOP 3 2 1 2 1 0"},
      {R"("direction": "pingpong")", R"("repeat": "2")", "LOOP 0 1 2 1 2 3 2 1 2 1"},
      {R"("direction": "pingpong")", "", "PING_PONG 0 1 2 3"},
      {R"("repeat": "2")", R"("direction": "reverse")", "CLAMP 0 2 1 3 0 2 1 3"},
  };
  for (const auto& c : cases) {
    const std::string sheet =
        Sheet({"a 0", "a 1", "a 2", "a 3"}, Tag("o", 0, 3, c.outer) + Tag("i", 1, 2, c.inner));
    EXPECT_THAT(Read(sheet), testing::StartsWith(fmt::format("f/o: {}|", c.want)));
  }
  EXPECT_EQ(Read(Sheet({"a #o 0", "a #o 1", "a #o 2"},
                       Tag("o", 4, 6) + Tag("i", 5, 5, R"("repeat": "2")"))),
            "f/o: LOOP 0 1 1 2|f/i: CLAMP 1 1|");
}

TEST(Aseprite, SkipsATagWhoseFramesWereAllEmpty) {
  const std::string sheet = Sheet({"a 0", "a 3"}, Tag("gone", 1, 0) + Tag("go", 1, 1));
  EXPECT_EQ(Read(sheet), "f/go: LOOP 1|");
  EXPECT_THAT(Notes(sheet), Contains(HasSubstr("\"gone\": it has no frames")));
}

TEST(Aseprite, TakesNamesThatCountFromOne) {
  EXPECT_EQ(Read(Sheet({"a1", "a2", "a3"}, Tag("go", 1, 2))), "f/go: LOOP 1 2|");
  EXPECT_EQ(Read(Sheet({"a 1.ase", "a 2.ase"}, Tag("go", 0, 1))), "f/go: LOOP 0 1|");
}

TEST(Aseprite, NamesWhatIsWrong) {
  EXPECT_THAT(Read(Sheet({"a"}, Tag("go", 0, 1))), HasSubstr("the sheet ends at 0"));
  EXPECT_THAT(Read(Sheet({"a"}, Tag("go", -1, 0))), HasSubstr("(\"go\"): from: must be"));
  EXPECT_THAT(Read(Sheet({"a"}, Tag("go", 0, 0, R"("repeat": 1e9)"))), HasSubstr("repeat"));
  EXPECT_THAT(Read(R"({"frames": [{"frame": {}, "duration": 0}]})"), HasSubstr("duration: must"));
}

TEST(Import, MakesNamesLegalAndUnique) {
  EXPECT_EQ(Read(Sheet({"a"}, Tag("go", 0, 0) + Tag("go", 0, 0) + Tag("go_2", 0, 0) +
                                  Tag(R"(/../x\n1/)", 0, 0)),
                 {.prefix = "p"}),
            "p/f/go: LOOP 0|p/f/go_3: LOOP 0|p/f/go_2: LOOP 0|p/f/_/x_1: LOOP 0|");
}

TEST(Import, TellsABrokenFileFromOneThatHoldsNoAssets) {
  const auto code_of = [](std::string_view text) {
    return ImportBytes(text, "f", {}).error().code;
  };
  EXPECT_EQ(code_of("<html/>"), kNotAnAssetFile);
  EXPECT_EQ(code_of("<map><topic/></map>"), kNotAnAssetFile);
  EXPECT_EQ(code_of(R"({"frames": {"a": {"frame": {}}}})"), kNotAnAssetFile);
  EXPECT_EQ(code_of("<map tilewidth='1'>"), ErrorCode::kInvalidArgument);
  EXPECT_THAT(Read("{\"frames\": [\n{\"duration\" 1"), HasSubstr("line 2: expected a colon"));
  EXPECT_THAT(Read("{\"frames\": " + std::string(100'000, '[')), HasSubstr("levels deep"));
  std::string groups = "<group/>";
  for (int i = 0; i < 300; ++i) groups = fmt::format("<group>{}</group>", groups);
  EXPECT_THAT(Read("<map>" + groups + "</map>"), HasSubstr("levels deep"));
}

TEST(Import, SaysWhatToDoWithAFileOfAnotherKind) {
  using std::string_view_literals::operator""sv;
  const std::pair<std::string_view, const char*> cases[] = {
      {"version https://git-lfs.github.com/spec/v1\nsize 12\n", "git lfs pull"},
      {"\x40\1\0\0\xE0\xA5\1\0"sv, "export a sprite sheet"},
      {"\x1F\x8B\x08", "unpack it"},
      {"HIERARCHY\nMOTION\n0 1 2\n3 4 5\n", "convert it to glTF"},
      {"RSRC", "save it as .tscn"},
      {"%YAML 1.1\n- 1, 2\n- 3, 4\n", "no AnimationClip"},
  };
  for (const auto& [bytes, advice] : cases) EXPECT_THAT(Read(bytes), HasSubstr(advice));
}

TEST(Tiled, PlacesPointsByRotationOffsetsAndGroupsInBothForms) {
  constexpr const char* kWant = "f/way_9: closed 111,222 109,223|f/way: 100,200 101,200|";
  EXPECT_EQ(Read(R"(<map tilewidth="8"><group offsetx="100" offsety="200" visible="0">
      <objectgroup offsetx="10" offsety="20"><object id="9" name="way" x="1" y="2" rotation="90">
        <polygon points="0,0 1,2"/></object><object id="2"/></objectgroup>
      <objectgroup><object id="3" name="way"><polyline points="0,0 1,0"/></object></objectgroup>
    </group></map>)"),
            kWant);
  EXPECT_EQ(Read(R"({"tilewidth": 8, "layers": [{"offsetx": 100, "offsety": 200, "layers": [
      {"offsetx": 10, "offsety": 20, "objects": [{"id": 9, "name": "way", "x": 1, "y": 2,
        "rotation": -270, "polygon": [{"x": 0, "y": 0}, {"x": 1, "y": 2}]}]},
      {"objects": [{"id": 3, "name": "way", "polyline": [{"x": 0}, {"x": 1}]}]}]}]})"),
            kWant);
}

TEST(Tiled, TurnsAnIsometricObjectAfterProjectingIt) {
  // The top corner is at x = 128. One tile along x is (32, 16), which a quarter turn makes (-16,
  // 32).
  EXPECT_EQ(Read(R"(<map orientation="isometric" height="4" tilewidth="64" tileheight="32">
      <objectgroup offsety="1"><object id="1" y="32" rotation="90"><polyline points="0,0 32,0"/>
      </object></objectgroup></map>)"),
            "f/object_1: 96,17 80,49|");
}

TEST(Tiled, SkewsAnObliqueMap) {
  // Each row starts 4 pixels right of the one above, and each column 2 below the one before.
  EXPECT_EQ(Read(R"(<map orientation="oblique" tilewidth="32" tileheight="16" skewx="4" skewy="2">
      <objectgroup><object id="1" y="16"><polyline points="0,0 32,0"/></object></objectgroup></map>)"),
            "f/object_1: 4,16 36,18|");
}

TEST(Tiled, DrawsOnTemplatesAndExternalTilesets) {
  ScratchFolder folder;
  folder.Write("bend.tx", R"(<template><object name="bend" rotation="180">
      <polygon points="0,0 2,0"/></object></template>)");
  folder.Write("sea.tsj", R"({"name": "sea", "tiles": [{"id": 4, "animation": [
      {"tileid": 4, "duration": 50}, {"tileid": 7, "duration": 0}, {"tileid": 8, "duration": 5}]}]})");
  const std::string map = R"(<map tilewidth="8"><tileset firstgid="100" source="sea.tsj"/>
      <tileset name="fire"><tile id="1"><animation><frame tileid="2" duration="9"/></animation>
      </tile></tileset><objectgroup><object id="1" template="bend.tx" x="5"/>
      <object id="2" template="bend.tx" name="own" rotation="0"><polyline points="1,1 2,2"/></object>
      </objectgroup></map>)";
  const std::string path = folder.Write("f.tmx", map);
  EXPECT_EQ(Read(map, {}, path),
            "f/bend: closed 5,0 3,0|f/own: 1,1 2,2|f/sea/tile_4: CLAMP 4 7|f/fire/tile_1: LOOP 2|");
  EXPECT_EQ(Read(map), "f/own: 1,1 2,2|f/fire/tile_1: LOOP 2|");
  EXPECT_THAT(Notes(map), Contains(HasSubstr("its template \"bend.tx\" is missing")));
  EXPECT_THAT(Notes(map), Contains(HasSubstr("\"sea.tsj\" is missing")));
  folder.Write("bend.tx", "<template>\n<object");
  EXPECT_THAT(Read(map, {}, path), HasSubstr("object 1: template \"bend.tx\": line 2"));
}

TEST(Tiled, RefusesABadPointWithItsLine) {
  EXPECT_THAT(Read("<map tilewidth='8'><objectgroup>\n<object id='3'><polyline points='0,0 4'/>"
                   "</object></objectgroup></map>"),
              HasSubstr("line 2: object 3: points[1]: y: must be a finite number"));
}

TEST(KeyframeCsv, ReadsTheSameHoweverItWasSaved) {
  for (const char* text : {"time_ms,value\n0,1.5\n1100,-2\n",
                           "\xEF\xBB\xBFTür;\r\n\r\nZeit (s);Höhe\r\n0;1,5\r\n;\r\n1,1;-2\r\n",
                           "id\tHeight\tSECONDS\tnote\n1\t1.5\t0\tshut\n2\t-2\t1.1\topen\n",
                           "time_ms,height\n[ms],-\n0,1.5\n1100,-2\n",
                           "# frame, t_ms, v\n0, 0, 1.5\n33, 1100, -2\n"}) {
    EXPECT_EQ(Read(text), "f: 0=1.5 1100=-2|") << text;
  }
}

TEST(KeyframeCsv, ReadsCommasWithBlanksSharesUnitsAndClocks) {
  const std::pair<const char*, const char*> cases[] = {
      {"time_s, a, b\n0, 1, 2\n1, 3, 4\n", "f: 0=1,2 1000=3,4|"},
      {"time_s ,a\n0 ,1\n1 ,3\n", "f: 0=1 1000=3|"},
      {"time_s,\ta\n0,\t1\n1,\t3\n", "f: 0=1 1000=3|"},
      {"time_s;a\n0;-12,5 %\n1;1,1%\n", "f: 0=-0.125 1000=0.011|"},
      {"time,turn\n250 ms,90°\n1.5s,-4.5°\n", "f: 250=90 1500=-4.5|"},
      {"time,a\n-0:01,0\n45,1\n1:02.1,2\n1:00:00,3\n", "f: -1000=0 45000=1 62100=2 3600000=3|"},
      {"# Time (mm:ss);a\n00:01,5;1\n90:00;2\n", "f: 1500=1 5400000=2|"},
      {"mm:ss,a\n0:01,1\n", "f: 1000=1|"},
      {"time (hh:mm),a\n0:01,1\n", "f: 60000=1|"},
      {"time a\n0:01 1\n0:02 2\n", "f: 1000=1 2000=2|"},
  };
  for (const auto& [text, want] : cases) EXPECT_EQ(Read(text), want) << text;
  const char* timecode = "timecode,a\n00:00:01:05,1\n";
  EXPECT_EQ(Read(timecode, {.time_unit = TimeUnit{1000, 25}}), "f: 1200=1|");
  EXPECT_THAT(Read(timecode), HasSubstr("--time-unit=30fps"));
  EXPECT_THAT(Read("time,a\n1:75,1\n"), HasSubstr("line 2: column 1 (\"time\"): minutes and"));
  EXPECT_THAT(Read("time_s,a\n50%,1\n"), HasSubstr("not a share"));
}

TEST(KeyframeCsv, NamesTheFlagThatSettlesADoubt) {
  EXPECT_THAT(Read("time,v\n0,1\n2,3\n"), HasSubstr("--time-unit=s or --time-unit=ms"));
  EXPECT_EQ(Read("time,v\n0,1\n2,3\n", {.time_unit = TimeUnit{1000, 1}}), "f: 0=1 2000=3|");
  EXPECT_THAT(Read("frame,v\n0,1\n2,3\n", {.time_unit = TimeUnit{1000, 1}}), HasSubstr("30fps"));
  EXPECT_EQ(Read("frame,v\n0,1\n2,3\n", {.time_unit = TimeUnit{1000, 25}}), "f: 0=1 80=3|");
  EXPECT_EQ(Read("0,1,9\n2,3,9\n", {.columns = {"time_ms", "_", "v"}}), "f: 0=9 2=9|");
  const char* both = "time_ms,y,x\n0,1,2\n5,3,4\n";
  EXPECT_THAT(Read(both), HasSubstr("--as=spline or --as=track"));
  EXPECT_EQ(Read(both, {.table_as = TableAs::kSpline}), "f: 2,1 4,3|");
  EXPECT_EQ(Read(both, {}, "f.track.csv"), "f: 0=2,1 5=4,3|");
  EXPECT_EQ(Read(both, {}, "f.closed.csv"), "f: closed 2,1 4,3|");
  EXPECT_THAT(Read("time_ms,v\n5,1\n4,3\n"), HasSubstr("line 3: column 1 (\"time_ms\"): must not"));
}

TEST(KeyframeCsv, GroupsVectorsAndReadsEases) {
  EXPECT_EQ(Read("ms,pos_x,pos_y,qw,qx,qy,qz,fov\n0,1,2,1,0,0,0,60\n5,3,4,0,1,0,0,\n",
                 {.table_as = TableAs::kTrack}),
            "f/pos: 0=1,2 5=3,4|f/q: rotation 0=0,0,0,1 5=1,0,0,0|f/fov: 0=60|");
  const Imported eased = ImportBytes("ms,v,Ease\n0,1,sine-in\n1,2,Step\n", "f", {}).value();
  EXPECT_EQ(eased.assets.at(0).track().keys(0).ease(), v1::Ease::SINE_IN);
  EXPECT_EQ(eased.assets[0].track().keys(1).interp(), v1::Key::STEP);
  EXPECT_THAT(Read("ms,v,ease\n0,1,wobbly\n"), HasSubstr("got \"wobbly\""));
}

TEST(KeyframeCsv, DoesNotWeaveSeveralObjectsIntoOneTrack) {
  const char* two = "time_ms,who,v\n0,ann,1\n0,bo,5\n9,ann,2\n9,bo,6\n";
  EXPECT_THAT(Read(two), HasSubstr(R"(line 3: column 2 ("who"): "ann" and "bo" seem)"));
  EXPECT_EQ(Read(two, {.columns = {"time_ms", "_", "v"}}), "f: 0=1 0=5 9=2 9=6|");
  EXPECT_EQ(Read("id,time_ms,v\n1,0,1\n2,0,5\n3,9,5\n4,9,6\n"), "f: 0=1 0=5 9=5 9=6|");
}

TEST(KeyframeCsv, KnowsOtherToolsNamesForEases) {
  const auto key_of = [](std::string_view cells) {
    const std::string text = fmt::format("time_ms,v,interp,ease\n0,1,{}\n", cells);
    return ImportBytes(text, "f", {}).value().assets.at(0).track().keys(0);
  };
  for (const char* cells : {",easeInOutQuad", "eased,Quad.easeInOut", "linear,QUAD_IN_OUT"}) {
    EXPECT_EQ(key_of(cells).ease(), v1::Ease::QUAD_IN_OUT) << cells;
  }
  for (const char* cells : {"CONSTANT,", "hold,", "step,linear"}) {
    EXPECT_EQ(key_of(cells).interp(), v1::Key::STEP) << cells;
  }
  EXPECT_THAT(Read("ms,v,ease\n0,1,ease\n"), HasSubstr("got \"ease\""));
  EXPECT_THAT(Read("ms,v,interp\n0,1,hermite\n"), HasSubstr("got \"hermite\""));
}

ImportOptions WithAxes(const std::vector<std::string>& words, double scale = 1) {
  return {.table_as = TableAs::kTrack, .axes = ParseAxes(words).value(), .scale = scale};
}

TEST(Axes, KeepEachEdgeOfARoadOnItsOwnSide) {
  const char* road = R"({"spline": {"points": [
      {"position": [1, 2], "tangent": [3, 4], "width_left": 5, "roll": 1}]}})";
  EXPECT_EQ(Read(road, WithAxes({"z-up"}, 2)), "f: 2,0,-4/6,0,-8<10@1|");
  EXPECT_EQ(Read(road, WithAxes({"x", "0", "-y"})), "f: 1,0,-2/3,0,-4<5@1|");
  EXPECT_EQ(Read(road, WithAxes({"x", "-z", "y"})), "f: 1,0,2/3,0,4>5@-1|");
  EXPECT_EQ(Read(road, WithAxes({"y-down"})), "f: 1,-2/3,-4>5@-1|");
  EXPECT_FALSE(ParseAxes({"x", "-x"}));
  EXPECT_FALSE(ParseAxes({"x", "up"}));
}

TEST(Axes, KeepTheLabelYTrue) {
  const auto y_of = [](std::string_view text, const ImportOptions& options) {
    return ImportBytes(text, "f", options).value().assets.at(0).labels().at("y");
  };
  for (const char* text :
       {"<svg><line x2='1'/></svg>", R"({"type": "LineCurve", "points": [1, 2, 3, 4]})",
        R"({"tilewidth": 8, "layers": [{"objects": [{"polygon": [{}, {}]}]}]})"}) {
    EXPECT_EQ(y_of(text, {}), "down");
    EXPECT_EQ(y_of(text, WithAxes({"-x", "y"})), "down");
    EXPECT_EQ(y_of(text, WithAxes({"y-down"})), "up");
    EXPECT_EQ(y_of(text, WithAxes({"x", "0", "y"})), "up");
  }
}

TEST(Axes, ConvertEachKindOfTrackInItsOwnWay) {
  const char* turn = R"({"track": {"rotation": true, "keys": [
      {"value": [0, 0, 0.6, 0.8], "out_slope": [1, 2, 3, 4]}]}})";
  // A turn about the old up is one about the new. A mirror in x reverses turns about y and z.
  EXPECT_EQ(Read(turn, WithAxes({"z-up"}, 7)), "f: rotation 0=0,0.6,0,0.8/1,3,-2,4|");
  EXPECT_EQ(Read(turn, WithAxes({"-x", "y", "z"})), "f: rotation 0=0,0,-0.6,0.8/1,-2,-3,4|");
  EXPECT_EQ(
      Read("ms,x,y,z,scale_x,scale_y,scale_z,alpha\n0,1,2,3,4,5,6,7\n", WithAxes({"z-up"}, 2)),
      "f/position: 0=2,6,-4|f/scale: 0=4,6,5|f/alpha: 0=7|");
  EXPECT_EQ(Read("ms,rotateX,rotateY,rotateZ\n0,10,20,30\n", WithAxes({"z-up"}, 2)),
            "f: 0=10,20,30|");
}

}  // namespace
}  // namespace curvecast
