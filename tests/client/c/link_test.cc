// What a link asks of its host, and what it makes of what comes back.

#include "curvecast/core/version.h"
#include "curvecast/tests/client/c/pumped_replica.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<int> ActionsOf(const std::vector<PumpedReplica::Step>& steps) {
  std::vector<int> actions;
  actions.reserve(steps.size());
  for (const auto& step : steps) actions.push_back(step.action);
  return actions;
}

std::string ProblemBytes(int code, const std::string& message) {
  v1::SyncResponse response;
  response.mutable_problem()->set_code(code);
  response.mutable_problem()->set_message(message);
  return Sealed(response.SerializeAsString());
}

TEST(Link, TakesAnAddressAsPeopleWriteIt) {
  const struct {
    const char *given, *want;
  } cases[] = {{nullptr, "ws://127.0.0.1:7421/v1/sync"},
               {"devbox:7421", "ws://devbox:7421/v1/sync"},
               {" HTTP://devbox:7421/\n", "ws://devbox:7421/v1/sync"},
               {"http://devbox:7421/#level/lane", "ws://devbox:7421/v1/sync"},
               {"https://[::1]/curves/", "wss://[::1]/curves/v1/sync"},
               {"wss://devbox/v1/sync", "wss://devbox/v1/sync"}};
  for (const auto& [given, want] : cases) {
    PumpedReplica replica({.url = given});
    replica.Steps();
    EXPECT_EQ(replica.url, want);
  }
}

TEST(Link, NamesABadOption) {
  const char* const bad_prefix[] = {"level", "a//b"};
  const char* const no_prefix[] = {nullptr};
  const struct {
    curvecast_options options;
    const char* want;
  } cases[] = {{{.url = "ftp://devbox"}, "url: must start with"},
               {{.url = "http://me:secret@devbox"}, "url: must be ASCII, with no user"},
               {{.url = "http:///"}, "url: must have a host"},
               {{.token = "short"}, "token: a token must be 16"},
               {{.name = "\xff"}, "name: must be UTF-8"},
               {{.prefixes = bad_prefix, .prefix_count = 2}, "prefixes[1]"},
               {{.prefixes = no_prefix, .prefix_count = 1}, "prefixes[0]"},
               {{.prefix_count = 1}, "prefixes: must not be NULL"},
               {{.history_ms = NAN}, "history_ms"}};
  for (const auto& [options, want] : cases) {
    curvecast_replica replica{7};
    EXPECT_THAT(curvecast_open_link(&options, &replica),
                FailsWith(CURVECAST_INVALID_ARGUMENT, want));
    EXPECT_THAT(curvecast_error(), testing::Not(HasSubstr("secret")));
    EXPECT_EQ(replica.id, 0);
  }
}

TEST(Link, WatchesOnOneSocketAndProbesOnAnother) {
  const char* const prefixes[] = {"level"};
  PumpedReplica replica({.token = "sixteen-letters-token\n",
                         .name = "arena",
                         .prefixes = prefixes,
                         .prefix_count = 1});
  replica.Connect();
  EXPECT_NE(replica.watch_socket, replica.probe_socket);
  EXPECT_EQ(replica.watch.token(), "sixteen-letters-token");
  EXPECT_EQ(replica.probe.token(), "sixteen-letters-token");
  EXPECT_EQ(replica.watch.watch().name(), "arena");
  EXPECT_EQ(replica.watch.watch().history_ms(), 2000);
  EXPECT_THAT(replica.watch.watch().prefixes(), ElementsAre("level"));
  EXPECT_EQ(replica.probe.probe().watcher_id(), replica.watch.watch().watcher_id());
  EXPECT_NE(replica.watch.watch().watcher_id(), 0);

  curvecast_time time{};
  EXPECT_THAT(curvecast_get_time(replica.handle, 0, &time),
              FailsWith(CURVECAST_UNAVAILABLE, "has not heard the time"));
  replica.AnswerProbes(/*ahead_ms=*/5000);
  EXPECT_EQ(replica.probe.token(), "");
  EXPECT_EQ(replica.Steps().back().wake_ms, 30 + 250) << "after the burst, four a second";
  Ok(curvecast_get_time(replica.handle, 100, &time));
  EXPECT_NEAR(time.server_ms, 5100, 0.01);
  EXPECT_NEAR(time.error_ms, 1, 0.1);
  EXPECT_FALSE(StateOf(replica.handle).ready) << "it has no catalog";
}

