#pragma once

#include <gmock/gmock.h>

#include "curvecast/client/client.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {

// An authority "ca", its certificate "server" for 127.0.0.1, and a file with one token.
class Tls : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  static constexpr const char* kSecret = "secret-0123456789abcdef";

  Tls() {
    Issue("ca", "", "");
    Issue("server", "ca", "IP:127.0.0.1");
  }

  // Makes NAME.pem and NAME.key. With no `host`, it is an authority.
  void Issue(const std::string& name, const std::string& signer, const std::string& host) const {
    Words command = {"/usr/bin/env", "openssl",     "req",
                     "-x509",        "-nodes",      "-newkey",
                     "ec",           "-pkeyopt",    "ec_paramgen_curve:P-256",
                     "-subj",        "/CN=" + name, "-out",
                     Pem(name),      "-keyout",     Key(name)};
    if (!signer.empty()) command.insert(command.end(), {"-CA", Pem(signer), "-CAkey", Key(signer)});
    if (!host.empty()) {
      command.insert(command.end(),
                     {"-addext", "subjectAltName=" + host, "-addext", "basicConstraints=CA:FALSE"});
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
    EXPECT_THAT(done.out + done.err, testing::Not(testing::HasSubstr(kSecret)));
    return done.err;
  }

  static ErrorCode FailureOf(const ClientOptions& options) {
    return ErrorOf(Client(options).GetStatus()).code;
  }

  ScratchFolder folder_;
  std::string tokens_ = folder_.Write("tokens", fmt::format("read-write {}\n", kSecret));
};

}  // namespace curvecast
