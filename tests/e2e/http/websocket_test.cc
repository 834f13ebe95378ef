// The handshake and the frames of /v1/sync.

#include <gmock/gmock.h>

#include "curvecast/tests/e2e/http/http_server.h"
#include "curvecast/tests/e2e/http/sync_client.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// With the key of RFC 6455's example. An empty value in `changes` leaves that header out.
std::string UpgradeText(std::map<std::string, std::string> changes = {},
                        std::string_view line = "GET /v1/sync") {
  changes.insert({{"Upgrade", "websocket"},
                  {"Connection", "Upgrade"},
                  {"Sec-WebSocket-Version", "13"},
                  {"Sec-WebSocket-Key", "dGhlIHNhbXBsZSBub25jZQ=="}});
  std::string headers;
  for (const auto& [name, value] : changes) {
    if (!value.empty()) headers += fmt::format("{}: {}\r\n", name, value);
  }
  return RequestText(line, headers);
}

// A short frame, with a mask that changes nothing.
std::string MaskedFrame(int first_byte, const std::string& payload = "") {
  return std::string{
             static_cast<char>(first_byte), static_cast<char>(0x80 | payload.size()), 0, 0, 0, 0} +
         payload;
}

TEST(WebSocketHandshake, AnswersTheKeyAndTakesUpNoExtension) {
  const HttpServer server;
  HttpResponse response =
      server.Ask(UpgradeText({{"Upgrade", "WebSocket"},
                              {"Connection", "keep-alive, Upgrade"},
                              {"Sec-WebSocket-Extensions", "permessage-deflate"}}));
  EXPECT_EQ(response.status, 101);
  EXPECT_EQ(response.headers["Sec-WebSocket-Accept"], "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  EXPECT_EQ(response.headers["Connection"], "Upgrade");
  EXPECT_FALSE(response.headers.contains("Sec-WebSocket-Extensions"));
}

TEST(WebSocketHandshake, SaysWhyItRefuses) {
  const HttpServer server({"--allow-origin=http://localhost:5173", "--allow-host=devbox.lan"});
  const struct {
    std::string request;
    int status;
    const char* says;
  } cases[] = {
      {RequestText("GET /v1/sync"), 426, "/v1/sync is a WebSocket"},
      {UpgradeText({{"Connection", "keep-alive"}}), 426, "/v1/sync is a WebSocket"},
      {UpgradeText({{"Upgrade", "h2c"}}), 426, "/v1/sync is a WebSocket"},
      {UpgradeText({{"Sec-WebSocket-Version", "8"}}), 426, "Version: must be 13"},
      {UpgradeText({{"Sec-WebSocket-Key", ""}}), 400, "Key: must be 16 bytes"},
      {UpgradeText({{"Sec-WebSocket-Key", "c2hvcnQ="}}), 400, "Key: must be 16 bytes"},
      {UpgradeText({{"Content-Length", "2"}}) + "{}", 400, "no body"},
      {UpgradeText({}, "POST /v1/sync"), 405, "takes GET"},
      {UpgradeText({{"Host", "other.example"}}), 403, "--allow-host"},
      {UpgradeText({{"Origin", "http://other.example"}}), 403, "--allow-origin"},
      {UpgradeText({{"Origin", "null"}}), 403, "--allow-origin"},
      {UpgradeText({{"Host", "devbox.lan"}}), 101, ""},
      {UpgradeText({{"Origin", "http://localhost:7"}}), 101, ""},
      {UpgradeText({{"Origin", "http://localhost:5173"}}), 101, ""},
  };
  for (const auto& c : cases) {
    HttpResponse response = server.Ask(c.request);
    EXPECT_EQ(response.status, c.status) << c.request;
    EXPECT_THAT(response.body, HasSubstr(c.says)) << c.request;
    EXPECT_TRUE(c.status != 426 || response.headers["Sec-WebSocket-Version"] == "13");
  }
}

TEST(WebSocketHandshake, KeepsFramesThatCameWithTheRequest) {
  const HttpServer server;
  HttpClient client(server.port());
  ASSERT_EQ(client.Ask(UpgradeText() + MaskedFrame(0x89, "hi") + MaskedFrame(0x88)).status, 101);
  EXPECT_EQ(client.ReadToEnd(), "\x8a\x02hi\x88\x02\x03\xe8") << "a pong, and a close with 1000";
}

TEST(WebSocketFrames, AMessageMayComeInPartsWithPingsBetween) {
  const HttpServer server;
  SyncClient client(server.port());
  const std::string probe = SyncBytes("probe {} probe_id: 7");
  client.SendPart(probe.substr(0, 1), false);
  client.Ping("between");
  client.SendRaw(MaskedFrame(0x00) + MaskedFrame(0x8a, "an unasked pong"));
  client.SendPart(probe.substr(1), true);
  EXPECT_EQ(client.Next().probe_id(), 7);
  EXPECT_THAT(client.pongs(), ElementsAre("between"));

  for (const char byte : MaskedFrame(0x82, probe)) client.SendRaw({&byte, 1});
  EXPECT_EQ(client.Next().probe_id(), 7);
}

TEST(WebSocketFrames, BadOnesGetAProblemOnEveryKindOfSocket) {
  const HttpServer server;
  const struct {
    std::string bytes;
    const char* says;
    int close_code;
  } cases[] = {
      {MaskedFrame(0x81, "{}"), "must be binary, got text", 1003},
      {"\x82\x01x", "must mask", 1002},
      {MaskedFrame(0xc2, "x"), "reserved bits", 1002},
      {MaskedFrame(0x83, "x"), "opcode", 1002},
      {MaskedFrame(0x80, "x"), "continues no message", 1002},
      {MaskedFrame(0x02, "x") + MaskedFrame(0x82, "x"), "within another", 1002},
      {MaskedFrame(0x09), "control frame", 1002},
      {"\x82\xff" + std::string(13, '\xff'), "length", 1002},
  };
  for (const auto& c : cases) {
    for (const std::string first : {"", "probe {}", "watch {}"}) {
      SyncClient client(server.port());
      if (!first.empty()) client.Ask(first);
      client.SendRaw(c.bytes);
      const Error problem = client.Problem();
      EXPECT_EQ(problem.code, ErrorCode::kInvalidArgument) << c.says;
      EXPECT_THAT(problem.message, HasSubstr(c.says)) << first;
      EXPECT_EQ(client.close_code(), c.close_code) << c.says;
    }
  }
}

TEST(WebSocketFrames, AMessageHasALimitHoweverItIsSplit) {
  const HttpServer server;
  constexpr size_t kLimit = 512 << 10;
  v1::SyncRequest largest = Parse<v1::SyncRequest>("probe {}");
  largest.set_token(std::string(kLimit - 6, 'x'));
  ASSERT_EQ(largest.ByteSizeLong(), kLimit);
  SyncClient fits(server.port());
  fits.Send(largest.SerializeAsString());
  EXPECT_TRUE(fits.Next().has_probe());

  SyncClient split(server.port());
  split.SendPart(std::string(kLimit, 'x'), false);
  split.SendPart("x", true);
  SyncClient whole(server.port());
  whole.Send(std::string(4 * kLimit, 'x'));
  for (SyncClient* client : {&split, &whole}) {
    const Error problem = client->Problem();
    EXPECT_EQ(problem.code, ErrorCode::kResourceExhausted);
    EXPECT_THAT(problem.message, HasSubstr("at most 524288 bytes"));
    EXPECT_EQ(client->close_code(), 1009);
  }
}

TEST(WebSocketFrames, PingsAndClosesAreAnsweredWhileNothingElseHappens) {
  const HttpServer server;
  for (const std::string_view kind : {"new", "probe", "watch"}) {
    SyncClient client(server.port());
    if (kind == "probe") client.Probe();
    if (kind == "watch") client.WatchQuietly();
    client.Ping("hi");
    EXPECT_EQ(client.Peek(4), "\x8a\x02hi") << kind;
    client.Close(4321);
    EXPECT_EQ(client.close_code(), 4321) << kind;
  }
  EXPECT_THAT(server.Post("GetStatus", "{}").body, HasSubstr(R"("watchers":[])"));
}

TEST(WebSocketFrames, AWatchEndsWithAClientThatJustGoes) {
  const HttpServer server;
  SyncClient(server.port()).WatchQuietly();
  EXPECT_TRUE(Eventually(
      [&] { return CountOf(server.Post("GetStatus", "{}").body, R"("watchers":[])") == 1; }));
}

}  // namespace
}  // namespace curvecast