TEST(Link, ResumesFromItsCursorAndKeepsItsStateMeanwhile) {
  Followed followed;
  PumpedReplica& replica = followed.replica;
  replica.AnswerProbes(0);
  EXPECT_TRUE(StateOf(replica.handle).connected);
  const uint32_t old_socket = replica.watch_socket;

  Ok(curvecast_link_closed(replica.handle, replica.probe_socket, "reset", replica.local_ms));
  EXPECT_THAT(curvecast_check_connection(replica.handle),
              FailsWith(CURVECAST_UNAVAILABLE,
                        "lost the connection to ws://127.0.0.1:7421/v1/sync: reset"));
  EXPECT_THAT(ActionsOf(replica.Steps()), ElementsAre(CURVECAST_CLOSE, CURVECAST_WAIT));
  EXPECT_TRUE(StateOf(replica.handle).ready);
  EXPECT_EQ(followed.CartX(1000), 16);

  replica.Connect();
  EXPECT_EQ(replica.watch.watch().cursor().revision(), 1);
  Ok(replica.Receive(old_socket, "what comes late on an old socket is ignored"));
  replica.Feed(followed.world.Edit(1000, LaneAndCart(128, 32)));
  Ok(curvecast_check_connection(replica.handle));
  EXPECT_EQ(followed.CartX(2000), 48);
}

TEST(Link, StartsAfreshWhenItsCursorIsNoGood) {
  for (const int code : {CURVECAST_OUT_OF_RANGE, CURVECAST_FAILED_PRECONDITION}) {
    Followed followed;
    Ok(followed.replica.Receive(followed.replica.watch_socket, ProblemBytes(code, "compacted")));
    followed.replica.Connect();
    EXPECT_FALSE(followed.replica.watch.watch().has_cursor());
  }
}

TEST(Link, BacksOffUpToASecondAndTriesEachNodeInTurn) {
  PumpedReplica replica({.url = "a:1, b:2"});
  std::vector<std::string> urls;
  std::vector<double> waits_ms;
  for (int i = 0; i < 16; ++i) {
    replica.Steps();
    urls.push_back(replica.url);
    Ok(curvecast_link_closed(replica.handle, replica.watch_socket, nullptr, replica.local_ms));
    const double wake_ms = replica.Steps().back().wake_ms;
    waits_ms.push_back(wake_ms - std::exchange(replica.local_ms, wake_ms));
  }
  for (int i = 0; i < 16; ++i) {
    EXPECT_EQ(urls[i], i % 2 == 0 ? "ws://a:1/v1/sync" : "ws://b:2/v1/sync");
    const double most_ms = std::min(1000, 50 << i / 2);
    EXPECT_THAT(waits_ms[i], testing::AllOf(testing::Ge(most_ms / 2), testing::Le(most_ms + 1e-9)));
  }
}

TEST(Link, BacksOffAlsoWhenOnlyItsProbesFail) {
  Followed followed;
  PumpedReplica& replica = followed.replica;
  for (int i = 0; i < 10; ++i) {
    Ok(curvecast_link_closed(replica.handle, replica.probe_socket, nullptr, replica.local_ms));
    replica.Connect();
    replica.Feed(followed.world.Bookmark(0));
  }
  EXPECT_GT(replica.local_ms, 3000);
}

TEST(Link, ReportsARefusal) {
  PumpedReplica replica;
  replica.Connect();
  Ok(replica.Receive(replica.probe_socket,
                     ProblemBytes(CURVECAST_UNAUTHENTICATED, "no such token")));
  EXPECT_TRUE(StateOf(replica.handle).refused);
  EXPECT_THAT(curvecast_check_connection(replica.handle),
              FailsWith(CURVECAST_UNAUTHENTICATED, "no such token"));
}

