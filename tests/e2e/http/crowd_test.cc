// Many clients, slow ones and ones that leave.

#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <list>

#include "curvecast/tests/e2e/http/http_server.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

std::string EndlessBake() {
  return PostText("Bake", R"({"jobs": [{"target": {"name": "a"}, "count": "10000000000"}]})");
}

std::string QuietWatch() {
  return RequestText("GET /v1/Watch?request=%7B%22bookmark_ms%22:60000%7D");
}

std::list<HttpClient> Open(const HttpServer& server, int count, std::string_view request) {
  std::list<HttpClient> clients;
  for (int i = 0; i < count; ++i) clients.emplace_back(server.port()).Send(request);
  return clients;
}

int WatchersOf(const HttpServer& server) {
  return CountOf(server.Post("GetStatus", "{}").body, R"("peer":"ipv4:127.0.0.1:)");
}

// How many sockets the server has open. A connection's closes only once its call has ended.
int SocketsOf(HttpServer& server) {
  int count = 0;
  const std::string folder = fmt::format("/proc/{}/fd", server.process().pid());
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::error_code closed;
    count += std::filesystem::read_symlink(entry, closed).string().starts_with("socket:") ? 1 : 0;
  }
  return count;
}

TEST(HttpCrowd, FiveHundredStreamsAllHearACommitAndEndWithTheirClients) {
  const HttpServer server;
  auto pages = Open(server, 500, QuietWatch());
  for (HttpClient& page : pages) {
    ASSERT_EQ(page.ReadHead().status, 200);
    ASSERT_THAT(page.ReadChunk(), HasSubstr(R"("snapshot":true)"));
    ASSERT_THAT(page.ReadChunk(), HasSubstr("settled_ms"));
  }
  EXPECT_EQ(WatchersOf(server), 500);
  server.PutLine("news", 1);
  for (HttpClient& page : pages) ASSERT_THAT(page.ReadChunk(), HasSubstr(R"("name":"news")"));
  pages.clear();
  EXPECT_TRUE(Eventually([&] { return WatchersOf(server) == 0; }));
}

// With 128 descriptors there are 64 seats, and 48 of them for streams.
TEST(HttpCrowd, NeitherStreamsNorIdlersKeepOthersOut) {
  const HttpServer server({}, 128);
  auto pages = Open(server, 48, QuietWatch());
  for (HttpClient& page : pages) ASSERT_EQ(page.ReadHead().status, 200);
  EXPECT_THAT(server.Post("Watch", "{}").body, HasSubstr("too many streams"));

  const std::string post = PostText("List", "{}");
  for (const size_t sent : {size_t{0}, size_t{20}, post.size() - 1}) {
    auto idlers = Open(server, 100, post.substr(0, sent));
    EXPECT_EQ(WatchersOf(server), 48);
    EXPECT_EQ(idlers.front().ReadToEnd(), "") << "the longest wait is dropped";
    EXPECT_EQ(idlers.back().Ask(post.substr(sent)).status, 200);
  }
}

TEST(HttpCrowd, HalfSentBodiesHoldOnlySoMuchMemory) {
  HttpServer server;
  const std::string post = PostText("List", "{}" + std::string(15 << 20, ' '));
  auto senders = Open(server, 60, std::string_view(post).substr(0, post.size() - 1));
  EXPECT_EQ(senders.front().ReadToEnd(), "");
  EXPECT_EQ(senders.back().Ask(" ").status, 200);
  EXPECT_LT(server.process().PeakResidentBytes(), 600 << 20) << "900 MiB were sent";
}

TEST(HttpCrowd, AStalledBakeDelaysNobodyAndEndsWithItsClient) {
  HttpServer server;
  const int listeners = SocketsOf(server);
  server.PutLine("a", 8);
  auto reader = Open(server, 1, EndlessBake());
  ASSERT_EQ(reader.front().ReadHead().status, 200);
  server.PutLine("b", 8);
  EXPECT_EQ(server.Post("Bake", R"({"jobs": [{"target": {"name": "b"}, "count": 20000}]})").status,
            200);
  EXPECT_GT(SocketsOf(server), listeners);
  reader.clear();
  EXPECT_TRUE(Eventually([&] { return SocketsOf(server) == listeners; }));
}

TEST(HttpCrowd, LargeBakesPastTheLimitAreRefusedAndSmallOnesAreNot) {
  const HttpServer server;
  server.PutLine("a", 8);
  auto readers = Open(server, 120, EndlessBake());
  EXPECT_EQ(server.Post("Bake", R"({"jobs": [{"target": {"name": "a"}, "count": 9}]})").status,
            200);
  EXPECT_TRUE(std::any_of(readers.rbegin(), readers.rend(),
                          [](HttpClient& reader) { return reader.ReadHead().status == 429; }));
  readers.clear();
  EXPECT_TRUE(Eventually([&] {
    return server.Post("Bake", R"({"jobs": [{"target": {"name": "a"}, "count": 9000}]})").status ==
           200;
  }));
}

TEST(HttpCrowd, SigtermStopsTheServerWhateverIsOpen) {
  HttpServer server;
  server.PutLine("a", 8);
  const auto idle = Open(server, 1, "");
  const auto half_sent = Open(server, 1, "POST /v1/Li");
  auto stalled = Open(server, 1, EndlessBake());
  auto watching = Open(server, 1, QuietWatch());
  ASSERT_EQ(stalled.front().ReadHead().status, 200);
  ASSERT_EQ(watching.front().ReadHead().status, 200);
  server.process().Signal(SIGTERM);
  EXPECT_THAT(watching.front().ReadToEnd(),
              HasSubstr("event: failure\ndata: {\"error\":{\"code\":14"));
  EXPECT_EQ(server.process().Wait().status, 0);
}

}  // namespace
}  // namespace curvecast
