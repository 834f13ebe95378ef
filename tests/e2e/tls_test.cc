// TLS on the gRPC port, and the settings for access that the server refuses to start with.

#include <gmock/gmock.h>

#include <csignal>

#include "curvecast/client/replica.h"
#include "curvecast/tests/e2e/tls_fixture.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(Tls, CarriesCallsWatchesAndProbesAndLogsNoToken) {
  Words command = Serving("server", {"--listen=127.0.0.1:0", "--http=off", "--tokens", tokens_,
                                     "--log-level=debug", "--store", folder_.path() / "store"});
  command.insert(command.begin(), ProgramPath("curvecast-server"));
  Process server(command);
  ClientOptions options{
      .address = server.AwaitOut("listening on "), .token = kSecret, .tls_ca_file = Pem("ca")};
  Must(Client(options).Publish(Parse<v1::PublishRequest>("puts " + Line("lane", 8))));
  {
    const auto replica = Replica::Connect({.server = options});
    Must(replica->WaitUntilReady(60'000));
    EXPECT_TRUE(Eventually([&] { return replica->revision() == 1; }));
  }
  options.token += "x";
  EXPECT_EQ(FailureOf(options), ErrorCode::kUnauthenticated);
  server.Signal(SIGTERM);
  const Finished done = server.Wait();
  EXPECT_THAT(done.out + done.err,
              testing::AllOf(HasSubstr("revision 1"), Not(HasSubstr(kSecret))));
}

TEST_F(Tls, AClientTalksOnlyToAServerThatItTrusts) {
  Issue("other-ca", "", "");
  Issue("elsewhere", "ca", "DNS:elsewhere.test");
  const ServerProcess server(Serving("server"));
  const ServerProcess misnamed(Serving("elsewhere"));
  const ServerProcess plain;
  EXPECT_TRUE(Client({.address = server.address(), .tls_ca_file = Pem("ca")}).GetStatus());
  for (const ClientOptions& options :
       std::vector<ClientOptions>{{.address = server.address()},
                                  {.address = server.address(), .tls = true},
                                  {.address = server.address(), .tls_ca_file = Pem("other-ca")},
                                  {.address = misnamed.address(), .tls_ca_file = Pem("ca")},
                                  {.address = plain.address(), .tls_ca_file = Pem("ca")}}) {
    EXPECT_EQ(FailureOf(options), ErrorCode::kUnavailable);
  }
  // A bad file must not mean falling back to no TLS.
  for (const std::string& file : {Pem("none"), Key("ca")}) {
    EXPECT_EQ(FailureOf({.address = plain.address(), .tls_ca_file = file}),
              ErrorCode::kInvalidArgument);
  }
  EXPECT_THAT(plain.Run({"list", "--tls"}).err, HasSubstr("No TLS connection"));
}

TEST_F(Tls, AServerMayAskForClientCertificates) {
  Issue("other-ca", "", "");
  Issue("friend", "ca", "DNS:friend.test");
  Issue("stranger", "other-ca", "DNS:stranger.test");
  const ServerProcess server(Serving("server", {"--tls-client-ca", Pem("ca")}));
  const auto list = [&](const std::string& name) {
    return server.Run(
        {"list", "--tls-ca", Pem("ca"), "--client-cert", Pem(name), "--client-key", Key(name)});
  };
  EXPECT_THAT(list("friend").out, HasSubstr("main"));
  EXPECT_EQ(list("stranger").status, 1);
  EXPECT_EQ(FailureOf({.address = server.address(), .tls_ca_file = Pem("ca")}),
            ErrorCode::kUnavailable);
  EXPECT_EQ(FailureOf({.address = server.address(), .client_cert_file = Pem("friend")}),
            ErrorCode::kInvalidArgument);
  const Finished done =
      RunProgram({ProgramPath("curvecast"), "list", "--server", server.address()},
                 {"CURVECAST_TLS_CA=" + Pem("ca"), "CURVECAST_CLIENT_CERT=" + Pem("friend"),
                  "CURVECAST_CLIENT_KEY=" + Key("friend")});
  EXPECT_EQ(done.status, 0) << done.err;
}

TEST_F(Tls, TheServerRefusesBadOrUnsafeSettings) {
  const char* const passes = "no-folder";
  const std::pair<Words, const char*> cases[] = {
      {{"--listen=0.0.0.0:0"}, "--listen 0.0.0.0:0: beyond loopback"},
      {{"--listen=[::]:0"}, "beyond loopback"},
      {{"--listen=127.0.0.1.test:0"}, "beyond loopback"},
      {{"--http=0.0.0.0:0"}, "--http 0.0.0.0:0: beyond loopback"},
      {Serving("server", {"--listen=0.0.0.0:0"}), "beyond loopback"},
      {Serving("server", {"--http=0.0.0.0:0", "--tokens", tokens_}), passes},
      {Serving("server", {"--http=0.0.0.0:0"}), "beyond loopback"},
      {{"--listen=0.0.0.0:0", "--allow-anonymous"}, passes},
      {{"--listen=0.0.0.0:0", "--tokens", tokens_}, passes},
      {{"--listen=[::1]:0", "--http=localhost:0"}, passes},
      {{"--allow-anonymous", "--tokens", tokens_}, "cannot go with --tokens"},
      {{"--tokens", ""}, "--tokens: must not be empty"},
      {{"--tokens", kSecret}, "--tokens: cannot read the file"},
      {{"--tls-cert", Pem("server")}, "needs both"},
      {{"--tls-client-ca", Pem("ca")}, "needs both"},
      {Serving("none"), "--tls-cert: cannot read the file"},
      {{"--tls-cert", Key("server"), "--tls-key", Key("server")}, "no PEM certificate"},
      {{"--tls-cert", Pem("server"), "--tls-key", Pem("server")}, "no PEM key"},
      {{"--tls-cert", Pem("server"), "--tls-key", Key("ca")}, "is not the key"},
      {Serving("server", {"--tls-client-ca", tokens_}), "--tls-client-ca: the file holds no PEM"},
      {Serving("server", {"--tls-client-ca", folder_.Write("empty", "")}),
       "--tls-client-ca: the file holds no PEM"},
      {{"--max-prefix-lead=2001"}, "--max-prefix-lead: must be from 0 to 2000"},
      {{"--max-prefix-lead=100"}, "--max-prefix-lead: must be at least --lead, which is 250"},
  };
  for (const auto& [flags, says] : cases) EXPECT_THAT(RefusalOf(flags), HasSubstr(says));
}

TEST_F(Tls, ABadTokensFileNamesItsLineButNoToken) {
  const std::pair<const char*, const char*> cases[] = {
      {"# None yet.\n", "holds no token"},
      {"# Ann.\rread-only {0}\r", "not in CR alone"},
      {"\xFF\xFEr", "not UTF-16"},
      {"\xEF\xBB\xBF# After a byte order mark.\n{0}", "line 2: must start with"},
      {"\n{0} read-only\n", "line 2: must start with read-only or read-write"},
      {"read-only\n", "line 1: a token must be"},
      {"read-only level1 {0}\n", "line 1: a token must be"},
      {"read-only {0}!\n", "line 1: a token must be"},
      {"read-only {0} /\n", "line 1: the prefix"},
      {"read-only {0} a//{0}\n", "line 1: the prefix"},
      {"read-only {0} # Ann\n", "line 1: a comment"},
      {"read-only {0} a/b\n#\nread-write {0} a", "line 1: cannot make read-only what line 3"},
      {"read-write {0}\nread-only {0}", "line 2: cannot make read-only what line 1"},
  };
  for (const auto& [text, says] : cases) {
    const std::string file = folder_.Write("bad", fmt::format(fmt::runtime(text), kSecret));
    EXPECT_THAT(RefusalOf({"--tokens", file}), HasSubstr(says));
  }
  std::string lines;
  for (int i = 0; i < 101; ++i) lines += fmt::format("read-only {} match/{}\n", kSecret, i);
  EXPECT_THAT(RefusalOf({"--tokens", folder_.Write("bad", lines)}),
              HasSubstr("line 101: a token may have at most 100 lines"));
}

}  // namespace
}  // namespace curvecast