TEST(Link, GivesUpOnASilentNodeButNotAfterItsOwnHostWasFrozen) {
  Followed followed;
  PumpedReplica& replica = followed.replica;
  replica.Steps();
  replica.local_ms = 60'000;
  EXPECT_THAT(ActionsOf(replica.Steps()), ElementsAre(CURVECAST_SEND, CURVECAST_WAIT));
  while (curvecast_check_connection(replica.handle) == CURVECAST_OK)
    replica.local_ms = replica.Steps().back().wake_ms;
  EXPECT_THAT(curvecast_error(), HasSubstr("does not answer"));
  EXPECT_NEAR(replica.local_ms, 65'000, 1'000);
}

TEST(Link, LeavesANodeThatHasLostItsDatabase) {
  Followed followed("", {.url = "a:1,b:2"});
  for (int second = 1; second <= 3; ++second) {
    Ok(curvecast_check_connection(followed.replica.handle));
    followed.replica.local_ms = 1000 * second;
    followed.replica.Feed(followed.world.Bookmark(0));
  }
  followed.replica.Connect();
  EXPECT_EQ(followed.replica.url, "ws://b:2/v1/sync");
}

TEST(Link, RefusesEveryCutAndEveryChangedByte) {
  Followed followed;
  PumpedReplica& replica = followed.replica;
  const v1::WatchResponse edit = followed.world.Edit(0, LaneAndCart(128, 32))[0];
  const size_t size = replica.Next(edit).size();
  for (size_t i = 0; i < 2 * size; ++i) {
    Ok(curvecast_link_closed(replica.handle, replica.watch_socket, "", replica.local_ms));
    replica.Connect();
    std::string bytes = replica.Next(edit);
    i < size ? bytes.resize(i) : void(bytes[i - size] ^= static_cast<char>(1 << i % 8));
    ASSERT_THAT(replica.Receive(replica.watch_socket, bytes),
                FailsWith(CURVECAST_DATA_LOSS, "is damaged"))
        << i;
    ASSERT_EQ(followed.CartX(1000), 16);
  }
}

TEST(Link, NoticesALostPieceOfACommit) {
  Followed followed;
  followed.world.piece_bytes = 16;
  const auto pieces = followed.world.Edit(0, LaneAndCart(256, 32) + "puts " + Ramp("door", 1));
  ASSERT_GT(pieces.size(), 2);
  PumpedReplica& replica = followed.replica;
  replica.Feed({pieces[0]});
  replica.Next(pieces[1]);
  EXPECT_THAT(replica.Receive(replica.watch_socket, replica.Next(pieces[2])),
              FailsWith(CURVECAST_DATA_LOSS, "reliable and ordered"));
  EXPECT_EQ(StateOf(replica.handle).revision, 1);
  replica.Connect();
  replica.Feed(followed.world.SnapshotMessages());
  EXPECT_EQ(followed.CartX(1000), 32);
}

TEST(Link, ReportsUpdatesAndWhatANewerServerSends) {
  Followed followed;
  curvecast_update update{};
  Ok(curvecast_next_update(followed.replica.handle, &update));
  EXPECT_TRUE(update.found && update.fresh);
  EXPECT_EQ(update.change_count, 3);

  auto edit =
      followed.world.Edit(500, "author: 'kim' note: 'a door' lead_ms: 100 puts " + Ramp("door", 1));
  v1::Track& track = *edit[0].mutable_commit()->mutable_puts(0)->mutable_spec()->mutable_track();
  track.GetReflection()->MutableUnknownFields(&track)->AddVarint(99, 1);
  edit[0].set_evaluator_version(kEvaluatorVersion + 1);
  followed.replica.Feed(edit);

  Ok(curvecast_next_update(followed.replica.handle, &update));
  EXPECT_EQ(update.revision, 2);
  EXPECT_EQ(update.effect_ms, 600);
  EXPECT_STREQ(update.author, "kim");
  EXPECT_STREQ(update.note, "a door");
  ASSERT_EQ(update.change_count, 1);
  EXPECT_STREQ(update.changes[0].name, "door");
  EXPECT_EQ(update.changes[0].kind, CURVECAST_ADDED);
  EXPECT_THAT(std::vector<std::string>(update.problems, update.problems + update.problem_count),
              ElementsAre(HasSubstr("track.#99: unknown field"), HasSubstr("evaluator version")));
  EXPECT_TRUE(StateOf(followed.replica.handle).other_evaluator);
  double value = 0;
  EXPECT_THAT(
      curvecast_get_value(ViewAt(followed.replica.handle, 1000), TargetNamed("door"), &value, 1),
      FailsWith(CURVECAST_FAILED_PRECONDITION, "unknown field"));
  EXPECT_EQ(followed.CartX(1000), 16) << "the others work";
  Ok(curvecast_next_update(followed.replica.handle, &update));
  EXPECT_FALSE(update.found);
}

