// The record of which replica heard which revision late, on real servers.

#include <csignal>

#include "curvecast/client/replica.h"
#include "curvecast/tests/e2e/access_fixture.h"
#include "curvecast/tests/e2e/cli_fixture.h"
#include "curvecast/tests/e2e/nodes_fixture.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

using testing::ElementsAre;

// Says that revision 1 took effect at 1,000 and came 40 ms late.
void ReportLateAs(const Client& client, uint64_t id, const std::string& who) {
  Must(client.Probe(Parse<v1::ProbeRequest>(fmt::format(
      "watcher_id: {} late {{{} revisions {{revision: 1 effect_ms: 1000 late_ms: 40}}}}", id,
      who))));
}

std::vector<std::string> LateReplicas(const Client& client) {
  std::vector<std::string> names;
  const auto listed = Must(client.ListLate(Parse<v1::ListLateRequest>("page_size: 2")));
  for (const v1::LateRecord& record : listed.records()) names.push_back(record.replica());
  return names;
}

TEST_F(Cli, LateTellsWhoHeardWhatLateAfterBothAreGone) {
  const Client client({.address = server_.address()});
  auto replica = Replica::Connect(
      {.server = {.address = server_.address()}, .prefixes = {"door"}, .name = "arena"});
  Must(replica->WaitUntilReady(60'000));
  // With no lead, a revision is in effect before it is stored, and so always late.
  v1::PublishResponse published;
  ASSERT_TRUE(Eventually([&, slope = 0]() mutable {
    published = Must(client.Publish(Parse<v1::PublishRequest>("puts " + Ramp("door", ++slope))));
    return Eventually([&] { return replica->revision() == published.stamp().revision(); }) &&
           replica->late_revisions() > 0;
  }));
  const double heard_by_ms = Must(replica->NowMs());
  ASSERT_TRUE(Eventually([&] { return !LateReplicas(client).empty(); }));
  replica.reset();
  server_.Restart();

  const std::string revision = std::to_string(published.stamp().revision());
  const auto records =
      Ask({"late", "--since", "-1h", "--replica", "arena", "--revision", revision})["records"];
  ASSERT_EQ(records.size(), 1);
  EXPECT_EQ(records[0]["effect_ms"], published.effect_ms());
  EXPECT_THAT(records[0]["late_ms"].get<double>(),
              testing::AllOf(testing::Ge(0), testing::Le(heard_by_ms - published.effect_ms())));
  EXPECT_EQ(records[0]["prefixes"], nlohmann::json({"door"}));
  EXPECT_THAT(Run({"late"}).out, testing::HasSubstr("arena"));
  for (const Words& other :
       {Words{"late", "--until", "-1h"}, {"late", "--replica", "x"}, {"late", "--revision", "0"}})
    EXPECT_EQ(Run(other).out, "No late revisions are on record.\n");
  EXPECT_THAT(Run({"late", "--since", "now", "--until", "-1h"}).err, testing::HasSubstr("--until"));
}

TEST_F(Cli, AServerThatIsStoppedStoresTheLateReportsThatWait) {
  ReportLateAs(Client({.address = server_.address()}), 7, "name: 'last'");
  server_.process().Signal(SIGTERM);
  EXPECT_EQ(server_.process().Wait().status, 0);
  server_.Restart();
  EXPECT_EQ(Ask({"late"})["records"].at(0)["replica"], "last");
}

using LateOnNodes = NodesFixture;

TEST_F(LateOnNodes, AreOneRecordWhicheverNodeHears) {
  const Client one = ClientOf(AddNode());
  const Client other = ClientOf(AddNode());
  ReportLateAs(one, 7, "name: 'twice'");
  ASSERT_TRUE(Eventually([&] { return !LateReplicas(other).empty(); }));
  ReportLateAs(other, 7, "name: 'twice'");
  ReportLateAs(other, 8, "name: 'once'");
  ASSERT_TRUE(Eventually([&] { return LateReplicas(one).size() > 1; }));
  EXPECT_THAT(LateReplicas(one), ElementsAre("once", "twice"));
}

TEST_F(Access, ALimitedTokenSeesAndReportsLateRevisionsWithinItsPrefixes) {
  ReportLateAs(With(kAdmin), 1, "name: 'all'");
  ReportLateAs(With(kAdmin), 2, "name: 'a and b' prefixes: ['a', 'b']");
  ReportLateAs(With(kReaderA), 1, "name: 'not its own' prefixes: 'b'");
  ReportLateAs(With(kReaderA), 1, "name: 'a'");
  ReportLateAs(With(kWriterB), 1, "name: 'b' prefixes: 'b/lane'");
  ASSERT_TRUE(Eventually([&] { return LateReplicas(With(kReader)).size() >= 4; }));
  EXPECT_THAT(LateReplicas(With(kReader)), ElementsAre("b", "a", "a and b", "all"));
  EXPECT_THAT(LateReplicas(With(kMatch)), ElementsAre("b", "a", "a and b"));
  EXPECT_THAT(LateReplicas(With(kWriterA)), ElementsAre("a"));
  EXPECT_EQ(Must(With(kWriterA).ListLate({})).records(0).peer(), "");
  EXPECT_NE(Must(With(kReader).ListLate({})).records(0).peer(), "");
  EXPECT_EQ(Ask(kReader, "ListLate", "page_token: 'x'"), ErrorCode::kInvalidArgument);
  EXPECT_EQ(Ask(kReader, "ListLate", "from_ms: 2 to_ms: 1"), ErrorCode::kInvalidArgument);
}

}  // namespace
}  // namespace curvecast
