#include "curvecast/client/formats/import.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using namespace std::string_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// The points of a table as "x y <left >right|...", or the error.
std::string PointsOf(std::string_view bytes, const ImportOptions& options = {}) {
  const Result<Imported> imported = ImportBytes(bytes, "maps/lap.csv", options);
  if (!imported) return imported.error().message;
  std::string text;
  for (const v1::SplinePoint& point : imported->assets.at(0).spline().points()) {
    for (int axis = 0; axis < point.position_size(); ++axis) {
      text += fmt::format("{}{}", axis > 0 ? " " : "", point.position(axis));
    }
    if (point.has_width_left()) text += fmt::format(" <{}", point.width_left());
    if (point.has_width_right()) text += fmt::format(" >{}", point.width_right());
    text += '|';
  }
  return text;
}

std::vector<std::string> NotesOf(std::string_view bytes, const ImportOptions& options = {}) {
  return ImportBytes(bytes, "maps/lap.csv", options).value().notes;
}

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

const std::string kTwoPoints[] = {
    "x,y\n1.5,-2\n3,4.25\n",
    "1.5,-2\r3,4.25",
    "\xEF\xBB\xBFX,Y\r\n1.5,-2\n\r\n,\n3,4.25\r\n\x1A",
    Utf16(u"\uFEFFx\ty\r\n1.5\t-2\r\n3\t4.25\r\n", false),
    Utf16(u"\uFEFFx,y\n1.5,-2\n3,4.25", true),
    "x;y;\n1,5;-2;\n3;4,25;\n;;\n",
    "1,5;-2\n3;4,25\n",
    "1,5 -2\n3 4,25\n",
    "\"1,5\",\"-2\"\n\"3\",\"4,25\"\n",
    "\"x,y\"\n\"1.5,-2\"\n\"3,4.25\"\n",
    "sep=:\nx:y\n1.5:-2\n3:4.25\n",
    "  1.5   -2  9\n  3\t4.25  9",
    "1.5\t\t-2\n3\t4.25\n",
    "1.5, -2  # start\n# the bend\n+3, 425e-2\n",
    "```csv\nx,y\n1.5,\u22122\n3,4.25\n```\n",
    "# made 2024, v2\n# s_m; x_m; y_m\n0;1.5;-2\n1;3;4.25\n",
    "# y x\n-2,1.5\n4.25,3\n",
    "# columns: s x y\n0 1.5 -2\n1 3 4.25\n",
    "# y and x are in metres\n1.5 -2\n3 4.25\n",
    "# Harbour, north loop\n1.5,-2\n3,4.25\n",
    "#,x,y\n1,1.5,-2\n2,3,4.25\n",
    ",x,y\n0,1.5,-2\n1,3,4.25\n",
    "Y (m) X (m)\n-2 1.5\n4.25 3\n",
    "Lap 3,,\nOrigin,10,20\n\nid,y,x\n,m,m\n1,-2,1.5\n2,4.25,3\n",
    "Lap 3 of 12\n\n1.5 -2\n3 4.25\n",
    "name,x,y\n\"a, \"\"b\"\"\nc\",1.5,-2\nCafé,3,4.25\nTotal,4.5,2.25\n",
    "x,y,remark\n1.5,-2,pit lane\n3,4.25\n",
    "1.5,-2,,\n3,4.25,7,8\n",
    "vel_x,vel_y,PosX,POSY\n0,0,1.5,-2\n0,0,3,4.25\n",
    "inner_x,inner_y,center_x,center_y\n0,0,1.5,-2\n0,0,3,4.25\n",
    "%seq,pose.position.x,pose.position.y,pose.orientation.z\n0,1.5,-2,0\n1,3,4.25,0\n",
    "# y and x\n1.5 -2 0\n3 4.25 0\n",
    "when,x,y\nMay 10 2024 at 10,1.5,-2\nMay 10 2024 at 11,3,4.25\n",
    "Northing,Easting\n-2,1.5\n4.25,3\n",
    "y (north),x (east),z\n-2,1.5,\n4.25,3,\n",
};

