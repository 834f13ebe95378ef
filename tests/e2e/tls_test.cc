// TLS on the gRPC port, and the settings for access that the server refuses to start with.

#include <gmock/gmock.h>

#include <csignal>

#include "curvecast/client/replica.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

constexpr const char* kSecret = "secret-0123456789abcdef";

class Tls : public testing::Test {
 protected:
  Tls() {
    Issue("ca", "", "");
    Issue("server", "ca", "IP:127.0.0.1");
  }

  // Makes NAME.pem and NAME.key. With no `signer`, it is an authority.
  void Issue(const std::string& name, const std::string& signer, const std::string& host) const {
    Words command = {"/usr/bin/env", "openssl",     "req",
                     "-x509",        "-nodes",      "-newkey",
                     "ec",           "-pkeyopt",    "ec_paramgen_curve:P-256",
                     "-subj",        "/CN=" + name, "-out",
                     Pem(name),      "-keyout",     Key(name)};
    if (!signer.empty()) {
      command.insert(command.end(),
                     {"-CA", Pem(signer), "-CAkey", Key(signer), "-addext",
                      "subjectAltName=" + host, "-addext", "basicConstraints=CA:FALSE"});
    }
    const Finished done = RunProgram(command);
    if (done.status != 0) throw std::runtime_error("openssl failed: " + done.err);
  }

  std::string Pem(const std::string& name) const { return folder_.path() / (name + ".pem"); }
  std::string Key(const std::string& name) const { return folder_.path() / (name + ".key"); }

  Words Serving(const std::string& name, Words flags = {}) const {
    flags.insert(flags.end(), {"--tls-cert", Pem(name), "--tls-key", Key(name)});
    return flags;
  }

  // Why the server does not start. Its store cannot be made, so it never comes to open a port.
  std::string RefusalOf(Words flags) const {
    flags.insert(flags.begin(), {ProgramPath("curvecast-server"), "--store",
                                 folder_.Write("no-folder", "") + "/store"});
    const Finished done = RunProgram(flags);
    EXPECT_NE(done.status, 0);
    EXPECT_THAT(done.out + done.err, Not(HasSubstr(kSecret)));
    return done.err;
  }

  static ErrorCode FailureOf(const ClientOptions& options) {
    return ErrorOf(Client(options).GetStatus()).code;
  }

  ScratchFolder folder_;
  std::string tokens_ = folder_.Write("tokens", fmt::format("read-write {}\n", kSecret));
};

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
      {Serving("server", {"--http=0.0.0.0:0", "--tokens", tokens_}), "put a proxy"},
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
  };
  for (const auto& [flags, says] : cases) EXPECT_THAT(RefusalOf(flags), HasSubstr(says));
}

TEST_F(Tls, ABadTokensFileNamesItsLineButNoToken) {
  const std::pair<const char*, const char*> cases[] = {
      {"# None yet.\n", "holds no token"},
      {"\n{0} read-only\n", "line 2: must start with read-only or read-write"},
      {"read-only\n", "line 1: a token must be"},
      {"read-only level1 {0}\n", "line 1: a token must be"},
      {"read-only {0}!\n", "line 1: a token must be"},
      {"read-only {0} /\n", "line 1: the prefix"},
      {"read-only {0} a//{0}\n", "line 1: the prefix"},
      {"read-only {0} # Ann\n", "line 1: a comment"},
      {"read-only {0}\n#\nread-write {0} a", "line 3: has the same token as line 1"},
  };
  for (const auto& [text, says] : cases) {
    const std::string file = folder_.Write("bad", fmt::format(fmt::runtime(text), kSecret));
    EXPECT_THAT(RefusalOf({"--tokens", file}), HasSubstr(says));
  }
}

}  // namespace
}  // namespace curvecast