TEST(Link, KeepsOnlySoManyUpdatesForAHostThatTakesNone) {
  Followed followed;
  for (int i = 1; i <= 1100; ++i)
    followed.replica.Feed(followed.world.Edit(100 * i, "puts " + Ramp("door", i)));
  curvecast_update update{};
  Ok(curvecast_next_update(followed.replica.handle, &update));
  EXPECT_EQ(update.missed, 1101 - 1024);
  EXPECT_EQ(update.revision, update.missed + 1);
}

TEST(Link, SpreadsALargeReloadOverCallsWhileViewsGoOn) {
  Followed followed("", {.spread = 1});
  PumpedReplica& replica = followed.replica;
  int32_t more = 1;
  while (more != 0) Ok(curvecast_work(replica.handle, 0, &more));

  std::string road = "puts {name: 'road' spline {";
  for (int i = 0; i < 10'000; ++i)
    road += fmt::format("points {{position: [{}, {}]}} ", i, i * i % 7);
  replica.Feed(followed.world.Edit(0, LaneAndCart(128, 32) + road + "}}"));
  // A connection that is lost meanwhile carries on after the reload.
  Ok(curvecast_link_closed(replica.handle, replica.watch_socket, "", 0));
  replica.watch.Clear();
  replica.Connect();
  EXPECT_FALSE(replica.watch.has_watch());

  int calls = 0;
  for (more = 1; more != 0; ++calls) {
    ASSERT_EQ(followed.CartX(1000), StateOf(replica.handle).revision == 1 ? 16 : 32);
    Ok(curvecast_work(replica.handle, replica.local_ms, &more));
  }
  EXPECT_GT(calls, 10);
  EXPECT_EQ(followed.CartX(1000), 32);
  replica.Steps();
  EXPECT_EQ(replica.watch.watch().cursor().revision(), 2);
}

TEST(Link, ReportsALateRevisionUntilAProbeWithItIsAnswered) {
  Followed followed("", {.name = "arena"});
  PumpedReplica& replica = followed.replica;
  replica.AnswerProbes(0);
  const auto next_probe = [&] {
    replica.local_ms += 250;
    replica.Steps();
    return replica.probe.probe().late();
  };
  EXPECT_EQ(next_probe().revisions_size(), 0);
  const double effect_ms = replica.local_ms - 30;
  replica.Feed(followed.world.Edit(effect_ms, LaneAndCart(128, 32)));
  replica.AnswerProbes(0, 1);  // It left before the revision came.
  for (int unanswered = 0; unanswered < 2; ++unanswered) {
    const v1::LateReport report = next_probe();
    EXPECT_EQ(report.name(), "arena");
    ASSERT_EQ(report.revisions_size(), 1);
    EXPECT_EQ(report.revisions(0).revision(), 2);
    EXPECT_EQ(report.revisions(0).effect_ms(), effect_ms);
    EXPECT_NEAR(report.revisions(0).late_ms(), 30, 1);
  }
  replica.AnswerProbes(0, 1);
  EXPECT_EQ(next_probe().revisions_size(), 0);

  // Of a long catch-up, it has the last 255, and sends them a few at a time.
  for (int i = 0; i < 300; ++i)
    replica.Feed(followed.world.Edit(effect_ms, LaneAndCart(128, 33 + i)));
  std::vector<uint64_t> reported;
  for (v1::LateReport report; (report = next_probe()).revisions_size() > 0;
       replica.AnswerProbes(0, 1)) {
    EXPECT_LE(report.revisions_size(), 64);
    for (const v1::LateRevision& late : report.revisions()) reported.push_back(late.revision());
  }
  ASSERT_EQ(reported.size(), 255);
  EXPECT_EQ(reported.front(), 48);
  EXPECT_EQ(reported.back(), 302);
}

}  // namespace
}  // namespace curvecast
