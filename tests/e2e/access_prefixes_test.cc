// Tokens with several prefixes, and the bound on their lead.

#include "curvecast/client/replica.h"
#include "curvecast/tests/e2e/access_fixture.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST_F(Access, AMatchReadsItsLevelAndOperatesItsOwnClock) {
  const auto made = Must(Publish(kMatch, R"(puts {name: 'match 7' clock {}}
      clock_operations {name: 'match 7' seek_ms: 2000 paused: true})"));
  const auto replica =
      Replica::Connect({.server = {.address = server_.grpc_address(), .token = kMatch}});
  Must(replica->WaitUntilReady(60'000));
  ASSERT_TRUE(Eventually([&] { return Must(replica->NowMs()) > made.effect_ms(); }));
  v1::Moment moment;
  moment.set_server_ms(Must(replica->NowMs()));
  moment.set_clock("match 7");
  Handle cart("b/cart");
  EXPECT_TRUE(Must(replica->At(moment)).Move<Vec2>(cart));
  EXPECT_EQ(Ask(kMatch, "SampleScene", "prefix: 'b' moment {clock: 'match 7'}"), kOk);
}

TEST_F(Access, SimplifyShowsNothingOfWhatTheTokenMayNotRead) {
  std::string points;
  for (int x = 0; x < 20; ++x) points += fmt::format("points {{position: [{}, 0]}} ", x);
  Must(Publish(kAdmin, "puts {name: 'a/long' spline {" + points + R"(}}
      puts {name: 'a/bus' mover {spline: 'a/long' speed: 1 stops {point: 5 wait_ms: 5}}})"));
  const auto simplify = [&](const char* token) {
    auto response = Must(
        With(token).Simplify(Parse<v1::SimplifyRequest>("target {name: 'a/long'} tolerance: 0.1")));
    response.clear_stamp();
    return response;
  };
  const v1::SimplifyResponse alone = simplify(kReaderA);
  EXPECT_EQ(alone.dependents_size(), 1);
  Must(Publish(kAdmin, "puts {name: 'b/secret' route {legs {spline: 'a/long' to_point: 7}}}"));
  EXPECT_EQ(simplify(kReaderA).DebugString(), alone.DebugString());
  EXPECT_EQ(simplify(kOverseer).dependents_size(), 2);
}

TEST_F(Access, AReplacementNeedsTheRightsOfAPut) {
  const auto replace = [](const char* name, const char* point) {
    return fmt::format(
        "replacements {{first: 1 items {{name: '{0}' spline {{points {{{1}}}}}}}}} "
        "expected_revisions {{key: '{0}' value: 1}} ",
        name, point);
  };
  const char* moved = "position: [9, 9]";
  EXPECT_EQ(Ask(kReaderA, "Publish", replace("a/lane", moved)), kDenied);
  EXPECT_EQ(Ask(kOverseer, "Publish", replace("b/lane", moved)), kDenied);
  EXPECT_EQ(Ask(kWriterA, "Publish", replace("a/lane", "on {spline: 'b/lane' point: 0}")), kDenied);
  // It would restart b/cart.
  EXPECT_EQ(Ask(kWriterA, "Publish", replace("a/lane", moved) + "restart: true"), kDenied);
  // The second port's call is a retry, by when the expected revision has passed.
  EXPECT_EQ(Ask(kWriterA, "Publish", replace("a/lane", moved) + "request_id: 'once'"), kOk);
  const auto got = Must(With(kReaderA).Get(Parse<v1::GetRequest>("names: 'a/lane'")));
  EXPECT_THAT(got.assets(0).spec().spline().points(1).position(), ElementsAre(9, 9));
}

TEST_F(Access, EachPrefixOfATokenHasItsOwnAccess) {
  const struct {
    const char* method;
    std::string request;
    ErrorCode for_match;
    ErrorCode for_overseer;
  } cases[] = {
      {"Get", "names: ['a/lane', 'b/ramp', 'lib/spare']", kOk, kOk},
      {"Get", "names: 'ab/lane'", kDenied, kOk},
      {"List", "prefix: 'ab'", kDenied, kOk},
      {"List", "prefix: 'match'", kDenied, kOk},
      {"Watch", "prefixes: ['a', 'lib']", kOk, kOk},
      {"Watch", "prefixes: ['a', 'ab']", kDenied, kOk},
      {"SampleScene", "prefix: ''", kDenied, kOk},
      {"Measure", "target {asset {mover {spline: 'lib/spare' speed: 1}}}", kOk, kOk},
      {"Compact", "", kDenied, kDenied},
      {"Publish", "dry_run: true puts " + Line("a/new", 1), kOk, kOk},
      {"Publish", "dry_run: true puts " + Line("match 7/new", 1), kOk, kDenied},
      {"Publish", "expected_revisions {key: 'b/lane' value: 1}", kOk, kOk},
      {"Publish", "puts " + Line("a/new", 1) + " puts " + Line("b/lane", 1), kDenied, kDenied},
      {"Publish", "deletes: 'lib/spare'", kDenied, kDenied},
      {"Publish", "clock_operations {name: 'b/clock' paused: true}", kDenied, kDenied},
      {"Publish", "clock_operations {paused: true}", kDenied, kDenied},
      {"Publish", "rollback {revision: 0}", kDenied, kDenied},
      {"Publish", "rollback {prefix: 'b' revision: 0}", kDenied, kDenied},
      // This would restart b/cart.
      {"Publish", "restart: true puts " + Line("a/lane", 8), kDenied, kDenied},
      // a/cart refers to lib/rail already, and nothing that they write refers to lib/spare.
      {"Publish", "dry_run: true puts {name: 'a/new' mover {spline: 'lib/rail' speed: 1}}", kOk,
       kOk},
      {"Publish", "puts {name: 'a/new' mover {spline: 'lib/spare' speed: 1}}", kDenied, kDenied},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(Ask(kMatch, c.method, c.request), c.for_match) << c.method << " " << c.request;
    EXPECT_EQ(Ask(kOverseer, c.method, c.request), c.for_overseer) << c.method << " " << c.request;
  }
  EXPECT_EQ(Must(With(kAdmin).GetStatus()).stamp().revision(), 1);
}

TEST_F(Access, APublishNamesTheMoversThatItsTokenMayList) {
  Must(Publish(kAdmin, "puts {name: 'ab/cart' mover {spline: 'a/lane' speed: 1}}"));
  EXPECT_THAT(Changes(Must(Publish(kMatch, "puts " + Line("a/lane", 16)))),
              ElementsAre("CHANGED a/lane", "STATE b/cart"));
  EXPECT_THAT(ErrorOf(Publish(kMatch, "deletes: 'a/lane'")).message, Not(HasSubstr("ab/cart")));
}

TEST_F(Access, ListsHoldEachPrefixOfTheTokenAtAnyPageSize) {
  const auto post = [&](const char* method, const nlohmann::json& request) {
    const HttpResponse response = server_.Ask(PostText(method, request.dump(), Bearer(kMatch)));
    EXPECT_THAT(response.body, Not(HasSubstr("ab/")));
    return nlohmann::json::parse(response.body);
  };
  for (const size_t page_size : {1, 2, 3, 4, 10, 11}) {
    std::vector<std::string> names;
    nlohmann::json request = {{"page_size", page_size}};
    do {
      const auto page = post("List", request);
      EXPECT_LE(page.at("assets").size(), page_size);
      for (const auto& asset : page.at("assets")) names.push_back(asset.at("name"));
      request["page_token"] = page.at("next_page_token");
      // Later pages are from the revision of the first.
      Must(Publish(kAdmin, "puts " + Line("lib/later", 1)));
    } while (!request["page_token"].get<std::string>().empty());
    Must(Publish(kAdmin, "deletes: 'lib/later'"));
    EXPECT_THAT(names, ElementsAre("a/cart", "a/clock", "a/lane", "b/cart", "b/clock", "b/lane",
                                   "b/ramp", "lib/clock", "lib/rail", "lib/spare"));
  }
  EXPECT_THAT(Changes(Must(With(kMatch).Diff({}))),
              ElementsAre("ADDED a/cart", "ADDED a/clock", "ADDED a/lane", "ADDED b/cart",
                          "ADDED b/clock", "ADDED b/lane", "ADDED b/ramp", "ADDED lib/clock",
                          "ADDED lib/rail", "ADDED lib/spare"));
  EXPECT_EQ(Ask(kMatch, "List", "page_token: '1:ab'"), ErrorCode::kInvalidArgument);
  // A page token that names another folder opens nothing.
  EXPECT_EQ(post("List", {{"page_token", "1\nab\n"}}).at("assets").at(0).at("name"), "b/cart");
}

TEST_F(Access, TheHistoryHoldsEachPrefixOfTheTokenAtAnyPageSize) {
  Must(Publish(kAdmin, "puts " + Line("lib/2", 1)));
  Must(Publish(kAdmin, "puts " + Line("ab/3", 1)));
  Must(Publish(kAdmin, fmt::format("request_id: 'four' puts [{}, {}, {}]", Line("a/4", 1),
                                   Line("ab/4", 1), Line("lib/4", 1))));
  Must(Publish(kAdmin, "puts " + Line("b/5", 1)));
  for (const int page_size : {1, 2, 3, 100}) {
    std::vector<std::pair<uint64_t, int>> change_counts;
    v1::ListRevisionsRequest request;
    request.set_page_size(page_size);
    do {
      const auto page = Must(With(kMatch).ListRevisions(request));
      EXPECT_LE(page.commits_size(), page_size);
      for (const v1::Commit& commit : page.commits()) {
        change_counts.emplace_back(commit.revision(), commit.changes_size());
        EXPECT_EQ(commit.request_id(), "");
      }
      request.set_before_revision(page.next_before_revision());
    } while (request.before_revision() != 0);
    using testing::Pair;
    EXPECT_THAT(change_counts, ElementsAre(Pair(5, 1), Pair(4, 2), Pair(2, 1), Pair(1, 10)));
  }
}

TEST_F(Access, ARequestIdBelongsToThePrefixThatIsWritten) {
  const auto revision_of = [&](const char* token, const char* name) {
    return Must(Publish(token, "request_id: 'same' puts " + Line(name, 1))).stamp().revision();
  };
  EXPECT_EQ(revision_of(kWriterB, "b/one"), 2);
  EXPECT_EQ(revision_of(kMatch, "a/one"), 3);
  EXPECT_EQ(revision_of(kMatch, "match 7/one"), 4);
  EXPECT_EQ(revision_of(kMatch, "a/one"), 3);
  EXPECT_EQ(revision_of(kWriterA, "a/one"), 3);
}

TEST_F(Access, ATokenWithAPrefixHasABoundOnItsLead) {
  const std::string tokens = folder_.path() / "tokens";
  const struct {
    std::vector<std::string> flags;
    double most_ms;
  } cases[] = {{{}, 500}, {{"--lead=800"}, 800}, {{"--lead=0", "--max-prefix-lead=20"}, 20}};
  for (auto c : cases) {
    c.flags.insert(c.flags.end(), {"--tokens", tokens});
    const ServerProcess server(c.flags);
    const auto publish = [&](const char* token, double lead_ms) {
      return Client({.address = server.address(), .token = token})
          .Publish(Parse<v1::PublishRequest>(
              fmt::format("lead_ms: {} puts {}", lead_ms, Line("a/lane", lead_ms))));
    };
    for (const char* token : {kWriterA, kMatch, kOverseer}) {
      EXPECT_TRUE(publish(token, c.most_ms));
      const Error error = ErrorOf(publish(token, c.most_ms + 1));
      EXPECT_EQ(error.code, kDenied);
      EXPECT_THAT(error.message, HasSubstr(fmt::format("lead_ms: must be at most {} ", c.most_ms)));
      EXPECT_THAT(error.message, HasSubstr("--max-prefix-lead"));
    }
    EXPECT_TRUE(publish(kAdmin, 2'000));
  }
}

}  // namespace
}  // namespace curvecast
