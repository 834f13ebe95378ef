// What each kind of token may do, on both ports.

#include <iterator>
#include <set>
#include <sstream>

#include "curvecast/client/replica.h"
#include "curvecast/client/synced_clock.h"
#include "curvecast/tests/e2e/access_fixture.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST_F(Access, EveryCallNeedsATokenAndHasARule) {
  ASSERT_GE(Methods().size(), 19);
  for (const Method* method : Methods()) {
    const std::string name(method->name());
    SCOPED_TRACE(name);
    const std::string admin = kAdmin;
    for (const std::string& token :
         {std::string(), admin + "0", admin.substr(0, admin.size() - 1)}) {
      EXPECT_EQ(Ask(token, name, ""), ErrorCode::kUnauthenticated);
    }
    EXPECT_THAT(Ask(kAdmin, name, ""), testing::AnyOf(kOk, ErrorCode::kInvalidArgument));
    EXPECT_EQ(Ask(kReader, name, "") == kDenied, name == "Publish" || name == "Compact");
  }
}

// Adds the text fields of a message and of those within it, since any of them may name an asset.
void AddTextFields(const google::protobuf::Descriptor* type, std::set<std::string>& found) {
  for (int i = 0; i < type->field_count(); ++i) {
    const auto* field = type->field(i);
    if (field->message_type() != nullptr) AddTextFields(field->message_type(), found);
    if (field->cpp_type() == google::protobuf::FieldDescriptor::CPPTYPE_STRING) {
      found.insert(fmt::format("{}.{}", type->name(), field->name()));
    }
  }
}

// When this fails, give the new field its rule in server/api/access, and then list it.
TEST_F(Access, EveryFieldThatCouldNameAnAssetIsKnown) {
  std::set<std::string> found;
  for (const Method* method : Methods()) AddTextFields(method->input_type(), found);
  std::istringstream known(R"(
      Asset.name Asset.overlay Asset.source BakeJob.nodes Binding.node Binding.property
      ChannelsEntry.key Clip.asset ClockOperation.name Cut.camera DiffRequest.page_token
      DiffRequest.prefix Dolly.fov_channel Dolly.fov_track Dolly.look_at Dolly.mover Dolly.spline
      Drive.limit EventsRequest.prefix ExpectedRevisionsEntry.key FindRouteRequest.avoid
      FindRouteRequest.one_way FindRouteRequest.prefix Follows.mover FrameTrack.clock
      GetRequest.names Instance.clock Instance.start_marker InstanceChange.spline Junction.marker
      Junction.spline LabelsEntry.key LabelsEntry.value LateReport.name LateReport.prefixes
      Leg.from_marker Leg.spline Leg.to_marker ListLateRequest.page_token ListLateRequest.replica
      ListRequest.page_token ListRequest.prefix ListRevisionsRequest.prefix Marker.name
      Moment.clock Moment.overlay Mover.clock Mover.from_marker Mover.progress Mover.spline
      Mover.to_marker PathMarker.name Place.marker Place.spline PublishRequest.author
      PublishRequest.deletes PublishRequest.note PublishRequest.request_id Rollback.prefix
      SampleQuery.nodes SampleSceneRequest.prefix Sequence.clock SequenceNode.name
      SequenceNode.parent Spline.stepped_channels Stop.marker Target.name Track.clock
      WatchRequest.name WatchRequest.overlay WatchRequest.prefixes)");
  EXPECT_THAT(found, testing::ContainerEq(std::set(std::istream_iterator<std::string>(known), {})));
}

