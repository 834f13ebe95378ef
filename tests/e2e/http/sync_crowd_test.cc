// Many WebSockets, slow ones, and a server that stops under them.

#include <gmock/gmock.h>

#include <csignal>
#include <list>

#include "curvecast/tests/e2e/http/http_server.h"
#include "curvecast/tests/e2e/http/sync_client.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

// The two sockets of a replica that has caught up.
struct ReplicaSockets {
  explicit ReplicaSockets(int port) : watcher(port), prober(port) {
    watcher.WatchQuietly();
    prober.Probe();
  }

  SyncClient watcher;
  SyncClient prober;
};

std::list<ReplicaSockets> OpenReplicas(const HttpServer& server, int count) {
  std::list<ReplicaSockets> replicas;
  for (int i = 0; i < count; ++i) replicas.emplace_back(server.port());
  return replicas;
}

// Publishes about a megabyte.
void PutLongTrack(const HttpServer& server, int version) {
  std::string keys;
  for (int i = 0; i < 15'000; ++i) {
    keys += fmt::format(R"({}{{"time_ms": {}, "value": [{}, 1, 2, 3]}})", i == 0 ? "" : ",", i,
                        version);
  }
  const auto response = server.Post(
      "Publish",
      fmt::format(R"({{"puts": [{{"name": "long", "track": {{"keys": [{}]}}}}]}})", keys));
  ASSERT_EQ(response.status, 200) << response.body;
}

uint64_t NextWholeRevision(SyncClient& watcher) {
  v1::WatchResponse piece = watcher.NextCommit();
  const uint64_t revision = piece.commit().revision();
  while (piece.more()) piece = watcher.NextPiece();
  return revision;
}

TEST(SyncCrowd, TwoThousandReplicasFitWithDefaultSettings) {
  if (AllowManySockets() < 10'668) GTEST_SKIP() << "the hard limit on open files is too low";
  const HttpServer server;
  auto replicas = OpenReplicas(server, 2'000);
  EXPECT_THAT(server.Ask(RequestText("GET /metrics")).body, HasSubstr("curvecast_watchers 2000"));
  server.PutLine("news", 1);
  for (ReplicaSockets& replica : replicas) replica.prober.Ask("probe {} probe_id: 9");
  for (ReplicaSockets& replica : replicas) {
    ASSERT_EQ(replica.watcher.NextCommit().commit().revision(), 1);
    ASSERT_EQ(replica.prober.Next().probe_id(), 9);
  }
  EXPECT_EQ(server.Post("Measure", R"({"target": {"name": "news"}})").status, 200);
}

// With 128 descriptors there are 64 seats, and 48 of them for streams.
TEST(SyncCrowd, SocketsThatHaveAskedNothingAreDroppedAndReplicasAreNot) {
  const HttpServer server({}, 128);
  auto replicas = OpenReplicas(server, 24);
  for (const char* request : {"watch {}", "probe {}"}) {
    SyncClient late(server.port());
    late.Ask(request);
    const Error problem = late.Problem();
    EXPECT_EQ(problem.code, ErrorCode::kUnavailable);
    EXPECT_THAT(problem.message, HasSubstr("too many streams"));
  }

  std::list<SyncClient> idlers;
  for (int i = 0; i < 100; ++i) idlers.emplace_back(server.port());
  EXPECT_EQ(idlers.front().Peek(1), "") << "the longest wait is dropped";
  server.PutLine("news", 1);
  for (ReplicaSockets& replica : replicas) {
    EXPECT_EQ(replica.watcher.NextCommit().commit().revision(), 1);
    replica.prober.Probe();
  }

  replicas.front().watcher.Close(1000);
  replicas.front().prober.Close(1000);
  OpenReplicas(server, 1);
}

TEST(SyncCrowd, HalfSentMessagesHoldOnlySoMuchMemory) {
  AllowManySockets();
  const HttpServer server;
  SyncClient live(server.port());
  live.Probe();
  std::list<SyncClient> senders;
  for (int i = 0; i < 600; ++i) {
    senders.emplace_back(server.port()).Probe();
    senders.back().SendPart(std::string(500 << 10, 'x'), false);
  }
  EXPECT_EQ(senders.front().Peek(1), "") << "293 MiB were sent";
  live.Probe();
}

TEST(SyncCrowd, AStalledReaderDelaysNobodyAndMissesNothing) {
  const HttpServer server;
  ReplicaSockets stalled(server.port());
  ReplicaSockets lively(server.port());
  // Until the buffers between the two ends are full, and a few revisions more.
  uint64_t newest = 0;
  while (CountOf(server.Ask(RequestText("GET /metrics")).body, "lag_revisions 4") == 0) {
    ASSERT_LT(newest, 100);
    PutLongTrack(server, ++newest);
    ASSERT_EQ(NextWholeRevision(lively.watcher), newest);
    stalled.prober.Probe();
  }
  for (uint64_t revision = 1; revision <= newest; ++revision) {
    ASSERT_EQ(NextWholeRevision(stalled.watcher), revision);
  }
}

TEST(SyncCrowd, SigtermTellsEverySocketAndWaitsForNone) {
  HttpServer server;
  ReplicaSockets replica(server.port());
  SyncClient silent(server.port());
  const ReplicaSockets deaf(server.port());
  server.process().Signal(SIGTERM);
  for (SyncClient* client : {&replica.watcher, &replica.prober, &silent}) {
    const Error problem = client->Problem();
    EXPECT_EQ(problem.code, ErrorCode::kUnavailable);
    EXPECT_EQ(problem.message, "the server is stopping");
  }
  EXPECT_EQ(server.process().Wait().status, 0);
}

}  // namespace
}  // namespace curvecast
