// What a single server promises when its process, its disk or its clock fails.

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "curvecast/client/client.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

class Faults : public testing::Test {
 protected:
  [[nodiscard]] Client NewClient() const { return Client({.address = server_.address()}); }

  static Result<v1::PublishResponse> PutPair(const Client& client, double length) {
    return client.Publish(
        Parse<v1::PublishRequest>("puts " + Line("a", length) + " puts " + Line("b", length)));
  }

  // The length of both lines, which must be the same.
  [[nodiscard]] double PairLength() const {
    const auto got = Must(NewClient().Get(Parse<v1::GetRequest>("names: ['a', 'b']")));
    const double length = got.assets(0).spec().spline().points(1).position(0);
    EXPECT_EQ(got.assets(1).spec().spline().points(1).position(0), length) << "half a publish";
    return length;
  }

  // No file of the server may be written past this size, as if the disk ended there.
  void LimitFiles(rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(server_.process().pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  }

  [[nodiscard]] std::vector<std::string> ServerCommand() const {
    return {ProgramPath("curvecast-server"), "--listen=127.0.0.1:0", "--http=off",
            "--store=" + server_.store()};
  }

  ServerProcess server_;
};

TEST_F(Faults, AnAcknowledgedPublishSurvivesAKill) {
  std::atomic<int> acknowledged = 0;
  for (int round = 0; round < 5; ++round) {
    const Client client = NewClient();
    const int enough = acknowledged + 3 + round;
    std::jthread writer([&] {
      while (PutPair(client, acknowledged + 1)) ++acknowledged;
    });
    while (acknowledged < enough) Must(client.List({}));
    server_.Kill();
    writer.join();
    server_.Restart();
    EXPECT_THAT(PairLength(), testing::AnyOf(acknowledged.load(), acknowledged + 1));
  }
}

TEST_F(Faults, AFullDiskRefusesPublishesUntilThereIsRoom) {
  const Client client = NewClient();
  const auto fill_up = [&](int& length) {
    LimitFiles(std::filesystem::file_size(server_.store() + "/catalog.sqlite-wal") + 100'000);
    Result<v1::PublishResponse> published;
    while ((published = PutPair(client, length + 1))) ASSERT_LT(++length, 1000);
    EXPECT_EQ(published.error().code, ErrorCode::kUnavailable);
    EXPECT_THAT(published.error().message, HasSubstr("the store failed"));
    EXPECT_EQ(PairLength(), length);
  };
  int length = 0;
  fill_up(length);
  LimitFiles(RLIM_INFINITY);
  EXPECT_EQ(Must(PutPair(client, length + 1)).stamp().revision(), length + 1);

  fill_up(++length);
  server_.Restart();
  EXPECT_EQ(PairLength(), length);
}

TEST_F(Faults, AFullDiskIsFreedByACompaction) {
  // The server gets a disk of 8 MiB that only it sees.
  const ScratchFolder disk;
  std::vector<std::string> command = {
      "unshare",   "--map-root-user",
      "--mount",   "sh",
      "-c",        R"(mount -t tmpfs -o size=8m disk "$0" && exec "$@")",
      disk.path(), ProgramPath("curvecast-server"),
      "--version"};
  if (RunProgram(command).status != 0) GTEST_SKIP() << "this user may not make a mount namespace";
  command.back() = "--store=" + disk.path().string();
  command.insert(command.end(),
                 {"--listen=127.0.0.1:0", "--http=off", "--lead=0", "--log-level=warn"});
  Process server(command);
  const Client client({.address = server.AwaitOut("listening on ")});
  const std::string seen = fmt::format("/proc/{}/root{}", server.pid(), disk.path().string());

  auto request = Parse<v1::PublishRequest>("puts {name: 'long' track {}}");
  v1::Track& track = *request.mutable_puts(0)->mutable_track();
  for (int i = 0; i < 2000; ++i)
    *track.add_keys() = Parse<v1::Track>(fmt::format("keys {{time_ms: {} value: 0}}", i)).keys(0);
  v1::CompactRequest compact;
  const auto publish = [&] {
    for (v1::Key& key : *track.mutable_keys())
      key.set_value(0, static_cast<double>(compact.before_revision()));
    return client.Publish(request).map([&](const v1::PublishResponse& published) {
      compact.set_before_revision(published.stamp().revision());
    });
  };
  // First its own publishes fill the disk. Then another file does, to the last byte.
  while (publish()) ASSERT_LT(compact.before_revision(), 1000);
  Must(client.Compact(compact));
  EXPECT_GT(std::filesystem::space(seen).available, 7'500'000);

  for (int i = 0; i < 40; ++i) Must(publish());
  const uintmax_t rest = std::filesystem::space(seen).available;
  std::ofstream(seen + "/other") << std::string(rest, 'x');
  ASSERT_EQ(std::filesystem::space(seen).available, 0);
  Must(client.Compact(compact));
  EXPECT_GT(std::filesystem::space(seen).available + rest, 7'500'000);
  Must(publish());
}

TEST_F(Faults, ARemovedStoreRefusesPublishesUntilItIsWrittenBack) {
  const Client client = NewClient();
  Must(PutPair(client, 1));
  std::filesystem::remove_all(server_.store());
  EXPECT_THAT(Must(client.GetStatus()).store_problem(), HasSubstr("removed"));
  // The first would change nothing.
  for (const double length : {1, 2}) {
    const Error refusal = ErrorOf(PutPair(client, length));
    EXPECT_EQ(refusal.code, ErrorCode::kUnavailable);
    EXPECT_THAT(refusal.message, HasSubstr("removed"));
    EXPECT_THAT(refusal.message, testing::Not(HasSubstr(server_.store())));
  }
  EXPECT_EQ(PairLength(), 1);

  server_.process().AwaitErr(fmt::format("kill -USR1 {}", server_.process().pid()));
  server_.process().Signal(SIGUSR1);
  ASSERT_TRUE(Eventually([&] { return PutPair(client, 2).has_value(); }));
  EXPECT_EQ(Must(client.GetStatus()).store_problem(), "");
  server_.Restart();
  EXPECT_EQ(PairLength(), 2);
  const auto first = Parse<v1::MeasureRequest>("target {name: 'a'} moment {revision: 1}");
  EXPECT_EQ(Must(NewClient().Measure(first)).length(), 1);
}

TEST_F(Faults, ADamagedOrNewerStoreIsRefusedAndLeftAsItIs) {
  Must(NewClient().Publish(Parse<v1::PublishRequest>("puts " + Line("needle", 1))));
  server_.process().Signal(SIGTERM);
  ASSERT_EQ(server_.process().Wait().status, 0);
  const std::string file = server_.store() + "/catalog.sqlite";
  const std::string good = ReadWholeFile(file);

  std::string flipped = good;
  for (size_t at = 0; (at = flipped.find("needle", at)) != std::string::npos;) flipped[at] = 'N';
  std::string newer = good;
  newer[63] = 5;  // The last byte of SQLite's `user_version`.
  const struct {
    std::string bytes;
    const char* cause;
  } cases[] = {{flipped, "damaged"},
               {good.substr(0, good.size() / 2), "damaged"},
               {newer, "format version 5"}};
  for (const auto& c : cases) {
    std::ofstream(file, std::ios::binary) << c.bytes;
    const Finished run = RunProgram(ServerCommand());
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr(c.cause));
    EXPECT_TRUE(ReadWholeFile(file) == c.bytes) << c.cause;
  }
}

TEST_F(Faults, TimeCarriesOnWhenTheWallClockIsSetBackAcrossARestart) {
  const double start_ms = Must(NewClient().Probe({})).send_ms();
  server_.Kill();
  double last_ms = 0;
  {
    // The loader looks for $LIB itself. Only the wall clock is an hour ahead.
    Process ahead(ServerCommand(), {"LD_PRELOAD=/usr/$LIB/faketime/libfaketimeMT.so.1",
                                    "FAKETIME=+1h", "FAKETIME_DONT_FAKE_MONOTONIC=1"});
    const Client client({.address = ahead.AwaitOut("listening on ")});
    last_ms = Must(client.Probe({})).send_ms();
    ASSERT_GT(last_ms, start_ms + 3'000'000) << "libfaketime is missing";
  }
  server_.Restart();
  EXPECT_GT(Must(NewClient().Probe({})).send_ms(), last_ms);
  EXPECT_GT(Must(PutPair(NewClient(), 1)).effect_ms(), last_ms);
}

}  // namespace
}  // namespace curvecast