TEST_F(Access, HealthChecksAndTheViewersFilesNeedNoToken) {
  EXPECT_EQ(OverGrpc("", "/grpc.health.v1.Health/Check", ""), kOk);
  for (const char* line : {"GET /", "GET /healthz", "GET /readyz"}) {
    EXPECT_EQ(server_.Ask(RequestText(line)).status, 200) << line;
  }
  EXPECT_EQ(server_.Ask(RequestText("GET /metrics")).status, 401);
  EXPECT_EQ(server_.Ask(RequestText("GET /metrics", Bearer(kReaderA))).status, 200);
  EXPECT_THAT(server_.Ask(RequestText("OPTIONS /v1/Get", "Origin: http://localhost:7\r\n"))
                  .headers["Access-Control-Allow-Headers"],
              HasSubstr("Authorization"));
  EXPECT_EQ(server_.Ask(RequestText("GET /v1/Watch")).headers["WWW-Authenticate"], "Bearer");
  // The refusal does not wait for the body.
  EXPECT_EQ(server_.Ask(RequestText("POST /v1/Get", "Content-Length: 99\r\n")).status, 401);
}

TEST_F(Access, ALimitedTokenReadsItsOwnAndWhatThatRefersTo) {
  // Each @ is replaced by a name. Some of the requests that are allowed fail for other reasons.
  const std::pair<const char*, std::string> requests[] = {
      {"Get", "names: ['a/lane', '@']"},
      {"Get", "moment {clock: '@'}"},
      {"Measure", "target {name: '@'}"},
      {"Measure", "target {asset {mover {spline: '@' speed: 1}}}"},
      {"Measure", "target {asset {mover {spline: 'a/lane' progress: '@'}}}"},
      {"Nearest", "target {name: '@'}"},
      {"Simplify", "target {name: '@'}"},
      {"Reshape", "target {name: '@'} split {u: 0.5}"},
      {"Reshape", "target {name: 'a/lane'} become {name: '@'}"},
      {"Reshape", "target {asset {spline {points {on {spline: '@' point: 0}}}}} split {u: 0.5}"},
      {"Bake", "jobs {target {name: 'a/lane'} count: 2} jobs {target {name: '@'} count: 2}"},
      {"BakeRibbons", "jobs {target {name: '@'} count: 2}"},
      {"StepCamera", "rig {name: '@'}"},
      {"BakeCamera", "rig {name: '@'}"},
      {"BakeCamera", "follow {name: '@'}"},
      {"Sample", "queries {target {name: '@'} at: 0}"},
      {"Sample", "queries {target {name: '@'} now: true} queries {target {name: 'a/lane'}}"},
      {"Sample", "queries {target {name: 'a/cart'} now: true} queries {target {name: '@'}}"},
      {"Sample", "queries {target {name: 'a/cart'} now: true} moment {clock: '@'}"},
      {"Sample", "queries {target {asset {name: '@' clock {}}} now: true}"},
      {"Sample", "queries {target {asset {track {clock: '@' keys {value: 1}}}} now: true}"},
      {"Sample", "queries {target {asset {frame_track {clock: '@'}}} now: true}"},
      {"SampleScene", "instances {target {name: '@'}}"},
      {"SampleScene", "instances {target {name: 'a/cart'} clock: '@'}"},
      {"SampleScene", "prefix: 'a' moment {clock: '@'}"},
      {"SampleScene", "instances {target {name: 'a/cart'} changes {spline: '@'}}"},
      {"Events", "instances {target {name: 'a/cart'} changes {route {legs {spline: '@'}}}}"},
      {"Measure", "target {asset {route {legs {spline: '@'}}}}"},
      {"Measure", "target {asset {dolly {spline: 'a/lane' look_at: '@'}}}"},
      {"Measure", "target {asset {sequence {clips {asset: '@'}}}}"},
      {"Rebase", "instances {target {name: '@'}}"},
      {"Events", "targets {name: '@'}"},
      {"Events", "instances {target {name: '@'}}"},
      {"Publish", "dry_run: true puts {name: 'a/new' mover {spline: '@' speed: 1}}"},
      {"Publish", "dry_run: true puts {name: 'a/new' track {clock: '@' keys {value: 1}}}"},
      {"Publish", "expected_revisions {key: '@' value: 1}"},
  };
  const std::pair<const char*, bool> names[] = {
      {"a/lane", true},  {"a/none", true},   {"lib/rail", true},  {"lib/clock", true},
      {"main", true},    {"b/lane", false},  {"b/clock", false},  {"b/cart", false},
      {"b/none", false}, {"ab/lane", false}, {"lib/spare", false}};
  for (const auto& [method, pattern] : requests) {
    for (const auto& [name, allowed] : names) {
      const std::string text = std::string(pattern).replace(pattern.find('@'), 1, name);
      const ErrorCode unlimited = Ask(kAdmin, method, text);
      EXPECT_NE(unlimited, kDenied);
      EXPECT_EQ(Ask(kWriterA, method, text), allowed ? unlimited : kDenied)
          << method << " " << text;
    }
  }
  EXPECT_EQ(
      Ask(kReaderA, "Measure", "target {asset {name: 'b/x' mover {spline: './lane' speed: 1}}}"),
      kDenied);
}