TEST(Waypoints, ReadTheSameHoweverTheyWereSaved) {
  for (const std::string& bytes : kTwoPoints) {
    EXPECT_EQ(PointsOf(bytes), "1.5 -2|3 4.25|") << bytes;
  }
}

TEST(Waypoints, KeepWidthsAndANamedZ) {
  const std::pair<const char*, const char*> cases[] = {
      {"# x_m, y_m, w_tr_right_m, w_tr_left_m\n0, 1, 2, 3\n4, 5, 6, \n", "0 1 <3 >2|4 5 >6|"},
      {"LeftWidth,Z,X,Y\n0,1,2,3\n4,5,6,7\n", "2 3 1 <0|6 7 5 <4|"},
      {"x,y,Track width\n0,1,5\n2,3,8\n", "0 1 <2.5 >2.5|2 3 <4 >4|"},
      {"x,y,speed,w\n0,1,2,3\n4,5,6,7\n", "0 1|4 5|"},
      {"0,1,2\n3,4,5\n", "0 1|3 4|"},
  };
  for (const auto& [text, want] : cases) EXPECT_EQ(PointsOf(text), want) << text;
}

TEST(Waypoints, TellThousandsFromDecimalsByTheOtherNumbers) {
  const std::pair<const char*, const char*> cases[] = {
      {"1.250;2,5\n1.000,5;3,125\n", "1250 2.5|1000.5 3.125|"},
      {"\"1,250\",2.5\n7,3.125\n", "1250 2.5|7 3.125|"},
      {"1 250,5;2\n1'000;3\n", "1250.5 2|1000 3|"},
      {"1,250;2,125\n3;4\n", "1.25 2.125|3 4|"},
      {"1.250,2.125\n3,4\n", "1.25 2.125|3 4|"},
      {"100,200\n300,400\n", "100 200|300 400|"},
      {"100 200\n300 400\n", "100 200|300 400|"},
  };
  for (const auto& [text, want] : cases) EXPECT_EQ(PointsOf(text), want) << text;
}

TEST(Waypoints, AreRefusedWithTheLineAndTheCauseWhenInDoubt) {
  const std::pair<std::string, const char*> cases[] = {
      {"x,y\r\n1,2\r\n\r\n3,n/a\r\n", "line 4: column 2 (\"y\"): expected a finite number"},
      {"x,y\nn/a,2\n3,4\n5,6\n", "line 2: column 1"},
      {"NaN,2\n3,4\n5,6\n", "line 1: column 1"},
      {"1,2\n#DIV/0!,4\n5,6\n", "line 2: column 1"},
      {"1,2\n#####,4\n5,6\n", "line 2: column 1"},
      {"1 m,2 m\n3 m,4 m\n", "got \"1 m\""},
      {"x,y,z\n1,2,3\n4,5,\n", "line 3: column 3 (\"z\")"},
      {"x,y\n1,5,2,5\n3,5,4,5\n", "line 2: 4 cells, but the header names 2"},
      {"1,05,2,5\n3,5,4,5\n", "commas both in and between"},
      {"1,2\n3,4\n5,5,6\n7,8\n", "line 3: 3 cells"},
      {"s,x,y,v\n0,1,2,3\n1,5,3\n2,7,8,3\n", "line 3: \"1,5,3\" has 3 of the 4 cells"},
      {"1,250\t2,125\n3\t4\n", "\"1,250\" could be 1250 or 1.25"},
      {"a,b\n1,2\n3,4\n", "line 1: in the header \"a, b\", no columns are named x and y"},
      {"# s y x\n1 2 3 4\n5 6 7 8\n", "line 2: 4 cells, but the header names 3"},
      {"# c,a,b\n0,1,2\n1,3,4\n", "--columns"},
      {"# lat,lon\n45.1,9.2\n45.2,9.3\n", "latitude and longitude"},
      {"x,y,X\n1,2,3\n4,5,6\n", R"(both "x" and "X")"},
      {"left_x,left_y,right_x,right_y\n1,2,3,4\n5,6,7,8\n", "several pairs"},
      {"x_m,y_mm\n1,2\n3,4\n", "different units"},
      {"x,y\n1,2\n3,4\nx,y\n5,6\n", "line 4: column 1"},
      {"a,1,2\nb,3,4\n", "see --columns"},
      {"x,y,width_left\n1,2,-3\n4,5,6\n", "line 2: column 3 (\"width_left\"): a width"},
      {"x,y\n1,2\n\"3,4\n", "line 3: a quote is never closed"},
      {"x,y\n1,2\n", "line 2: a spline needs 2 or more points"},
      {"x,y\n", "no row of two or more numbers"},
      {" \n", "the file is empty"},
      {"x,y,name\r1,2,\r3,4,Caf\xE9\r", "line 3: this text is not UTF-8"},
      {Utf16(u"x,y\n1,2\n3,4", true), "UTF-16 with no byte-order mark"},
      {"PK\x03\x04", "save the sheet as CSV"},
      {"x,y\n1,2\n\0\0\0"s, "line 3: a zero byte"},
      {Utf16(u"\uFEFFx,y\n1,2", false) + '3', "line 2: this UTF-16 text is damaged"},
  };
  for (const auto& [bytes, want] : cases) {
    EXPECT_THAT(PointsOf(bytes), AllOf(StartsWith("maps/lap.csv: "), HasSubstr(want))) << bytes;
  }
}

