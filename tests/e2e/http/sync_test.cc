// Watches and probes over /v1/sync.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "curvecast/tests/e2e/http/http_server.h"
#include "curvecast/tests/e2e/http/sync_client.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

std::string CursorAt(uint64_t revision, uint64_t commit_id) {
  return fmt::format("cursor {{revision: {} commit_id: {}}}", revision, commit_id);
}

void AddUnknownField(google::protobuf::Message& message) {
  message.GetReflection()->MutableUnknownFields(&message)->AddVarint(999, 1);
}

TEST(SyncWatch, SendsASnapshotThenCommitsAndBookmarks) {
  const HttpServer server;
  server.PutLine("a/lane", 8);
  server.PutLine("b/lane", 8);
  SyncClient client(server.port());
  client.Ask("watch {prefixes: 'a' bookmark_ms: 10}");
  const v1::WatchResponse snapshot = client.NextPiece();
  EXPECT_TRUE(snapshot.snapshot());
  EXPECT_EQ(snapshot.commit().revision(), 2);
  EXPECT_THAT(snapshot.DebugString(), AllOf(HasSubstr("a/lane"), Not(HasSubstr("b/lane"))));
  server.PutLine("a/news", 1);
  EXPECT_THAT(client.NextCommit().DebugString(), HasSubstr("a/news"));
  EXPECT_EQ(client.NextPiece().revision(), 3);
}

TEST(SyncWatch, ResumesFromACursorAndRefusesABadOne) {
  const HttpServer server;
  server.PutLine("a", 1);
  const v1::Commit had = SyncClient(server.port()).WatchQuietly().commit();
  server.PutLine("b", 1);
  server.PutLine("c", 1);

  SyncClient resumed(server.port());
  resumed.Ask(fmt::format("watch {{{}}}", CursorAt(had.revision(), had.commit_id())));
  for (const uint64_t revision : {2, 3}) {
    const v1::WatchResponse piece = resumed.NextPiece();
    EXPECT_FALSE(piece.snapshot());
    EXPECT_EQ(piece.commit().revision(), revision);
  }
  for (const std::string& cursor : {CursorAt(1, had.commit_id() + 1), CursorAt(99, 1)}) {
    SyncClient lost(server.port());
    lost.Ask(fmt::format("watch {{{}}}", cursor));
    const v1::Problem problem = lost.Next().problem();
    EXPECT_EQ(static_cast<ErrorCode>(problem.code()), ErrorCode::kFailedPrecondition);
    EXPECT_THAT(problem.message(), HasSubstr("watch without a cursor"));
    EXPECT_FALSE(lost.Read());
    EXPECT_EQ(lost.close_code(), 1000);
  }
}

