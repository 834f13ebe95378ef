// The limits that flags set, and cancellation, on both ports of a real server.

#include <gmock/gmock.h>

#include <optional>

#include "curvecast/client/client.h"
#include "curvecast/tests/e2e/http/http_server.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr auto kTake = [](const auto&) { return Result<>(); };

void ExpectRefusal(const Error& error, const std::string& words, const std::string& flag) {
  EXPECT_EQ(error.code, ErrorCode::kResourceExhausted) << error.message;
  EXPECT_THAT(error.message, AllOf(HasSubstr(words), HasSubstr(flag)));
}

template <typename Request, typename Response>
Result<> Ask(const Client& client, Result<Response> (Client::*call)(const Request&) const,
             const std::string& text) {
  return (client.*call)(Parse<Request>(text)).and_then(kTake);
}

template <typename Request, typename Sink>
Result<> Ask(const Client& client, Result<> (Client::*call)(const Request&, const Sink&) const,
             const std::string& text) {
  return (client.*call)(Parse<Request>(text), kTake);
}

TEST(Limits, ReplacementsCannotGrowAnAssetPastOnePublish) {
  const HttpServer server({"--max-publish-bytes=1000"});
  const Client client({.address = server.grpc_address()});
  Must(Ask(client, &Client::Publish, "puts " + Line("a", 8)));
  const auto with_long_channels = [](int point) {
    return fmt::format(
        "replacements {{first: {} items {{name: 'a' spline {{points {{position: [{}, 0] "
        "channels [{{key: '{}'}}, {{key: '{}'}}]}}}}}}}} expected_revisions {{key: 'a' value: {}}}",
        point, 8 * point, std::string(250, 'x'), std::string(250, 'y'), point + 1);
  };
  Must(Ask(client, &Client::Publish, with_long_channels(0)));
  ExpectRefusal(ErrorOf(Ask(client, &Client::Publish, with_long_channels(1))), "at most 1000",
                "--max-publish-bytes");
}

