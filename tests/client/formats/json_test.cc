#include <gmock/gmock.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>
#include <google/protobuf/wrappers.pb.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "curvecast/client/formats/json/asset_json.h"

namespace curvecast {
namespace {

using google::protobuf::util::JsonStringToMessage;
using google::protobuf::util::MessageDifferencer;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kTidyFile = R"({
  "assets": [
    {
      "name": "door/héight",
      "labels": {
        "a": "say \"hi\"\n\u0001\\",
        "b": ""
      },
      "track": {
        "wrap": "PING_PONG",
        "keys": [
          {"time_ms": 0, "value": [0.1, -0.0], "interp": "EASED", "ease": "BOUNCE_OUT"},
          {"time_ms": 500, "value": [1e+21, 5e-324]}
        ]
      }
    },
    {
      "name": "walk",
      "frame_track": {
        "strip": {"first": 0, "count": 6, "frame_ms": 80}
      }
    },
    {
      "name": "lane",
      "spline": {
        "alpha": 0,
        "points": [
          {"position": [1], "width_left": 0}
        ]
      }
    }
  ]
}
)";

std::string ErrorOf(std::string_view text) {
  const Result<Imported> read = ReadAssetJson(text);
  return read ? "no error" : read.error().message;
}

TEST(AssetJson, ReadsWhatProtobufReadsAndWritesItBackUnchanged) {
  v1::AssetFile want;
  ASSERT_TRUE(JsonStringToMessage(std::string(kTidyFile), &want).ok());
  const Result<Imported> read = ReadAssetJson(kTidyFile);
  ASSERT_TRUE(read) << read.error().message;
  ASSERT_THAT(read->lines, ElementsAre(3, 17, 23));
  for (int i = 0; i < 3; ++i) {
    EXPECT_TRUE(MessageDifferencer::Equals(read->assets[i], want.assets(i))) << i;
  }
  EXPECT_EQ(WriteAssetJson(read->assets), kTidyFile);
}

TEST(AssetJson, AcceptsEverySpelling) {
  v1::Asset want;
  want.set_name("a😀");
  want.mutable_frame_track()->set_wrap(v1::Wrap::LOOP);
  want.mutable_frame_track()->mutable_strip()->set_count(12);
  want.mutable_frame_track()->mutable_strip()->set_frame_ms(2.5);
  for (const char* text : {
           R"({"name":"a😀","frameTrack":{"wrap":"loop","strip":{"count":12.0,"frameMs":"2.5"}}})",
           R"([{"frame_track":{"strip":{"frame_ms":25e-1,"count":"12"},"wrap":1},"name":"a😀"}])",
           R"(// Hand-made.
              {"assets": [{"name": "a\ud83d\ude00", "spline": null, /* soon */ "frame_track":
              {"wrap": "Loop", "strip": {"first": null, "count": 1.2e1, "frame_ms": 2.5,}}},]})",
       }) {
    const Result<Imported> read = ReadAssetJson(text);
    ASSERT_TRUE(read) << read.error().message;
    ASSERT_EQ(read->assets.size(), 1);
    EXPECT_TRUE(MessageDifferencer::Equals(read->assets[0], want)) << text;
  }
}

TEST(AssetJson, LeavesNumbersThatAreNotFiniteToTheServer) {
  const auto read = ReadAssetJson(R"({"track":{"keys":[{"value":["NaN","-Infinity"]}]}})");
  ASSERT_TRUE(read);
  EXPECT_THAT(read->assets[0].track().keys(0).value(), ElementsAre(testing::IsNan(), -INFINITY));
  EXPECT_THAT(WriteAssetJson(read->assets), HasSubstr(R"(["NaN", "-Infinity"])"));
}