TEST(Waypoints, TakeTheirColumnsFromTheOptions) {
  const char* table = "a,b,c,d\n1,2,3,4\n5,6,7,8\n";
  EXPECT_EQ(PointsOf(table, {.columns = {"_", "Y", "x", "width_left"}}), "3 2 <4|7 6 <8|");
  EXPECT_EQ(PointsOf("x,y\n1,2,3\n4,5,6\n", {.columns = {"", "x", "y"}}), "2 3|5 6|");
  EXPECT_THAT(NotesOf(table, {.columns = {"x", "y", "zz"}}),
              Contains(HasSubstr("read \"zz\" as a channel")));
  EXPECT_THAT(PointsOf(table, {.columns = {"x"}}), HasSubstr("no columns are named x and y"));
  EXPECT_THAT(PointsOf("1,2\n3,4\n", {.columns = {"x", "y", "z"}}), HasSubstr("has only 2"));
}

TEST(Waypoints, OfSeveralPathsAreNotJoinedUnasked) {
  constexpr std::string_view kTwo = "path_id,x,y\na,0,0\na,1,0\nb,5,5\nb,6,5\n";
  EXPECT_THAT(PointsOf(kTwo), HasSubstr("line 4: "));
  EXPECT_THAT(PointsOf(kTwo), HasSubstr("\"b\" seems to start another path"));
  EXPECT_EQ(PointsOf(kTwo, {.columns = {"_", "x", "y"}}), "0 0|1 0|5 5|6 5|");
  EXPECT_EQ(PointsOf("route,x,y\na,0,0\na,1,0\na,2,1\n"), "0 0|1 0|2 1|");
  EXPECT_EQ(PointsOf("path_index,x,y\n0,0,0\n1,1,0\n2,2,1\n"), "0 0|1 0|2 1|");
}

TEST(Waypoints, AreNotWhatATrackFallsBackTo) {
  EXPECT_THAT(PointsOf("x,y\n0,0\n1,1\n", {.table_as = TableAs::kTrack}),
              HasSubstr("a track needs a time column"));
}

TEST(Waypoints, DropARepeatedLastPointOnlyWhenClosed) {
  const char* loop = "x,y\n1,0\n0,1\n-1,0\n1,-2.4e-16\n";
  EXPECT_EQ(PointsOf(loop, {.closed = true}), "1 0|0 1|-1 0|");
  EXPECT_TRUE(ImportBytes(loop, "a.csv", {.closed = true}).value().assets[0].spline().closed());
  EXPECT_EQ(PointsOf(loop), "1 0|0 1|-1 0|1 -2.4e-16|");
  EXPECT_THAT(NotesOf(loop), ElementsAre(HasSubstr("use --closed")));
  EXPECT_EQ(PointsOf("1,0\n0,1\n1,0.001\n", {.closed = true}), "1 0|0 1|1 0.001|");
}