TEST_F(Access, AReferenceCountsOnlyInItsOwnRevisions) {
  const double first_ms = Must(With(kAdmin).GetStatus()).stamp().server_ms();
  const double second_ms = Must(Publish(kAdmin, "deletes: 'a/cart'")).effect_ms();
  const auto window = [&](double to_ms) {
    return fmt::format(
        "instances {{target {{asset {{track {{keys {{value: 1}}}}}}}} clock: 'lib/clock'}} "
        "server_time: true from_ms: {} to_ms: {}",
        first_ms, to_ms);
  };
  const std::string live = " moment {revision: 1 live_clocks: true}";
  const struct {
    const char* method;
    std::string request;
    ErrorCode want;
  } cases[] = {
      {"Get", "names: 'lib/rail'", kDenied},
      {"Get", "names: 'lib/rail' moment {revision: 1}", kOk},
      {"Get", fmt::format("names: 'lib/rail' moment {{server_ms: {}}}", first_ms), kOk},
      {"Get", "names: 'lib/spare' moment {revision: 1}", kDenied},
      {"SampleScene", "prefix: 'a' moment {revision: 1}", kOk},
      {"SampleScene", "prefix: ''" + live, kDenied},
      {"Sample", "queries {target {name: 'a/cart'} now: true}" + live, kDenied},
      {"Sample", "queries {target {name: 'a/clock'} now: true}" + live, kOk},
      {"Events", window(first_ms), kOk},
      {"Events", window(second_ms), kDenied},
      {"Publish", "rollback {prefix: 'a' revision: 1}", kDenied},
      {"Publish", "puts {name: 'a/cart' mover {spline: 'lib/rail' speed: 1}}", kDenied},
  };
  for (const auto& c : cases) EXPECT_EQ(Ask(kWriterA, c.method, c.request), c.want) << c.request;
}

TEST_F(Access, AWiderPrefixIsNarrowedAndAnotherIsRefused) {
  const Client client = With(kReaderA);
  const auto listed = Must(client.List(Parse<v1::ListRequest>("page_size: 1")));
  std::vector<std::string> names;
  for (const v1::AssetSummary& asset : listed.assets()) names.push_back(asset.name());
  EXPECT_THAT(names, ElementsAre("a/cart", "a/clock", "a/lane"));
  EXPECT_EQ(Must(client.List(Parse<v1::ListRequest>("page_token: '1:ab'"))).assets_size(), 0);

  const auto added = ElementsAre("ADDED a/cart", "ADDED a/clock", "ADDED a/lane");
  EXPECT_THAT(Changes(Must(client.Diff({}))), added);
  Must(
      Publish(kWriterB, R"(puts {name: 'b/bell' track {markers {name: 'ring'} keys {value: 1}}})"));
  const auto history = Must(client.ListRevisions({}));
  ASSERT_EQ(history.commits_size(), 1);
  EXPECT_THAT(Changes(history.commits(0)), added);
  EXPECT_EQ(history.commits(0).request_id(), "");
  EXPECT_EQ(history.commits(0).request_hash(), 0);

  const auto scene = Must(client.SampleScene(Parse<v1::SampleSceneRequest>("prefix: '/'")));
  EXPECT_THAT(scene.groups(0).names(), ElementsAre("a/cart"));
  const auto events = Parse<v1::EventsRequest>("prefix: '' from_ms: -1 to_ms: 1");
  EXPECT_EQ(Must(With(kReader).Events(events)).events_size(), 1);
  EXPECT_EQ(Must(client.Events(events)).events_size(), 0);

  for (const std::string prefix : {"'b'", "'ab'", "'lib'", "'//'"}) {
    for (const char* method : {"List", "ListRevisions", "Diff", "SampleScene", "Events"}) {
      EXPECT_EQ(Ask(kReaderA, method, "prefix: " + prefix), kDenied) << method << prefix;
    }
    EXPECT_EQ(Ask(kReaderA, "Watch", "prefixes: ['a', " + prefix + "]"), kDenied);
  }
}