TEST(AssetJson, AnErrorGivesTheLineTheAssetThePathAndTheWord) {
  const std::pair<const char*, const char*> cases[] = {
      {"[{\"track\": {\"keys\": [{}, {},\n{\"timeMs\": \"soon\"}]}, \"name\": \"late\"}]",
       R"(line 2: asset "late": track.keys[2].time_ms: expected a finite number such as 12.5, )"
       R"(got the text "soon")"},
      {R"([{"name": "a"}, {"spline": {"clossed": true}}])",
       R"(line 1: assets[1].spline: unknown field "clossed"; did you mean "closed"?)"},
      {R"({"track": {"keys": [{"time": 1}]}})", R"(did you mean "time_ms"?)"},
      {R"({"asets": []})", R"(did you mean "assets"?)"},
      {R"({"track": {"wrap": "LOOPY"}})", R"(unknown value "LOOPY"; did you mean "LOOP"?)"},
      {R"({"track": {"wrap": 77}})", "the choices are CLAMP, LOOP, PING_PONG"},
      {R"({"track": {"keys": [{"time_ms": 1, "timeMs": 2}]}})", R"("timeMs" is given twice)"},
      {R"({"labels": {"k": "1", "k": "2"}})", R"(labels: the key "k" is given twice)"},
      {R"({"labels": {"k": 1}})", R"(labels["k"]: expected text)"},
      {R"({"track": {}, "spline": {}})", R"(only one of "track" and "spline")"},
      {R"({"frame_track": {"strip": {"count": 1.5}}})", "count: expected a whole number"},
      {R"({"frame_track": {"strip": {"count": 2147483648}}})", R"(got "2147483648")"},
      {R"({"track": {"keys": [{"value": 3}]}})", "value: expected a list"},
      {R"({"track": {"keys": [{"value": [1, null]}]}})", "value[1]: expected a finite"},
      {R"({"track": {"keys": [{"value": [1,000]}]}})", R"(got "000")"},
      {R"({"track": {"keys": [{"value": [1e999]}]}})", R"(got "1e999")"},
      {"{\"name\": \"a\"\n\"track\": {}}", R"(line 2: asset "a": expected a comma)"},
      {"{\"name\": \"a\",\n\"track\": {\"keys\": [\n\n", "line 2: asset \"a\": track.keys[0]"},
      {"{\"name\": \"a\n}", "line 1: name: a text has no closing quote"},
      {"{\"name\": \"a\tb\"}", "write a tab as"},
      {"{\n\u00A0\"name\": \"a\"}",
       "line 2: expected a name in double quotes, got a no-break space"},
      {R"({"track": {"keys": [{"value": [.5]}]}})", R"(got ".5")"},
      {R"({"source": "C:\maps"})", "bad escape"},
      {R"({"name": "\ud83d"})", "bad escape"},
      {"{\"name\": \"\xFF\"}", "is not UTF-8"},
      {"{'name': 'a'}", "in double quotes"},
      {"{}\n/* never", "line 2: a comment is never closed"},
      {"{}\n{}", "line 2: expected the end of the text"},
  };
  for (const auto& [text, want] : cases) EXPECT_THAT(ErrorOf(text), HasSubstr(want)) << text;
}

TEST(AssetJson, RefusesAFileCutAnywhere) {
  for (size_t size = 0; size + 1 < kTidyFile.size(); ++size) {
    EXPECT_THAT(ErrorOf(kTidyFile.substr(0, size)), testing::StartsWith("line ")) << size;
  }
}

TEST(AssetJson, NumbersKeepTheirBits) {
  std::mt19937_64 random(1);
  v1::Asset asset;
  while (asset.spline().points_size() < 20000) {
    const auto number = std::bit_cast<double>(random());
    if (std::isfinite(number)) asset.mutable_spline()->add_points()->add_position(number);
  }
  const Result<Imported> read = ReadAssetJson(WriteAssetJson({&asset, 1}));
  ASSERT_TRUE(read) << read.error().message;
  EXPECT_TRUE(read->assets[0].SerializeAsString() == asset.SerializeAsString());
}

TEST(MessageJson, DeepNestingIsAnErrorAndNotACrash) {
  EXPECT_THAT(ErrorOf(R"({"name": )" + std::string(200000, '[')), HasSubstr("got a list"));
  std::string text;
  for (int i = 0; i < 50000; ++i) text += R"({"nested_type": [)";
  google::protobuf::DescriptorProto recursive;
  const Result<> read = ReadMessageJson(text, recursive);
  ASSERT_FALSE(read);
  EXPECT_THAT(read.error().message, HasSubstr("nested over 64 deep"));
}

TEST(MessageJson, CarriesBytesAndLongIntegers) {
  // From RFC 4648.
  const std::pair<std::string, std::string> vectors[] = {
      {"f", "Zg=="}, {"fo", "Zm8="}, {"foobar", "Zm9vYmFy"}};
  for (const auto& [bytes, base64] : vectors) {
    const std::string json = R"({"value": ")" + base64 + "\"}\n";
    google::protobuf::BytesValue message;
    ASSERT_TRUE(ReadMessageJson(json, message));
    EXPECT_EQ(message.value(), bytes);
    EXPECT_EQ(WriteMessageJson(message), json);
  }
  google::protobuf::UInt64Value number;
  ASSERT_TRUE(ReadMessageJson(R"({"value": 18446744073709551615})", number));
  EXPECT_EQ(WriteMessageJson(number), "{\"value\": \"18446744073709551615\"}\n");
  EXPECT_FALSE(ReadMessageJson(R"({"value": -1})", number));
}

}  // namespace
}  // namespace curvecast
