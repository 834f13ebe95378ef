// Where a real server takes its settings from, and how it logs.

#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "curvecast/tests/e2e/http/http_client.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

class ServerSettings : public testing::Test {
 protected:
  // The flag for a file that has `text`, after lines that keep the server to free ports.
  std::string Config(const std::string& text) const {
    std::ofstream(file_) << "# Loopback only.\nlisten = \"127.0.0.1:0\"\nhttp = \"127.0.0.1:0\"\n"
                         << text;
    return "--config=" + file_;
  }

  static Words Command(Words flags) {
    flags.insert(flags.begin(), ProgramPath("curvecast-server"));
    return flags;
  }

  // What the server logs between its start and a SIGTERM.
  static std::string LogOf(const Words& flags, const Words& environment = {}) {
    Process server(Command(flags), environment);
    server.AwaitOut("listening on ");
    server.Signal(SIGTERM);
    return server.Wait().err;
  }

  ScratchFolder folder_;
  const std::string root_ = folder_.path().string() + "/";
  const std::string file_ = root_ + "server.toml";
};

TEST_F(ServerSettings, AFlagBeatsTheEnvironmentWhichBeatsTheFile) {
  const std::string config = Config("store = \"" + root_ + "file #1, a\"\n");
  const std::string variable = "CURVECAST_SERVER_STORE=" + root_ + "variable,b";
  EXPECT_THAT(LogOf({config}, {"CURVECAST_SERVER=127.0.0.1:1"}), HasSubstr("/file #1, a is at"));
  EXPECT_THAT(LogOf({}, {"CURVECAST_SERVER_CONFIG=" + file_}), HasSubstr("/file #1, a is at"));
  EXPECT_THAT(LogOf({config}, {variable}), HasSubstr("/variable,b is at"));
  EXPECT_THAT(LogOf({config, "--store=" + root_ + "flag"}, {variable}), HasSubstr("/flag is at"));
}

TEST_F(ServerSettings, ListsAndLimitsComeFromEitherSource) {
  Process server(Command({Config("allow-host = [\"a.test\", \"b.test\"]\nmax-nesting = 1\n"),
                          "--store=" + root_ + "store"}),
                 {"CURVECAST_SERVER_ALLOW_ORIGIN=http://c.test,http://d.test"});
  const int port = std::stoi(server.AwaitOut("viewer on http://127.0.0.1:"));
  const auto status = [&](const std::string& header) {
    return HttpClient(port).Ask(RequestText("GET /healthz", header + "\r\n")).status;
  };
  EXPECT_EQ(status("Host: b.test"), 200);
  EXPECT_EQ(status("Host: c.test"), 403);
  EXPECT_EQ(status("Origin: http://d.test"), 200);
  EXPECT_EQ(status("Origin: http://a.test"), 403);
  EXPECT_EQ(HttpClient(port).Ask(PostText("List", R"({"moment": {}})")).status, 429);
}

TEST_F(ServerSettings, AMistakeIsNamedAndAPasswordIsNot) {
  const std::string url = "postgresql://me:hunter2@localhost/db";
  const struct {
    std::string file;
    Words flags;
    Words environment;
    const char* want;
  } cases[] = {
      {"stoer = \"" + url + "\"", {}, {}, "server.toml: unknown key \"stoer\""},
      {"store: " + url, {}, {}, "must be KEY = VALUE"},
      {"[limits]\nmax-points = 5", {}, {}, "must be KEY = VALUE"},
      {"store = " + url + ",other", {}, {}, "--store takes one value"},
      {"allow-host = [\"a\"] # a proxy\nstore = " + url,
       {},
       {},
       "line 4: a list must end its line"},
      {"tokens = []", {}, {}, "\"tokens\" needs a value"},
      {"tokens = \"\"", {}, {}, "\"tokens\" needs a value"},
      {"max-points = 0", {}, {}, "server.toml: --max-points"},
      {"", {}, {"CURVECAST_SERVER_LOG_LEVEL=" + url}, "CURVECAST_SERVER_LOG_LEVEL: --log-level"},
      {"", {"--stoer=" + url}, {}, "--stoer"},
  };
  for (const auto& c : cases) {
    // The lead would end a server that had let the mistake pass.
    Words flags = {Config(c.file), "--lead=-1"};
    flags.insert(flags.end(), c.flags.begin(), c.flags.end());
    const Finished done = RunProgram(Command(flags), c.environment);
    EXPECT_NE(done.status, 0);
    EXPECT_THAT(done.err, HasSubstr(c.want));
    EXPECT_THAT(done.out + done.err, Not(HasSubstr("hunter2")));
  }
  EXPECT_THAT(RunProgram(Command({"--config=" + root_ + "absent", "--lead=-1"})).err,
              HasSubstr("absent"));
  EXPECT_THAT(RunProgram(Command({"--config=" + root_, "--lead=-1"})).err, HasSubstr(root_));
  const Finished help = RunProgram(Command({"--help"}), {"CURVECAST_SERVER_STORE=" + url});
  EXPECT_THAT(help.out, testing::AllOf(HasSubstr("--config"), Not(HasSubstr("hunter2"))));
}

TEST_F(ServerSettings, EachLineOfAJsonLogParses) {
  const std::string config = Config("log-format = \"json\"\n");
  std::istringstream log(LogOf({config, "--store=" + root_ + "a\"b\\c\nd\x01\xff"}) +
                         RunProgram(Command({config, "--lead=-1"})).err);
  Words entries;
  for (std::string line; std::getline(log, line);) {
    google::protobuf::Struct entry;
    ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(line, &entry).ok()) << line;
    const auto field = [&](const char* name) { return entry.fields().at(name).string_value(); };
    EXPECT_THAT(field("time"), testing::MatchesRegex("[0-9-]{10}T[0-9:]{8}\\.[0-9]{3}Z"));
    entries.push_back(field("level") + " " + field("message"));
  }
  EXPECT_THAT(entries, testing::IsSupersetOf(Words{
                           "info the store " + root_ + "a\"b\\c\nd\x01\uFFFD is at revision 0",
                           "critical --lead: must be from 0 to 2000, got -1"}));
}

}  // namespace
}  // namespace curvecast
