// TLS on the HTTP port, with curl as the client, and certificates that change under both ports.

#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "curvecast/tests/e2e/http/http_server.h"
#include "curvecast/tests/e2e/tls_fixture.h"

namespace curvecast {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class Https : public Tls {
 protected:
  void Start(const Words& flags = {}) {
    Words command =
        Serving("server", {ProgramPath("curvecast-server"), "--listen=127.0.0.1:0",
                           "--http=127.0.0.1:0", "--lead=0", "--store", folder_.path() / "store"});
    command.insert(command.end(), flags.begin(), flags.end());
    server_ = std::make_unique<Process>(command);
    port_ = std::stoi(server_->AwaitOut("viewer on https://127.0.0.1:"));
    grpc_address_ = server_->AwaitOut("listening on ");
  }

  std::string Url(const std::string& path) const {
    return fmt::format("https://127.0.0.1:{}{}", port_, path);
  }

  // It prints the body and then the status, which is 000 if there was no reply.
  Words CurlCommand(const std::string& path, Words words, const std::string& authority) const {
    words.insert(words.begin(), {"/usr/bin/env", "curl", "-qsSN", "--noproxy", "*", "--cacert",
                                 Pem(authority), "-w", "%{http_code}", Url(path)});
    return words;
  }

  std::string Curl(const std::string& path, const Words& words = {},
                   const std::string& authority = "ca") const {
    return RunProgram(CurlCommand(path, words, authority)).out;
  }

  // Whether a new connection is answered, on both ports, which must agree.
  bool Connects(const std::string& authority, const std::string& client = "") const {
    ClientOptions options{.address = grpc_address_, .tls_ca_file = Pem(authority)};
    Words words = {"--json", "{}"};
    if (!client.empty()) {
      options.client_cert_file = Pem(client);
      options.client_key_file = Key(client);
      words.insert(words.end(), {"--cert", Pem(client), "--key", Key(client)});
    }
    const bool answered = Curl("/v1/List", words, authority).ends_with("200");
    EXPECT_EQ(Client(options).GetStatus().has_value(), answered) << authority << " " << client;
    return answered;
  }

  void Replace(const std::string& file, const std::string& content) const {
    std::filesystem::rename(folder_.Write("next", content), file);
  }

  std::unique_ptr<Process> server_;
  int port_ = 0;
  std::string grpc_address_;
};

TEST_F(Https, ServesTheViewerCallsAndLargeMessages) {
  Start({"--tokens", tokens_});
  EXPECT_THAT(Curl("/"), testing::AllOf(HasSubstr("<html"), EndsWith("200")));
  EXPECT_THAT(Curl("/v1/List", {"--json", "{}"}), EndsWith("401"));
  const auto call = [&](const std::string& method, const std::string& body) {
    return Curl("/v1/" + method,
                {"--oauth2-bearer", kSecret, "--json", "@" + folder_.Write("body", body)});
  };
  // Each of these is many TLS records, and the bake is more than a socket's buffers hold.
  const std::string put = R"({"puts": [{"name": "lane", "spline": {"kind": "linear",
      "points": [{"position": [0, 0]}, {"position": [30, 40]}]}}]})";
  EXPECT_THAT(call("Publish", std::string(1 << 20, ' ') + put), EndsWith("200"));
  std::istringstream lines(
      call("Bake", R"({"jobs": [{"target": {"name": "lane"}, "count": 300000}]})"));
  size_t bytes = 0;
  std::string line;
  while (std::getline(lines, line) && !lines.eof()) {
    EXPECT_FALSE(nlohmann::json::parse(line).contains("error"));
    bytes += line.size();
  }
  EXPECT_EQ(line, "200");
  EXPECT_GT(bytes, 300'000 * 2 * 10);
  EXPECT_THAT(Curl("/healthz", {"--tls-max", "1.2"}), EndsWith("200"));
  EXPECT_EQ(Curl("/healthz", {"--tls-max", "1.2", "--ciphers", "ECDHE-ECDSA-AES128-SHA"}), "000");
}

TEST_F(Https, AnswersOnlyHealthChecksInTheClear) {
  Start({"--tls-client-ca", Pem("ca")});
  for (const char* line : {"GET /healthz", "GET /readyz"}) {
    EXPECT_EQ(HttpClient(port_).Ask(RequestText(line)).status, 200) << line;
  }
  for (const std::string& request : {RequestText("GET /"), RequestText("GET /metrics"),
                                     RequestText("GET /v1/Watch"), PostText("List", "{}")}) {
    HttpClient client(port_);
    EXPECT_EQ(client.Ask(RequestText("GET /healthz")).status, 200);
    const HttpResponse response = client.Ask(request);
    EXPECT_EQ(response.status, 400) << request;
    EXPECT_THAT(response.body, HasSubstr("use https://"));
  }
}