TEST(SyncWatch, TakesTheMostPrefixesOfTheGreatestLength) {
  const HttpServer server;
  std::string prefixes;
  for (int i = 0; i < 1'000; ++i) prefixes += fmt::format("prefixes: '{:x>255}' ", i);
  EXPECT_TRUE(SyncClient(server.port()).WatchQuietly(prefixes).snapshot());
}

TEST(SyncWatch, SharesTheLimitOnWatchersAndTheMetrics) {
  const HttpServer server({"--max-watchers=1"});
  SyncClient first(server.port());
  first.WatchQuietly();
  SyncClient second(server.port());
  second.Ask("watch {}");
  EXPECT_THAT(second.Problem().message, HasSubstr("--max-watchers"));
  SyncClient prober(server.port());
  prober.Probe();
  prober.Probe();
  prober.Close(1000);
  const std::string metrics = server.Ask(RequestText("GET /metrics")).body;
  EXPECT_THAT(metrics, HasSubstr("curvecast_watchers 1"));
  EXPECT_THAT(metrics, HasSubstr(R"({code="RESOURCE_EXHAUSTED",method="Watch"} 1)"));
  EXPECT_THAT(metrics, HasSubstr(R"({code="OK",method="Probe"} 2)"));
}

TEST(SyncWatch, ItsRequestIsWeighedAgainstTheMemoryBudget) {
  const HttpServer server({"--max-memory=1000000"});
  v1::SyncRequest request;
  for (int i = 0; i < 100'000; ++i) request.mutable_watch()->add_prefixes();
  SyncClient client(server.port());
  client.Send(request.SerializeAsString());
  EXPECT_THAT(client.Problem().message, HasSubstr("--max-memory"));
}

TEST(SyncProbe, AnswersInOrderWithServerTime) {
  const HttpServer server;
  const auto now_ms = [&] {
    return nlohmann::json::parse(server.Post("Probe", "{}").body).at("send_ms").get<double>();
  };
  SyncClient client(server.port());
  const double before_ms = now_ms();
  for (int id = 1; id <= 50; ++id) client.Ask(fmt::format("probe {{}} probe_id: {}", id));
  double sent_ms = 0;
  for (int id = 1; id <= 50; ++id) {
    const v1::SyncResponse response = client.Next();
    EXPECT_EQ(response.probe_id(), id);
    EXPECT_EQ(response.clock_error_ms(), 0);
    EXPECT_LE(before_ms, response.probe().receive_ms());
    EXPECT_LE(response.probe().receive_ms(), response.probe().send_ms());
    EXPECT_LE(std::exchange(sent_ms, response.probe().send_ms()), response.probe().send_ms());
  }
  EXPECT_LE(sent_ms, now_ms());
}

TEST(SyncProbe, ReportsOnAWatcherThoughItHasUnknownFields) {
  const HttpServer server;
  SyncClient watcher(server.port());
  watcher.WatchQuietly("watcher_id: 5");
  auto request = Parse<v1::SyncRequest>("probe {watcher_id: 5 report {late_revisions: 41}}");
  AddUnknownField(request);
  AddUnknownField(*request.mutable_probe());
  AddUnknownField(*request.mutable_probe()->mutable_report());
  SyncClient prober(server.port());
  prober.Send(request.SerializeAsString());
  EXPECT_TRUE(prober.Next().has_probe());
  EXPECT_THAT(server.Post("GetStatus", "{}").body, HasSubstr(R"("late_revisions":"41")"));
}

TEST(SyncRequests, ABadOneIsTheLastAndIsToldWhy) {
  const HttpServer server;
  const std::string watch = SyncBytes("watch {}");
  const std::string probe = SyncBytes("probe {}");
  auto newer = Parse<v1::SyncRequest>("watch {}");
  AddUnknownField(*newer.mutable_watch());
  const struct {
    std::vector<std::string> messages;
    const char* says;
  } cases[] = {
      {{""}, "one of watch and probe is required"},
      {{SyncBytes("token: 'x' probe_id: 1")}, "one of watch and probe is required"},
      {{"\xff\xff\xff"}, "not a valid SyncRequest"},
      {{std::string(9, '\0')}, "not a valid SyncRequest"},
      {{"\x0a\x7fshort"}, "not a valid SyncRequest"},
      {{"\x12\x01\xff"}, "not a valid SyncRequest"},
      {{probe, "\xff"}, "not a valid SyncRequest"},
      {{newer.SerializeAsString()}, "999"},
      {{SyncBytes("watch {bookmark_ms: 1}")}, "bookmark_ms: must be from 10"},
      {{probe + SyncBytes("watch {bookmark_ms: 1}")}, "bookmark_ms: must be from 10"},
      {{watch, watch}, "takes no other request"},
      {{watch, probe}, "takes no other request"},
      {{probe, watch}, "must be a socket's first message"},
  };
  for (const auto& c : cases) {
    SyncClient client(server.port());
    for (const std::string& message : c.messages) client.Send(message);
    const Error problem = client.Problem();
    EXPECT_EQ(problem.code, ErrorCode::kInvalidArgument) << c.says;
    EXPECT_THAT(problem.message, HasSubstr(c.says));
  }
}

TEST(SyncRequests, ASecondOneEndsAnIdleWatch) {
  const HttpServer server;
  SyncClient client(server.port());
  client.WatchQuietly();
  client.Ask("probe {}");
  EXPECT_THAT(client.Problem().message, HasSubstr("takes no other request"));
}

TEST(SyncRequests, TheProblemReachesAClientThatGoesOnSending) {
  const HttpServer server;
  SyncClient client(server.port());
  client.Send("\xff");
  for (int i = 0; i < 200; ++i) client.Send(std::string(1'000, 'x'));
  EXPECT_EQ(client.Problem().code, ErrorCode::kInvalidArgument);
}

}  // namespace
}  // namespace curvecast
