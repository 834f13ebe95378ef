#pragma once

#include <gmock/gmock.h>

#include "curvecast/client/client.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {

// People who share one server. Each has a machine of their own, which is a folder.
class Team : public testing::Test {
 protected:
  using Line = std::vector<std::string>;
  struct Person {
    std::string login;
    std::string machine;
    std::string token;
  };

  explicit Team(const std::string& tokens = "", Line flags = {})
      : server_(ServerFlags(tokens, std::move(flags))) {}

  [[nodiscard]] Line ServerFlags(const std::string& tokens, Line flags) const {
    flags.emplace_back("--lead=0");
    if (!tokens.empty()) flags.push_back("--tokens=" + scratch_.Write("tokens", tokens));
    return flags;
  }

  // An asset file with a track that always has `value`.
  static std::string Constant(const std::string& name, int value) {
    return fmt::format(R"({{"name": "{}", "track": {{"keys": [{{"value": [{}]}}]}}}})", name,
                       value);
  }

  [[nodiscard]] std::string PathOf(const Person& who, const std::string& file) const {
    return scratch_.path() / who.machine / file;
  }

  // Writes a Constant into the person's folder "levels", and returns the file's path.
  std::string Save(const Person& who, const std::string& name, int value) {
    return scratch_.Write(PathOf(who, "levels/" + name + ".json"), Constant(name, value));
  }

  [[nodiscard]] Finished As(const Person& who, Line words) const {
    words.insert(words.begin(), ProgramPath("curvecast"));
    return RunProgram(words,
                      {"CURVECAST_SERVER=" + server_.address(), "LOGNAME=" + who.login,
                       "XDG_STATE_HOME=" + PathOf(who, "state"), "CURVECAST_TOKEN=" + who.token});
  }

  static Finished Succeeds(Finished done) {
    EXPECT_EQ(done.status, 0) << done.err;
    return done;
  }

  static void Refused(const Finished& done, const std::string& says) {
    EXPECT_EQ(done.status, 1) << says;
    EXPECT_THAT(done.err, testing::HasSubstr(says));
  }

  Finished Put(const Person& who, const std::string& name, int value, Line flags = {}) {
    flags.insert(flags.begin(), {"put", Save(who, name, value)});
    return As(who, flags);
  }

  // A push or a pull of the person's folder "levels".
  Finished Sync(const Person& who, const std::string& command, Line flags = {}) {
    flags.insert(flags.begin(), {command, PathOf(who, "levels")});
    return As(who, flags);
  }

  [[nodiscard]] Client Admin() const {
    return Client({.address = server_.address(), .token = ada_.token});
  }

  v1::Asset LiveSpec(const std::string& name) {
    v1::GetRequest request;
    request.add_names(name);
    return Must(Admin().Get(request)).assets(0).spec();
  }

  double LiveValue(const std::string& name) { return LiveSpec(name).track().keys(0).value(0); }

  // As the viewer does it: the rest of the asset stays, its `source` too.
  void EditAs(const std::string& author, const std::string& name, int value) {
    v1::PublishRequest request;
    request.set_author(author);
    v1::Asset& asset = *request.add_puts() = LiveSpec(name);
    asset.mutable_track()->mutable_keys(0)->set_value(0, value);
    Must(Admin().Publish(request));
  }

  // Makes a revision that changes no content, and forgets all before it.
  void CompactAll() {
    const auto seek = Parse<v1::PublishRequest>("clock_operations {seek_ms: 1}");
    const v1::PublishResponse published = Must(Admin().Publish(seek));
    WaitUntilInEffect(published);
    v1::CompactRequest request;
    request.set_before_revision(published.stamp().revision());
    ASSERT_EQ(Must(Admin().Compact(request)).oldest_revision(), request.before_revision());
  }

  void BackUp(const std::string& name = "backup") {
    Succeeds(RunProgram({ProgramPath("curvecast-server"), "backup", scratch_.path() / name,
                         "--store", server_.store()}));
  }

  // Serves a backup at the same address, or a new store if `name` is empty.
  void Restore(const std::string& name = "backup") {
    server_.Kill();
    std::filesystem::remove_all(server_.store());
    if (!name.empty()) std::filesystem::copy(scratch_.path() / name, server_.store());
    server_.Restart();
  }

  // The bytes of the copy that a command says it has kept.
  static std::string CopyNamedBy(const Finished& done) {
    const size_t said = done.err.find("kept as ");
    if (said == std::string::npos) return "no copy: " + done.err;
    const size_t start = said + 8;
    return ReadWholeFile(done.err.substr(start, done.err.find('\n', start) - start));
  }

  Person ada_{"ada", "ada's"};
  Person bob_{"bob", "bob's"};
  ScratchFolder scratch_;
  ServerProcess server_;
};

}  // namespace curvecast
