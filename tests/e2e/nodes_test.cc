#include <atomic>
#include <csignal>
#include <future>
#include <thread>

#include "curvecast/client/replica.h"
#include "curvecast/tests/e2e/nodes_fixture.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

using testing::HasSubstr;
using testing::Not;
using Nodes = NodesFixture;

TEST_F(Nodes, ShareOneCatalogItsHistoryAndItsRequestIds) {
  const Client first = ClientOf(AddNode());
  const Client second = ClientOf(AddNode());
  const auto once = Parse<v1::PublishRequest>("request_id: 'once' puts " + Line("lane", 1));
  EXPECT_EQ(Must(first.Publish(once)).stamp().revision(), 1);
  EXPECT_EQ(Must(PutLane(second, 2)).stamp().revision(), 2);
  EXPECT_EQ(Must(second.Publish(once)).stamp().revision(), 1);
  const auto stale = "expected_revisions {key: 'lane' value: 1} puts " + Line("lane", 3);
  EXPECT_EQ(ErrorOf(first.Publish(Parse<v1::PublishRequest>(stale))).code, ErrorCode::kAborted);
  EXPECT_EQ(Must(LaneLength(first)), 2);

  const auto old = Parse<v1::MeasureRequest>("target {name: 'lane'} moment {revision: 1}");
  EXPECT_EQ(Must(ClientOf(AddNode()).Measure(old)).length(), 1);
  Must(first.Compact(Parse<v1::CompactRequest>("before_revision: 2")));
  EXPECT_TRUE(Eventually([&] { return !second.Measure(old); }));
}

TEST_F(Nodes, AgreeOnTheTimeEvenIfTheDatabasesClockIsSetBack) {
  const Client first = ClientOf(AddNode());
  database_.Query(
      "CREATE OR REPLACE FUNCTION curvecast.wall_ms() RETURNS float8 LANGUAGE sql "
      "AS $$ SELECT date_part('epoch', clock_timestamp()) * 1000 - 3600000 $$");
  ASSERT_TRUE(Eventually(
      [&] { return database_.Query("SELECT offset_ms > 3500000 FROM curvecast.head") == "t\n"; }));
  const Client second = ClientOf(AddNode());

  // Of two readings in a row, the second is the later, but for the errors that the nodes admit.
  const auto in_order = [](const Client& a, const Client& b) {
    const v1::GetStatusResponse early = Must(a.GetStatus());
    const v1::GetStatusResponse late = Must(b.GetStatus());
    const double bound_ms = early.clock_error_ms() + late.clock_error_ms();
    return bound_ms > 0 && bound_ms < 100 &&
           early.stamp().server_ms() <= late.stamp().server_ms() + bound_ms;
  };
  EXPECT_TRUE(Eventually([&] { return in_order(first, second) && in_order(second, first); }));
}

TEST_F(Nodes, AnswerFromWhatTheyHaveWhileTheDatabaseIsDown) {
  ServerProcess& node = AddNode();
  const Client client = ClientOf(node);
  Must(PutLane(client, 5));
  database_.Stop();

  const Error refusal = ErrorOf(PutLane(client, 6));
  EXPECT_EQ(refusal.code, ErrorCode::kUnavailable);
  EXPECT_THAT(refusal.message, HasSubstr("the database is out of reach"));
  EXPECT_THAT(refusal.message, Not(HasSubstr(database_.host())));
  EXPECT_THAT(Must(client.GetStatus()).store_problem(), Not(HasSubstr(database_.host())));
  node.process().AwaitErr(database_.host());
  EXPECT_EQ(Must(LaneLength(client)), 5);
  EXPECT_THAT(node.Run({"status"}).out, HasSubstr("publishes fail: the database is out of reach"));
  const double settled_ms = Must(client.GetStatus()).stamp().settled_ms();
  EXPECT_EQ(Must(client.GetStatus()).stamp().settled_ms(), settled_ms);

  database_.Start();
  EXPECT_GT(Must(PutLane(client, 6)).effect_ms(), settled_ms);
  EXPECT_EQ(Must(client.GetStatus()).store_problem(), "");
}

TEST_F(Nodes, AClientThatFailsOverNeverGoesBack) {
  ServerProcess& ahead = AddNode();
  ServerProcess& behind = AddNode();
  Must(PutLane(ClientOf(behind), 1));
  const Client client({.address = Addresses()});
  // With its connections ended, nothing that is on its way can tell it of the next revision.
  behind.process().Signal(SIGSTOP);
  database_.Stop();
  database_.Start();
  Must(PutLane(client, 2));
  ahead.Kill();
  database_.Stop();
  behind.process().Signal(SIGCONT);

  EXPECT_EQ(Must(LaneLength(ClientOf(behind))), 1);
  EXPECT_THAT(ErrorOf(LaneLength(client)).message, HasSubstr("this node lacks revision 2"));
  database_.Start();
  EXPECT_EQ(Must(LaneLength(client)), 2);
}