TEST(Waypoints, NoteWhatWasAssumedOrSkipped) {
  EXPECT_THAT(NotesOf("# x,y\n1,2\n3,4\n"), ElementsAre());
  EXPECT_THAT(NotesOf("0,5,6\n1,7,8\n"),
              ElementsAre(StartsWith("maps/lap.csv: no header"), HasSubstr("row numbers"),
                          HasSubstr("ignored column 3")));
  EXPECT_THAT(
      NotesOf("Café €\nx,y,v\n1,2,3\n4,5,6\n"),
      ElementsAre(HasSubstr("line 1: skipped \"Café €\""), HasSubstr("read \"v\" as a channel")));
  EXPECT_THAT(NotesOf("1,250;2\n3;4\n"), Contains(HasSubstr("as decimal marks")));
}

TEST(Import, NamesAssetsAndTheirSource) {
  const auto names = [](const char* text, const char* path, const ImportOptions& options) {
    const Result<Imported> imported = ImportBytes(text, path, options);
    if (!imported) return imported.error().message;
    std::string all;
    for (const v1::Asset& asset : imported->assets)
      all += asset.name() + '@' + asset.source() + ' ';
    return all;
  };
  const char* two = R"([{"name": "a"}, {"name": "b", "source": "b.svg"}])";
  EXPECT_EQ(names("1,2\n3,4", "maps/Lap.CSV", {.prefix = "me/"}), "me/Lap@Lap.CSV ");
  EXPECT_EQ(names("1,2\n3,4", "caf\xE9.csv", {}), "café@café.csv ");
  EXPECT_EQ(names(R"({"name": "a"})", "f.json", {.prefix = "me", .name = "b"}), "me/b@f.json ");
  EXPECT_EQ(names(two, "maps/f.txt", {.prefix = "me"}), "me/a@f.txt me/b@b.svg ");
  EXPECT_THAT(names(two, "f.json", {.name = "c"}), HasSubstr("the file has 2"));
  EXPECT_THAT(names("[{\"name\": \"a\"},\n{}]", "f.json", {}), StartsWith("f.json: line 2: name"));
}

TEST(Import, ReadsAFileOrSaysWhyNot) {
  const std::string path = testing::TempDir() + fmt::format("lap{}.json", std::random_device()());
  std::ofstream(path) << Utf16(u"\uFEFF\r\n{\"name\": \"é😀\"}", false);
  const Result<Imported> imported = ImportFile(path, {});
  std::filesystem::remove(path);
  ASSERT_TRUE(imported) << imported.error().message;
  EXPECT_EQ(imported->assets.at(0).name(), "é😀");
  EXPECT_THAT(imported->lines, ElementsAre(2));

  const Result<Imported> missing = ImportFile(path, {});
  ASSERT_FALSE(missing);
  EXPECT_EQ(missing.error().code, ErrorCode::kNotFound);
  EXPECT_THAT(missing.error().message, StartsWith(path + ": cannot be read"));
  EXPECT_FALSE(ImportFile(testing::TempDir(), {}));
}

TEST(Import, ADamagedTableGivesPointsOrAnErrorWithALine) {
  constexpr std::string_view kDamage = "\n\",; \t#.-0x(:\xE9";
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = kTwoPoints[random() % std::size(kTwoPoints)];
    for (int i = 0; i < 3; ++i) {
      const size_t at = random() % bytes.size();
      const size_t removed = random() % 2;
      bytes.replace(at, removed, random() % 2, kDamage[random() % kDamage.size()]);
    }
    const Result<Imported> imported = ImportBytes(bytes, "f.csv", {});
    if (imported) {
      ASSERT_GE(imported->assets.at(0).spline().points_size(), 2) << bytes;
    } else {
      ASSERT_THAT(imported.error().message, StartsWith("f.csv: line ")) << bytes;
      ASSERT_TRUE(IsUtf8(imported.error().message)) << bytes;
    }
  }
}

}  // namespace
}  // namespace curvecast