TEST_F(Https, ChecksHostsAndOrigins) {
  Issue("server", "ca", "IP:127.0.0.1,DNS:cast.test,DNS:*.wild.test");
  Start({"--allow-origin=https://game.test"});
  const struct {
    const char* host;
    const char* origin;
    const char* status;
  } cases[] = {
      {"cast.test:7", "https://cast.test:7", "200"}, {"cast.test", "https://cast.test", "200"},
      {"cast.test:7", "http://cast.test:7", "403"},  {"cast.test:7", "https://cast.test:8", "403"},
      {"cast.test:7", "https://game.test", "200"},   {"other.test", "https://other.test", "403"},
      {"a.wild.test", "https://a.wild.test", "403"}, {".test", "https://.test", "403"},
  };
  for (const auto& c : cases) {
    EXPECT_THAT(Curl("/v1/List", {"--json", "{}", "-H", fmt::format("Host: {}", c.host), "-H",
                                  fmt::format("Origin: {}", c.origin)}),
                EndsWith(c.status))
        << c.host << " " << c.origin;
  }
}

TEST_F(Https, BothPortsAskForClientCertificatesAndReloadTheirAuthority) {
  Issue("other-ca", "", "");
  Issue("friend", "ca", "DNS:friend.test");
  Issue("stranger", "other-ca", "DNS:stranger.test");
  const std::string clients = folder_.Write("clients", ReadWholeFile(Pem("ca")));
  Start({"--tls-client-ca", clients});
  EXPECT_TRUE(Connects("ca", "friend"));
  EXPECT_FALSE(Connects("ca", "stranger"));
  // The second connection resumes the session of the first.
  EXPECT_EQ(Curl("/healthz", {"--cert", Pem("friend"), "--key", Key("friend"), "-H",
                              "Connection: close", Url("/healthz")}),
            "ok\n200ok\n200");

  Replace(clients, "");
  server_->AwaitErr("cannot reload the certificate");
  EXPECT_FALSE(Connects("ca"));

  Replace(clients, ReadWholeFile(Pem("other-ca")));
  server_->AwaitErr("reloaded the certificate");
  EXPECT_FALSE(Connects("ca", "friend"));
  EXPECT_TRUE(Connects("ca", "stranger"));
}

TEST_F(Https, BothPortsTakeUpANewCertificateButNoBadOne) {
  Issue("new-ca", "", "");
  Issue("middle", "new-ca", "");
  Issue("new", "middle", "IP:127.0.0.1");
  Start();
  const Client connected({.address = grpc_address_, .tls_ca_file = Pem("ca")});
  Must(connected.GetStatus());
  Process watch(CurlCommand("/v1/Watch", {}, "ca"));
  watch.AwaitOut("data: ");

  const std::string chain = ReadWholeFile(Pem("new")) + ReadWholeFile(Pem("middle"));
  const std::pair<std::string, const char*> bad[] = {
      {chain.substr(0, chain.size() - 100), "certificate 2 in the file is damaged"},
      {chain, "is not the key"}};
  for (const auto& [content, says] : bad) {
    Replace(Pem("server"), content);
    EXPECT_THAT(server_->AwaitErr("cannot reload the certificate"), HasSubstr(says));
    EXPECT_TRUE(Connects("ca"));
  }

  Replace(Key("server"), ReadWholeFile(Key("new")));
  server_->AwaitErr("reloaded the certificate");
  EXPECT_TRUE(Connects("new-ca"));
  EXPECT_FALSE(Connects("ca"));
  // Open connections carry on.
  Must(connected.Publish(Parse<v1::PublishRequest>("puts " + Line("later", 1))));
  watch.AwaitOut("later");
}

TEST_F(Https, AStalledHandshakeHoldsUpNeitherOthersNorAStop) {
  Start();
  const HttpClient stalled(port_);
  stalled.Send("\x16\x03\x01");
  HttpClient garbled(port_);
  garbled.Send("\x16 is no handshake\r\n\r\n");
  EXPECT_THAT(garbled.ReadToEnd(), testing::Not(HasSubstr("HTTP")));
  EXPECT_TRUE(Connects("ca"));
  server_->Signal(SIGTERM);
  EXPECT_EQ(server_->Wait().status, 0);
}

}  // namespace
}  // namespace curvecast
