// What a request says is never dropped without a word.

#include <gmock/gmock.h>
#include <google/protobuf/unknown_field_set.h>

#include "curvecast/client/client.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

class IgnoredInput : public testing::Test {
 protected:
  IgnoredInput() {
    Must(client_.Publish(
        Parse<v1::PublishRequest>("puts " + Line("a/lane", 8) + " puts " + Ramp("ramp", 1))));
  }

  static void AddNewerField(google::protobuf::Message& message) {
    message.GetReflection()->MutableUnknownFields(&message)->AddVarint(99, 1);
  }

  ServerProcess server_;
  Client client_{{.address = server_.address()}};
};

TEST_F(IgnoredInput, ANewerClientsFieldIsRefusedExceptInAProbe) {
  auto measure = Parse<v1::MeasureRequest>("target {name: 'a/lane'}");
  AddNewerField(*measure.mutable_moment());
  EXPECT_THAT(ErrorOf(client_.Measure(measure)).message, HasSubstr("moment.#99: unknown field"));
  auto publish = Parse<v1::PublishRequest>("clock_operations {paused: true}");
  AddNewerField(*publish.mutable_clock_operations(0));
  EXPECT_THAT(ErrorOf(client_.Publish(publish)).message, HasSubstr("clock_operations[0].#99"));
  v1::ProbeRequest probe;
  AddNewerField(*probe.mutable_report());
  EXPECT_TRUE(client_.Probe(probe));
}

TEST_F(IgnoredInput, ARollbackNeedsItsRevision) {
  EXPECT_EQ(ErrorOf(client_.Publish(Parse<v1::PublishRequest>("rollback {}"))).message,
            "rollback.revision: is required");
  EXPECT_EQ(
      Must(client_.Publish(Parse<v1::PublishRequest>("rollback {revision: 0}"))).changes_size(), 2);
}

TEST_F(IgnoredInput, AMalformedPrefixIsRefused) {
  const std::string prefix = "prefix: '/a'";
  for (const Error& error :
       {ErrorOf(client_.List(Parse<v1::ListRequest>(prefix))),
        ErrorOf(client_.ListRevisions(Parse<v1::ListRevisionsRequest>(prefix))),
        ErrorOf(client_.Diff(Parse<v1::DiffRequest>(prefix))),
        ErrorOf(client_.SampleScene(Parse<v1::SampleSceneRequest>(prefix))),
        ErrorOf(client_.Events(Parse<v1::EventsRequest>(prefix))),
        ErrorOf(
            client_.Publish(Parse<v1::PublishRequest>("rollback {revision: 0 " + prefix + "}")))}) {
    EXPECT_EQ(error.code, ErrorCode::kInvalidArgument);
    EXPECT_THAT(error.message, HasSubstr("/a"));
  }
}

TEST_F(IgnoredInput, AMisspeltClockIsNotFound) {
  const std::string moment = " moment {clock: 'mian'}";
  const auto sample = Parse<v1::SampleRequest>("queries {target {name: 'ramp'} at: 0}" + moment);
  EXPECT_EQ(ErrorOf(client_.Sample(sample)).code, ErrorCode::kNotFound);
  EXPECT_EQ(ErrorOf(client_.SampleScene(Parse<v1::SampleSceneRequest>(moment))).code,
            ErrorCode::kNotFound);
}

TEST_F(IgnoredInput, TheCommandRefusesAFlagThatWouldDoNothing) {
  const struct {
    std::vector<std::string> words;
    const char* want;
  } cases[] = {
      {{"bake", "-r", "a", "--count=2", "--scale=2"}, "--scale: applies only to a --file"},
      {{"events", "-r", "a", "--since=-1s", "--at=-1s"}, "--at: cannot go with --since"},
      {{"events", "-r", "nowhere", "--since=-0s"}, "no assets under"},
      {{"plot", "a/lane", "--json"}, "a plot is SVG"},
      {{"list", "--token-file="}, "--token-file: must not be empty"},
  };
  for (const auto& c : cases) EXPECT_THAT(server_.Run(c.words).err, HasSubstr(c.want));
}

TEST_F(IgnoredInput, AFoldersBakeIsAListEvenOfOneAsset) {
  EXPECT_THAT(server_.Run({"bake", "-r", "a", "--count=1", "--json"}).out,
              HasSubstr(R"("assets": [{"name": "a/lane")"));
  EXPECT_EQ(server_.Run({"bake", "-r", "a", "--count=1", "--columns=value", "--format=csv"}).out,
            "asset,value.x,value.y\n\"a/lane\",0,0\n");
}

}  // namespace
}  // namespace curvecast