TEST_F(Nodes, AReplicaMovesToAnotherWhenItsOwnFreezes) {
  ServerProcess& frozen = AddNode();
  const Client writer = ClientOf(AddNode());
  std::atomic<int> snapshots = 0;
  const auto replica =
      Replica::Connect({.server = {.address = Addresses()},
                        .on_update = [&](const Update& update) { snapshots += update.fresh; }});
  Must(replica->WaitUntilReady(60'000));
  frozen.process().Signal(SIGSTOP);
  Must(PutLane(writer, 1));
  EXPECT_TRUE(Eventually([&] { return replica->revision() == 1; }));
  EXPECT_EQ(snapshots, 1);
  // Its probes arrive there too.
  EXPECT_TRUE(Eventually([&] {
    const auto status = Must(writer.GetStatus());
    return status.watchers_size() == 1 && status.watchers(0).report().revision() == 1;
  }));
}

TEST_F(Nodes, AReplicaLeavesOneThatIsCutOffFromTheDatabase) {
  database_.Query("CREATE ROLE other SUPERUSER LOGIN");
  nodes_.emplace_back(std::vector<std::string>(), database_.url() + "&user=other");
  const Client writer = ClientOf(AddNode());
  const auto replica = Replica::Connect({.server = {.address = Addresses()}});
  Must(replica->WaitUntilReady(60'000));
  database_.Query("ALTER ROLE other NOLOGIN");
  database_.Query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'other'");
  Must(PutLane(writer, 1));
  EXPECT_TRUE(Eventually([&] { return replica->revision() == 1; }));
}

TEST_F(Nodes, SaySoWhenAFailoverLosesCommits) {
  ServerProcess& node = AddNode();
  const Client client = ClientOf(node);
  Must(PutLane(client, 1));
  const std::string standby = database_.data() + "-standby";
  database_.Stop();
  ASSERT_EQ(RunProgram({"cp", "-a", database_.data(), standby}).status, 0);
  database_.Start();
  Must(PutLane(client, 2));
  const auto replica = Replica::Connect({.server = {.address = node.address()}});
  ASSERT_TRUE(Eventually([&] { return replica->revision() == 2 && replica->NowMs(); }));

  // The node wakes to find another revision 2 in place of its own.
  node.process().Signal(SIGSTOP);
  database_.Stop();
  std::filesystem::remove_all(database_.data());
  std::filesystem::rename(standby, database_.data());
  database_.Start();
  EXPECT_EQ(Must(PutLane(ClientOf(AddNode()), 20)).stamp().revision(), 2);
  node.process().Signal(SIGCONT);

  node.process().AwaitErr("the database has lost commits");
  EXPECT_TRUE(Eventually([&] { return LaneLength(ClientOf(node)) == 20; }));
  EXPECT_EQ(ErrorOf(LaneLength(client)).code, ErrorCode::kDataLoss);
  EXPECT_EQ(Must(LaneLength(client)), 20);
  const auto measure = Parse<v1::MeasureRequest>("target {name: 'lane'}");
  EXPECT_TRUE(Eventually([&] {
    const auto measured =
        replica->Now().and_then([&](const View& view) { return view.Measure(measure); });
    return measured && measured->length() == 20;
  }));
}

TEST_F(Nodes, ACommitWhoseAnswerIsLostLandsOnce) {
  const Client client = ClientOf(AddNode());
  const auto require_standby = [&](const std::string& name) {
    database_.Query("ALTER SYSTEM SET synchronous_standby_names = '" + name + "'");
    database_.Query("SELECT pg_reload_conf()");
  };
  const auto some_commit_waits = [&](const std::string& action) {
    return database_.Query("SELECT " + action + " FROM pg_stat_activity " +
                           "WHERE wait_event = 'SyncRep' AND query LIKE '%pg_notify%'") == "t\n";
  };
  // A commit that waits for a standby is written already, and its answer has not left.
  require_standby("absent");
  std::future<Result<v1::PublishResponse>> published;
  uint64_t count = 0;
  // The setting takes a moment to reach every connection.
  ASSERT_TRUE(Eventually([&] {
    if (!published.valid() ||
        published.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
      published = std::async(std::launch::async, PutLane, client, ++count);
    }
    return some_commit_waits("pg_terminate_backend(pid)");
  }));
  require_standby("");

  EXPECT_EQ(Must(published.get()).stamp().revision(), count);
  EXPECT_EQ(Must(PutLane(client, 0.5)).stamp().revision(), count + 1);
}

TEST_F(Nodes, KeepToFiveConnectionsEachWhileASynchronousStandbyIsAway) {
  const Client writer = ClientOf(AddNode());
  const Client other = ClientOf(AddNode());
  Must(PutLane(other, 1));
  const auto sessions = [&](const std::string& condition) {
    return database_.Query(
        "SELECT pid FROM pg_stat_activity WHERE application_name = 'curvecast' AND " + condition +
        " ORDER BY pid");
  };
  database_.Query("ALTER SYSTEM SET synchronous_standby_names = 'absent'");
  database_.Query("SELECT pg_reload_conf()");
  // The setting takes a moment to reach every connection. The problem may have come and gone while
  // one publish waited, so the end of the test stops this too.
  const std::jthread publishing([&](const std::stop_token& stop) {
    for (int length = 2; !stop.stop_requested(); ++length) {
      const auto status = other.GetStatus();
      if (!status || !status->store_problem().empty()) return;
      std::ignore = PutLane(writer, length);
    }
  });
  ASSERT_TRUE(Eventually([&] { return !sessions("wait_event = 'SyncRep'").empty(); }));
  const std::string before = sessions("true");
  // By then a node has given up on a statement, and is trying the next.
  ASSERT_TRUE(Eventually([&] {
    return !Must(other.GetStatus()).store_problem().empty() &&
           !sessions("wait_event_type = 'Lock' AND query_start > now() - interval '1 s'").empty();
  }));
  EXPECT_EQ(sessions("true"), before);
  EXPECT_LE(std::ranges::count(before, '\n'), 10);

  database_.Query("ALTER SYSTEM RESET synchronous_standby_names");
  database_.Query("SELECT pg_reload_conf()");
  Must(PutLane(other, 0.5));
}

TEST_F(Nodes, LeaveAPrimaryThatHasTurnedReadOnly) {
  PostgresProcess successor;
  AddNode().Kill();
  successor.CopyFrom(database_, /*as_standby=*/false);
  const Client client = ClientOf(
      nodes_.emplace_back(std::vector<std::string>(), database_.url() + "," + successor.host()));
  const std::string count =
      "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'curvecast'";
  database_.Query("ALTER SYSTEM SET default_transaction_read_only = on");
  database_.Query("SELECT pg_reload_conf()");

  ASSERT_TRUE(Eventually([&] { return successor.Query(count) != "0\n" && PutLane(client, 2); }));
  EXPECT_EQ(successor.Query("SELECT revision FROM curvecast.head"), "1\n");
  EXPECT_EQ(Must(client.ListRevisions({})).commits(0).revision(), 1);
  EXPECT_TRUE(Eventually([&] { return database_.Query(count) == "0\n"; }));
}

TEST_F(Nodes, ATurnThatIsNeverUsedRunsOut) {
  const Client client = ClientOf(AddNode());
  const double ends_ms = std::stod(database_.Query(
      "UPDATE curvecast.head SET turn = 7, turn_ends_ms = curvecast.wall_ms() + 500 "
      "RETURNING turn_ends_ms"));
  const v1::PublishResponse published = Must(PutLane(client, 1));
  EXPECT_GE(published.effect_ms(), ends_ms - Must(client.GetStatus()).clock_error_ms() - 1);
}

TEST_F(Nodes, StartFromTheBackupOfASingleServer) {
  const ServerProcess single;
  Must(PutLane(ClientOf(single), 1));
  const double last_ms = Must(PutLane(ClientOf(single), 2)).effect_ms();
  const ScratchFolder folder;
  const std::string program = ProgramPath("curvecast-server");
  const std::string backup = folder.path() / "backup";
  EXPECT_THAT(RunProgram({program, "backup", backup, "--store", single.store()}).out,
              HasSubstr("copied revisions 0 to 2"));
  const std::vector<std::string> restore = {program, "restore", backup, "--store", database_.url()};
  ASSERT_EQ(RunProgram(restore).status, 0);

  const Client client = ClientOf(AddNode());
  const auto old = Parse<v1::MeasureRequest>("target {name: 'lane'} moment {revision: 1}");
  EXPECT_EQ(Must(client.Measure(old)).length(), 1);
  EXPECT_GT(Must(PutLane(client, 3)).effect_ms(), last_ms);
  EXPECT_THAT(RunProgram(restore).err, HasSubstr("holds a catalog already"));
  EXPECT_EQ(Must(LaneLength(client)), 3);
}

TEST_F(Nodes, RefuseANewerFormatAndKeepThePasswordOutOfMessages) {
  AddNode().Kill();
  database_.Query("UPDATE curvecast.head SET format = 5");
  const std::string head = database_.Query("TABLE curvecast.head");
  const struct {
    std::string url;
    const char* cause;
  } cases[] = {{database_.url() + "&password=hunter2", "format version 5"},
               {"postgresql://me:hunter2@/db?host=" + database_.data(), "out of reach"},
               {"postgresql://me:hunter2%zz@/db", "not a URL"},
               {"postgresql://me:hunter2/x@/db?host=" + database_.data(), "%2F"},
               {"postgresql://me:x@hunter2@/db?host=" + database_.data(), "%40"},
               {"dbname=db password=hunter2", "a folder or a postgresql:// URL"},
               {"mysql://me:hunter2@/db", "a folder or a postgresql:// URL"}};
  for (const auto& c : cases) {
    const Finished run = RunProgram(
        {ProgramPath("curvecast-server"), "--listen=127.0.0.1:0", "--http=off", "--store", c.url});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr(c.cause));
    EXPECT_THAT(run.err, Not(HasSubstr("hunter2")));
  }
  EXPECT_EQ(database_.Query("TABLE curvecast.head"), head);
}

}  // namespace
}  // namespace curvecast