TEST_F(Access, AWatchSendsOnlyWhatTheTokenMayRead) {
  for (const char* request : {"", "prefixes: ''"}) {
    std::vector<std::string> names;
    const auto take = [&](const v1::WatchResponse& message) -> Result<> {
      for (const auto& put : message.commit().puts()) names.push_back(put.spec().name());
      return message.has_settled_ms() ? Fail(ErrorCode::kCancelled, "caught up") : Result<>();
    };
    EXPECT_EQ(ErrorOf(With(kReaderA).Watch(Parse<v1::WatchRequest>(request), take)).message,
              "caught up");
    EXPECT_THAT(names, ElementsAre("a/cart", "a/clock", "a/lane", "lib/clock", "lib/rail", "main"));
  }
  HttpClient events(server_.port());
  events.Send(RequestText("GET /v1/Watch", Bearer(kReaderA)));
  ASSERT_EQ(events.ReadHead().status, 200);
  EXPECT_THAT(events.ReadChunk(), testing::AllOf(HasSubstr("lib/rail"), Not(HasSubstr("b/lane"))));
}

TEST_F(Access, ALimitedTokenWritesOnlyUnderItsPrefix) {
  for (const std::string& request : std::vector<std::string>{
           "puts " + Line("b/lane", 1), "puts " + Line("ab/lane", 1), "puts " + Line("lib/rail", 1),
           "deletes: 'b/lane'", "deletes: 'b/none'", "clock_operations {paused: true}",
           "clock_operations {name: 'lib/clock' paused: true}", "rollback {revision: 0}",
           "rollback {prefix: 'b' revision: 0}", "restart: true puts " + Line("a/lane", 8)}) {
    EXPECT_EQ(Ask(kWriterA, "Publish", request), kDenied) << request;
  }
  EXPECT_EQ(Ask(kWriterA, "Compact", "before_revision: 1"), kDenied);
  EXPECT_EQ(Ask(kReaderA, "Publish", "dry_run: true puts " + Line("a/lane", 1)), kDenied);
  EXPECT_EQ(Must(With(kAdmin).GetStatus()).stamp().revision(), 1);

  EXPECT_THAT(Changes(Must(Publish(kWriterA, "clock_operations {name: 'a/clock' paused: true}"))),
              ElementsAre("STATE a/clock"));
  Must(Publish(kWriterA, "puts {name: 'a/new' mover {spline: 'lib/rail' speed: 2}}"));
  EXPECT_THAT(Changes(Must(Publish(kWriterA, "rollback {prefix: 'a' revision: 1}"))),
              ElementsAre("DELETED a/new"));
}

TEST_F(Access, APublishNamesNobodyElsesMovers) {
  const std::string longer = "request_id: 'longer' puts " + Line("a/lane", 16);
  EXPECT_THAT(Changes(Must(Publish(kAdmin, "dry_run: true " + longer))),
              ElementsAre("CHANGED a/lane", "STATE b/cart"));
  for (int repeat = 0; repeat < 2; ++repeat) {
    EXPECT_THAT(Changes(Must(Publish(kWriterA, longer))), ElementsAre("CHANGED a/lane"));
  }
  for (const std::string& request : {std::string("deletes: 'a/lane'"), "puts " + Ramp("a/lane", 1),
                                     std::string("rollback {prefix: 'a' revision: 0}")}) {
    EXPECT_THAT(ErrorOf(Publish(kAdmin, request)).message, HasSubstr("b/cart"));
    const Error error = ErrorOf(Publish(kWriterA, request));
    EXPECT_EQ(error.code, ErrorCode::kFailedPrecondition);
    EXPECT_THAT(error.message, Not(HasSubstr("b/cart")));
  }
}

