// Tokens and TLS on /v1/sync.

#include <csignal>

#include "curvecast/tests/e2e/access_fixture.h"
#include "curvecast/tests/e2e/http/sync_client.h"
#include "curvecast/tests/e2e/tls_fixture.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

using SyncAccess = Access;
using SyncTls = Tls;

TEST_F(SyncAccess, TheFirstMessagesTokenComesBeforeTheHeaders) {
  const std::string unknown = "unknown-0123456789abcdef";
  const struct {
    std::string in_header;
    std::string in_message;
    ErrorCode want;
  } cases[] = {
      {"", kReader, kOk},
      {kReader, "", kOk},
      {unknown, kReader, kOk},
      {"", "", ErrorCode::kUnauthenticated},
      {unknown, "", ErrorCode::kUnauthenticated},
      {kReader, unknown, ErrorCode::kUnauthenticated},
  };
  for (const auto& c : cases) {
    for (const char* call : {"watch", "probe"}) {
      WebSocketOptions options;
      if (!c.in_header.empty()) options.headers["Authorization"] = "Bearer " + c.in_header;
      SyncClient client(server_.port(), options);
      client.Ask(fmt::format("token: '{}' {} {{}}", c.in_message, call));
      EXPECT_EQ(static_cast<ErrorCode>(client.Next().problem().code()), c.want)
          << call << " " << c.in_header << " " << c.in_message;
    }
  }
}

TEST_F(SyncAccess, ALaterMessagesTokenIsIgnored) {
  SyncClient client(server_.port());
  client.Probe(fmt::format("token: '{}' probe {{}}", kReader));
  client.Probe();
  client.Probe("token: 'other' probe {}");
}

TEST_F(SyncAccess, AStrangersRequestIsNotParsed) {
  SyncClient client(server_.port());
  client.Send("\x12\x01\xff");
  EXPECT_EQ(client.Problem().code, ErrorCode::kUnauthenticated);
}

TEST_F(SyncAccess, AWatchIsKeptToItsTokensPrefixes) {
  const std::string seen = SyncClient(server_.port()).WatchQuietly("", kReaderA).DebugString();
  EXPECT_THAT(seen, AllOf(HasSubstr("a/lane"), Not(HasSubstr("b/lane"))));
  SyncClient outside(server_.port());
  outside.Ask(fmt::format("token: '{}' watch {{prefixes: 'b'}}", kReaderA));
  EXPECT_EQ(outside.Problem().code, kDenied);
}

TEST_F(SyncAccess, RevokingATokenEndsBothKindsOfSocket) {
  SyncClient watcher(server_.port());
  watcher.WatchQuietly("", kReader);
  SyncClient narrowed(server_.port());
  narrowed.WatchQuietly("", kOverseer);
  SyncClient prober(server_.port());
  prober.Probe(fmt::format("token: '{}' probe {{}}", kReader));

  folder_.Write("tokens", fmt::format("read-write {}\nread-only {} a\n", kAdmin, kOverseer));
  EXPECT_EQ(watcher.Problem().code, ErrorCode::kUnauthenticated);
  EXPECT_EQ(narrowed.Problem().code, ErrorCode::kFailedPrecondition);
  prober.Ask("probe {}");
  EXPECT_EQ(prober.Problem().code, ErrorCode::kUnauthenticated);
}

TEST_F(SyncTls, CarriesBothKindsOfSocketToTheirEnd) {
  Process server(Serving(
      "server", {ProgramPath("curvecast-server"), "--listen=127.0.0.1:0", "--http=127.0.0.1:0",
                 "--lead=0", "--store", folder_.path() / "store", "--tokens", tokens_}));
  const int port = std::stoi(server.AwaitOut("viewer on https://127.0.0.1:"));
  const Client publisher(
      {.address = server.AwaitOut("listening on "), .token = kSecret, .tls_ca_file = Pem("ca")});
  EXPECT_THAT(HttpClient(port).Ask(RequestText("GET /v1/sync")).body, HasSubstr("has TLS"));

  const WebSocketOptions tls{{{"Origin", "https://localhost:7"}}, Pem("ca")};
  // Both this request and the commit take many TLS records.
  std::string prefixes = "prefixes: 'long' ";
  for (int i = 0; i < 999; ++i) prefixes += fmt::format("prefixes: '{:x>100}' ", i);
  SyncClient watcher(port, tls);
  watcher.WatchQuietly(prefixes, kSecret);
  std::string keys;
  for (int i = 0; i < 10'000; ++i) keys += fmt::format("keys {{time_ms: {0} value: {0}}} ", i);
  Must(publisher.Publish(Parse<v1::PublishRequest>("puts {name: 'long' track {" + keys + "}}")));
  watcher.Ping("hi");
  EXPECT_GT(watcher.NextCommit().ByteSizeLong(), 100'000);

  SyncClient prober(port, tls);
  prober.Probe(fmt::format("token: '{}' probe {{}}", kSecret));
  SyncClient stranger(port, tls);
  stranger.Ask("probe {}");
  EXPECT_EQ(stranger.Problem().code, ErrorCode::kUnauthenticated);

  server.Signal(SIGTERM);
  EXPECT_EQ(watcher.Problem().code, ErrorCode::kUnavailable);
  EXPECT_EQ(prober.Problem().code, ErrorCode::kUnavailable);
  EXPECT_EQ(server.Wait().status, 0);
}

}  // namespace
}  // namespace curvecast