TEST(Limits, EachAdmitsItsValueAndRefusesMoreByName) {
  const HttpServer server({"--max-points=2", "--max-keys=2", "--max-assets=3",
                           "--max-inline-assets=2", "--max-publish-bytes=1000",
                           "--max-request-bytes=5000", "--max-get-bytes=100", "--max-samples=3",
                           "--max-camera-frames=1", "--max-events=1", "--max-bake-samples=10",
                           "--max-bake-evaluations=50", "--max-ribbon-sections=4"});
  const Client client({.address = server.grpc_address()});
  const auto ask = [&](auto call, const std::string& text) { return Ask(client, call, text); };
  const auto refuses = [&](auto call, const std::string& text, const char* words,
                           const char* flag) {
    SCOPED_TRACE(text.substr(0, 200));
    ExpectRefusal(ErrorOf(ask(call, text)), words, flag);
  };

  Must(ask(&Client::Publish, "puts " + Line("a", 8) + R"(
      puts {name: 'rig' camera_rig {view_size: [4, 4]}}
      puts {name: 't' track {wrap: LOOP markers {name: 'm' time_ms: 1} keys {value: [0, 0]}
                             keys {time_ms: 1000 value: [1, 1]}}})"));
  // Its points are empty, so a compile would have refused it for that.
  const std::string three = "{name: 'big' spline {points {} points {} points {}}}";
  refuses(&Client::Publish, "puts " + three, R"("big": at most 2 points)", "--max-points");
  refuses(&Client::Publish, "puts {track {keys {} keys {} keys {}}}", "got 3", "--max-keys");
  refuses(&Client::Publish, "puts {frame_track {frames {} frames {} frames {}}}", "got 3",
          "--max-keys");
  refuses(&Client::Publish, "deletes: ['a', 'b', 'c', 'd']", "at most 3 assets", "--max-assets");
  const auto note = [](size_t size) { return "note: '" + std::string(size, 'x') + "'"; };
  Must(ask(&Client::Get, "names: 'a'"));
  refuses(&Client::Publish, note(1001), "at most 1000 bytes", "--max-publish-bytes");
  refuses(&Client::Publish, note(5001), "5000", "");
  refuses(&Client::Get, "names: ['a', 'a', 'a']", "at most 100 bytes", "--max-get-bytes");

  const std::string big = " {asset " + three + "}";
  const auto too_big = [&](auto call, const std::string& text) {
    refuses(call, text, "at most 2 points", "--max-points");
  };
  too_big(&Client::Sample, "queries {target" + big + "}");
  too_big(&Client::SampleScene, "instances {target" + big + "}");
  too_big(&Client::Events, "targets" + big);
  too_big(&Client::Events, "instances {target" + big + "}");
  too_big(&Client::Measure, "target" + big);
  too_big(&Client::Nearest, "target" + big);
  too_big(&Client::Simplify, "target" + big);
  too_big(&Client::Bake, "jobs {target" + big + "}");
  too_big(&Client::BakeRibbons, "jobs {target" + big + "}");
  too_big(&Client::StepCamera, "rig" + big);
  too_big(&Client::BakeCamera, "follow" + big);

  const std::string query = "queries {target {asset " + Line("", 1) + "} at: 0} ";
  Must(ask(&Client::Sample, query + query));
  refuses(&Client::Sample, query + query + query, "at most 2 inline", "--max-inline-assets");
  const std::string a = "target {name: 'a'} ";
  Must(ask(&Client::Sample, "queries {" + a + "at: [1, 2, 3]}"));
  refuses(&Client::Sample, "queries {" + a + "at: [1, 2, 3, 4]}", "at most 3", "--max-samples");
  refuses(&Client::Nearest, a + "points: [1, 1, 2, 2, 3, 3, 4, 4]", "at most 3", "--max-samples");
  refuses(&Client::StepCamera, "targets {time_ms: [1, 2]}", "at most 1", "--max-camera-frames");
  refuses(&Client::Events, "targets {name: 't'} to_ms: 9000", "more than 1 ", "--max-events");

  const std::string five = "jobs {" + a + "count: 5} ";
  Must(ask(&Client::Bake, five + five));
  refuses(&Client::Bake, five + five + five, "at most 10 samples", "--max-bake-samples");
  refuses(&Client::Bake, "jobs {" + a + "spacing: 1e-9}", "at most 10 ", "--max-bake-samples");
  refuses(&Client::Bake, "jobs {} jobs {} jobs {} jobs {}", "at most 3 assets", "--max-assets");
  refuses(&Client::Bake, "jobs {target {name: 't'} tolerance: 1 to: 1e6}", "too many",
          "--max-bake-evaluations");
  refuses(&Client::BakeCamera, "rig {name: 'rig'} follow {name: 't'} fps: 60", "got 61",
          "--max-bake-samples");
  const std::string ribbon = "jobs {" + a + "width_left: 1 width_right: 1 count: ";
  Must(ask(&Client::BakeRibbons, ribbon + "4}"));
  refuses(&Client::BakeRibbons, ribbon + "5}", "at most 4", "--max-ribbon-sections");
}

TEST(Limits, ASmallRequestCannotAskForEndlessWork) {
  const ServerProcess server(
      {"--lead=0", "--max-query-items=10", "--max-event-revisions=3", "--max-assets=4"});
  const Client client({.address = server.address()});
  const auto ask = [&](auto call, const std::string& text) { return Ask(client, call, text); };
  const double first_ms = Must(client.Publish(Parse<v1::PublishRequest>(R"(
      puts {name: 's' spline {points {position: 0} points {position: 9}
        markers [{name: 'm' point: 0}, {name: 'm' point: 0}, {name: 'm' point: 1}, {name: 'm' point: 1}]}}
      puts {name: 'f' frame_track {frames [{duration_ms: 1}, {duration_ms: 1}, {duration_ms: 1},
                                           {duration_ms: 1}]}})")))
                              .effect_ms();
  // Each of these costs four items.
  const auto two_but_not_three = [&](auto call, const std::string& one) {
    SCOPED_TRACE(one);
    Must(ask(call, one + one));
    ExpectRefusal(ErrorOf(ask(call, one + one + one)), "more than 10 points", "--max-query-items");
  };
  const std::string mover = "target {asset {mover {spline: 's' speed: 1}}}";
  two_but_not_three(&Client::Sample, "queries {" + mover + " at: 0} ");
  two_but_not_three(&Client::SampleScene, "instances {" + mover + "} ");
  two_but_not_three(&Client::Events, "instances {" + mover + "} ");
  two_but_not_three(&Client::Bake, "jobs {" + mover + " count: 1} ");
  two_but_not_three(&Client::Bake, "jobs {target {name: 'f'} tolerance: 1} ");
  ExpectRefusal(ErrorOf(ask(&Client::Get, "names: ['s', 's', 's', 's', 's']")), "at most 4",
                "--max-assets");
  const std::string named =
      "targets {asset {name: '" + std::string(256, 'x') + "' track {keys {value: 0}}}}";
  EXPECT_THAT(
      Must(client.Events(Parse<v1::EventsRequest>(named))).problems().at(0).problem().message(),
      HasSubstr("at most 255 bytes"));

  // Revisions count even where the clock that is asked for does not exist yet.
  const auto events_until_new = [&](const std::string& clock) {
    const double last_ms =
        Must(client.Publish(Parse<v1::PublishRequest>("puts {name: '" + clock +
                                                      "' clock {}} clock_operations {seek_ms: 0}")))
            .effect_ms();
    return ask(&Client::Events,
               fmt::format("server_time: true from_ms: {} to_ms: {} moment {{clock: '{}'}}",
                           first_ms, last_ms, clock));
  };
  Must(events_until_new("second"));
  Must(events_until_new("third"));
  ExpectRefusal(ErrorOf(events_until_new("fourth")), "more than 3 revisions",
                "--max-event-revisions");
}

TEST(Limits, HoldOverHttpToo) {
  const HttpServer server({"--max-points=2", "--max-nesting=7"});
  server.PutLine("a", 8);
  const auto points = server.Post("Publish", R"({"puts": [{"spline": {"points": [{}, {}, {}]}}]})");
  EXPECT_EQ(points.status, 429);
  EXPECT_THAT(points.body, HasSubstr("--max-points"));
  const auto deep = server.Post("List", R"({"a": [{"a": [{"a": [{"a": []}]}]}]})");
  EXPECT_EQ(deep.status, 429);
  EXPECT_THAT(deep.body, HasSubstr("--max-nesting"));
}

TEST(Limits, BothPortsShareThePlacesAndGetThemBack) {
  const HttpServer server({"--max-watchers=1", "--max-bulk-calls=1"});
  server.PutLine("a", 8);
  const Client client({.address = server.grpc_address()});
  const auto enough = [](const auto&) -> Result<> { return InvalidArgument("admitted"); };
  const auto watch = [&] { return ErrorOf(client.Watch({}, enough)); };
  const auto simplify = [&] {
    return Ask(client, &Client::Simplify, "target {name: 'a'} tolerance: 1");
  };
  {
    HttpClient watcher(server.port());
    watcher.Send(RequestText("GET /v1/Watch"));
    ASSERT_EQ(watcher.ReadHead().status, 200);
    ExpectRefusal(watch(), "at most 1 watchers", "--max-watchers");

    HttpClient baker(server.port());
    baker.Send(PostText("Bake", R"({"jobs": [{"target": {"name": "a"}, "count": "9000000000"}]})"));
    ASSERT_EQ(baker.ReadHead().status, 200);
    ExpectRefusal(ErrorOf(simplify()), "at most 1 bulk calls", "--max-bulk-calls");
    ExpectRefusal(ErrorOf(Ask(client, &Client::Bake, "jobs {target {name: 'a'} count: 9000}")),
                  "at most 1 bulk calls", "--max-bulk-calls");
    Must(Ask(client, &Client::Bake, "jobs {target {name: 'a'} count: 9}"));
  }
  EXPECT_TRUE(Eventually([&] { return watch().message == "admitted"; }));
  EXPECT_TRUE(Eventually([&] { return simplify().has_value(); }));
}

TEST(Limits, ASearchEndsWithItsClient) {
  const HttpServer server({"--max-bulk-calls=1", "--max-bake-evaluations=1000000000000000"});
  const Client client({.address = server.grpc_address()});
  Must(Ask(client, &Client::Publish,
           "puts {name: 't' track {wrap: LOOP keys {value: 0} keys {time_ms: 1 value: 1}}}"));
  const auto place_is_free = [&] {
    return Ask(client, &Client::Simplify, "target {name: 't'} tolerance: 1").has_value();
  };
  std::optional<HttpClient> searcher;
  // The question takes the place for a moment, and the search is refused if it comes just then.
  int tries = 0;
  ASSERT_TRUE(Eventually([&] {
    if (tries++ % 50 == 0) {
      // It would search for hours before its first piece.
      searcher.emplace(server.port())
          .Send(PostText("Bake",
                         R"({"jobs": [{"target": {"name": "t"}, "tolerance": 0.1, "to": 1e11}]})"));
    }
    return !place_is_free();
  }));
  searcher.reset();
  EXPECT_TRUE(Eventually(place_is_free));
}

TEST(Limits, DoNotApplyToWhatIsAlreadyStored) {
  ServerProcess generous;
  Must(Ask(Client({.address = generous.address()}), &Client::Publish, "puts " + Line("a", 8)));
  generous.Kill();
  const ServerProcess strict({"--lead=0", "--max-points=1"}, generous.store());
  const Client client({.address = strict.address()});
  EXPECT_EQ(Must(client.Measure(Parse<v1::MeasureRequest>("target {name: 'a'}"))).length(), 8);
  Must(Ask(client, &Client::Publish, "deletes: 'a'"));
  Must(Ask(client, &Client::Publish, "rollback {revision: 1}"));
  EXPECT_EQ(Must(client.Measure(Parse<v1::MeasureRequest>("target {name: 'a'}"))).length(), 8);
}

TEST(Limits, AFlagOutOfRangeIsRefused) {
  for (const std::string flag :
       {"--max-points=0", "--max-points=-1", "--max-get-bytes=3000000000"}) {
    const Finished done = RunProgram({ProgramPath("curvecast-server"), flag, "--lead=-1"});
    EXPECT_NE(done.status, 0);
    EXPECT_THAT(done.err, HasSubstr(flag.substr(0, flag.find('='))));
  }
}

}  // namespace
}  // namespace curvecast