TEST_F(Access, EachPrefixHasItsOwnRequestIds) {
  const auto put = [&](const char* token, const char* name) {
    return Publish(token, "request_id: 'first' puts " + Line(name, 1));
  };
  EXPECT_EQ(Must(put(kWriterA, "a/one")).stamp().revision(), 2);
  EXPECT_EQ(Must(put(kWriterB, "b/one")).stamp().revision(), 3);
  EXPECT_EQ(Must(put(kWriterA, "a/one")).stamp().revision(), 2);
  EXPECT_EQ(ErrorOf(put(kWriterA, "a/two")).code, ErrorCode::kAlreadyExists);
}

TEST_F(Access, ReplicasFollowAndReportWithTheirTokens) {
  const auto connect = [&](const char* token, const char* name) {
    return Replica::Connect(
        {.server = {.address = server_.grpc_address(), .token = token}, .name = name});
  };
  EXPECT_EQ(ErrorOf(connect("", "stranger")->WaitUntilReady(HUGE_VAL)).code,
            ErrorCode::kUnauthenticated);
  const auto whole = connect(kReader, "whole");
  const auto part = connect(kReaderA, "part");
  Must(whole->WaitUntilReady(60'000));
  Must(part->WaitUntilReady(60'000));
  Handle cart("a/cart");
  EXPECT_TRUE(Must(part->Now()).Move<Vec2>(cart));

  const Client client = With(kWriterA);
  EXPECT_TRUE(
      Eventually([&] { return Must(client.GetStatus()).watchers(0).report().revision() == 1; }));
  const auto status = Must(client.GetStatus());
  ASSERT_EQ(status.watchers_size(), 1);
  EXPECT_EQ(status.watchers(0).name(), "part");
  EXPECT_EQ(status.watchers(0).peer(), "");
  EXPECT_EQ(Must(With(kReader).GetStatus()).watchers_size(), 2);
}

TEST_F(Access, NobodyReportsForAnothersWatch) {
  const auto report = [&](const char* token) {
    Must(With(token).Probe(Parse<v1::ProbeRequest>("watcher_id: 7 report {late_revisions: 5}")));
    return Must(With(kAdmin).GetStatus()).watchers(0).report().late_revisions();
  };
  const auto take = [&](const v1::WatchResponse&) -> Result<> {
    EXPECT_EQ(report(kReaderA), 0);
    EXPECT_EQ(report(kReader), 5);
    return Fail(ErrorCode::kCancelled, "done");
  };
  EXPECT_EQ(ErrorOf(With(kReader).Watch(Parse<v1::WatchRequest>("watcher_id: 7"), take)).message,
            "done");
}

TEST_F(Access, TheCommandTakesATokenButNeverShowsIt) {
  const std::string file = folder_.Write("token", std::string(kReaderA) + "\n");
  const std::string secret = "0123456789abcdef";
  const struct {
    std::vector<std::string> words;
    std::string variable;
    int status;
    const char* says;
  } cases[] = {
      {{"list"}, "CURVECAST_TOKEN=" + std::string(kReader), 0, "b/lane"},
      {{"list"}, "CURVECAST_TOKEN_FILE=" + file, 0, "a/lane"},
      {{"list", "--token-file", file}, "CURVECAST_TOKEN=" + secret, 0, "a/lane"},
      {{"list"}, "CURVECAST_TOKEN=", 1, "needs a token"},
      {{"list"}, "CURVECAST_TOKEN=" + secret, 1, "does not know the token"},
      {{"watch"}, "CURVECAST_TOKEN=" + secret, 1, "does not know the token"},
      {{"list"}, "CURVECAST_TOKEN=a\n" + secret, 1, "a token must be"},
      {{"list", "--token-file", secret}, "CURVECAST_TOKEN=", 1, "cannot read the token file"},
      {{"list", "--token=" + secret}, "CURVECAST_TOKEN=", 2, "use --token-file"},
      {{"--token", secret, "list"}, "CURVECAST_TOKEN=", 2, "use --token-file"},
  };
  for (const auto& c : cases) {
    std::vector<std::string> command = {ProgramPath("curvecast"), "--server",
                                        server_.grpc_address()};
    command.insert(command.end(), c.words.begin(), c.words.end());
    const Finished done = RunProgram(command, {c.variable});
    EXPECT_EQ(done.status, c.status) << done.err;
    EXPECT_THAT(done.out + done.err, testing::AllOf(HasSubstr(c.says), Not(HasSubstr(secret))));
  }
}

TEST_F(Access, ANameThatWasOnceReadableGivesNoRightToALaterClock) {
  Must(Publish(kAdmin, "deletes: ['a/cart', 'lib/rail'] lead_ms: 0"));
  Must(Publish(kAdmin, "puts {name: 'lib/rail' clock {}} lead_ms: 0"));
  const std::string pinned = " moment {revision: 1 live_clocks: true";
  EXPECT_EQ(Ask(kReaderA, "Sample",
                "queries {target {asset {name: 'lib/rail' clock {}}} now: true}" + pinned + "}"),
            kDenied);
  EXPECT_EQ(Ask(kReaderA, "SampleScene", "prefix: 'a'" + pinned + " clock: 'lib/rail'}"), kDenied);
  // The cart's own clock is out of reach by now, but is not read.
  EXPECT_EQ(Ask(kReaderA, "SampleScene", "prefix: 'a'" + pinned + " clock: 'a/clock'}"), kOk);
}

TEST_F(Access, NoCallTellsWhetherAnothersClockExists) {
  for (const Method* method : Methods()) {
    if (method->input_type()->FindFieldByName("moment") == nullptr) continue;
    EXPECT_EQ(Ask(kReaderA, method->name(), "moment {clock: 'b/clock'}"),
              Ask(kReaderA, method->name(), "moment {clock: 'b/none'}"))
        << method->name();
  }
}

TEST_F(Access, ARestartIsNotRefusedOverMoversThatOnlyShareAClock) {
  Must(Publish(kAdmin, "puts {name: 'b/cart' mover {spline: 'b/lane' clock: 'a/clock' speed: 1}}"));
  EXPECT_TRUE(
      Publish(kWriterA, "restart: true puts {name: 'a/clock' clock {}} puts " + Line("a/lane", 9)));
}

TEST_F(Access, StrangersAreToldAtOnceAndCounted) {
  const SyncedClock clock({.address = server_.grpc_address(), .token = "unknown-0123456789abcdef"});
  EXPECT_EQ(ErrorOf(clock.WaitUntilReady(HUGE_VAL)).code, ErrorCode::kUnauthenticated);
  EXPECT_EQ(OverHttp("", "List", "{}"), ErrorCode::kUnauthenticated);
  EXPECT_THAT(HttpClient(server_.port()).Ask(RequestText("GET /metrics", Bearer(kReader))).body,
              HasSubstr(R"({code="UNAUTHENTICATED",method="List"} 1)"));
}

TEST_F(Access, TheCommandShowsAClockOutsideThePrefix) {
  for (const std::string name : {"main", "lib/clock"}) {
    const Finished shown =
        RunProgram({ProgramPath("curvecast"), "clock", name, "--server", server_.grpc_address()},
                   {std::string("CURVECAST_TOKEN=") + kReaderA});
    EXPECT_THAT(shown.out, HasSubstr(name)) << shown.err;
  }
}

}  // namespace
}  // namespace curvecast
