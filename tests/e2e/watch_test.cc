// The watch stream and the history calls, as any gRPC client sees them.

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <map>
#include <thread>

#include "curvecast/client/client.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using testing::ElementsAre;

class Watch : public testing::Test {
 protected:
  Result<v1::PublishResponse> Publish(const std::string& text) {
    return client_.Publish(Parse<v1::PublishRequest>(text));
  }

  // The revisions that a watch sends until it has caught up.
  Result<std::vector<uint64_t>> CatchUp(const std::string& text) {
    std::vector<uint64_t> revisions;
    const auto take = [&](const v1::WatchResponse& message) -> Result<> {
      if (message.has_commit()) revisions.push_back(message.commit().revision());
      return message.has_settled_ms() ? Fail(ErrorCode::kCancelled, "caught up") : Result<>();
    };
    const auto ended = client_.Watch(Parse<v1::WatchRequest>(text), take);
    if (ErrorOf(ended).message != "caught up") return Forward(ended);
    return revisions;
  }

  std::string CursorAt(uint64_t revision) {
    const auto page = Must(client_.ListRevisions(
        Parse<v1::ListRevisionsRequest>(fmt::format("before_revision: {}", revision + 1))));
    return fmt::format("cursor {{revision: {} commit_id: {}}}", revision,
                       page.commits(0).commit_id());
  }

  ServerProcess server_;
  Client client_{{.address = server_.address()}};
};

TEST_F(Watch, StartsWhereItIsAsked) {
  for (int length = 1; length <= 3; ++length) Must(Publish("puts " + Line("a", length)));
  Must(Publish("lead_ms: 2000 puts " + Line("a", 4)));
  EXPECT_THAT(Must(CatchUp("")), ElementsAre(3, 4)) << "the one in effect, then the pending one";
  EXPECT_THAT(Must(CatchUp("history_ms: 1e9")), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(Must(CatchUp("moment {}")), ElementsAre(4));
  EXPECT_THAT(Must(CatchUp(CursorAt(1))), ElementsAre(2, 3, 4));
  EXPECT_THAT(Must(CatchUp(CursorAt(4))), ElementsAre());
  EXPECT_EQ(ErrorOf(CatchUp("history_ms: -1")).code, ErrorCode::kInvalidArgument);
}

TEST_F(Watch, ACursorThatIsCompactedOrForeignGetsItsOwnError) {
  for (int length = 1; length <= 3; ++length) Must(Publish("puts " + Line("a", length)));
  const std::string old_cursor = CursorAt(1);
  Must(Publish("lead_ms: 2000 puts " + Line("a", 4)));
  EXPECT_EQ(
      Must(client_.Compact(Parse<v1::CompactRequest>("before_revision: 4"))).oldest_revision(), 3)
      << "the revision in effect stays";
  EXPECT_EQ(ErrorOf(CatchUp(old_cursor)).code, ErrorCode::kOutOfRange);
  EXPECT_EQ(ErrorOf(CatchUp("cursor {revision: 3 commit_id: 1}")).code,
            ErrorCode::kFailedPrecondition);
  EXPECT_EQ(ErrorOf(CatchUp("cursor {revision: 9 commit_id: 1}")).code,
            ErrorCode::kFailedPrecondition);
  EXPECT_THAT(Must(CatchUp("history_ms: 1e9")), ElementsAre(3, 4));
  EXPECT_EQ(ErrorOf(Publish("rollback {revision: 2}")).code, ErrorCode::kOutOfRange);
  EXPECT_EQ(ErrorOf(client_.Diff(Parse<v1::DiffRequest>("from_revision: 2"))).code,
            ErrorCode::kOutOfRange);
  EXPECT_EQ(ErrorOf(client_.Compact(Parse<v1::CompactRequest>("before_revision: 5"))).code,
            ErrorCode::kOutOfRange);
}

TEST_F(Watch, ARetryWithItsRequestIdLandsOnce) {
  const std::string request = "request_id: 'r' author: 'ann' note: 'why' puts " + Line("l/a", 1);
  const auto first = Must(Publish(request));
  Must(Publish("puts " + Line("l/a", 2)));
  Must(Publish("puts " + Line("elsewhere", 2)));
  server_.Restart();
  ASSERT_TRUE(Eventually([&] { return client_.GetStatus().has_value(); }));
  const auto again = Must(Publish(request));
  EXPECT_EQ(again.stamp().revision(), 1);
  EXPECT_EQ(again.effect_ms(), first.effect_ms());
  EXPECT_EQ(ErrorOf(Publish("request_id: 'r' puts " + Line("l/a", 3))).code,
            ErrorCode::kAlreadyExists);
  EXPECT_EQ(ErrorOf(Publish("expected_revisions {key: 'l/a' value: 1}")).code, ErrorCode::kAborted);

  const auto page =
      Must(client_.ListRevisions(Parse<v1::ListRevisionsRequest>("prefix: 'l' page_size: 1")));
  EXPECT_THAT(Changes(page.commits(0)), ElementsAre("CHANGED l/a"));
  const auto next = Must(client_.ListRevisions(Parse<v1::ListRevisionsRequest>(
      fmt::format("prefix: 'l' before_revision: {}", page.next_before_revision()))));
  ASSERT_EQ(next.commits_size(), 1);
  EXPECT_EQ(next.commits(0).author() + next.commits(0).note(), "annwhy");
  EXPECT_FALSE(next.has_next_before_revision());
}

TEST_F(Watch, TheRecordHasNoGapRepeatOrHalfCommitAcrossKills) {
  const std::string address = server_.address();
  // Publish n puts "a" and "b", both n long. Every fourth is too large for one piece.
  std::map<uint64_t, int> acknowledged;
  std::atomic<int> published = 0;
  std::jthread writer([&](const std::stop_token& stop) {
    const Client client({.address = address});
    for (int n = 1; !stop.stop_requested(); published = n++) {
      auto request = Parse<v1::PublishRequest>(
          fmt::format("request_id: '{}' puts {} puts {}", n, Line("a", n), Line("b", n)));
      if (n % 4 == 0)
        (*request.mutable_puts(0)->mutable_labels())["bulk"] = std::string(1'100'000, 'x');
      Result<v1::PublishResponse> reply;
      ASSERT_TRUE(Eventually([&] { return (reply = client.Publish(request)).has_value(); }));
      acknowledged[reply->stamp().revision()] = n;
    }
  });

  std::vector<v1::Commit> record;
  std::atomic<size_t> recorded = 0;
  std::jthread watcher([&](const std::stop_token& stop) {
    const Client client({.address = address});
    auto request = Parse<v1::WatchRequest>("moment {revision: 0} bookmark_ms: 10");
    PieceJoiner joiner;
    double settled_ms = 0;
    const auto take = [&](const v1::WatchResponse& piece) -> Result<> {
      const auto whole = Must(joiner.Add(piece));
      if (whole && whole->has_commit()) {
        EXPECT_GT(whole->commit().effect_ms(), settled_ms);
        request.mutable_cursor()->set_revision(whole->commit().revision());
        request.mutable_cursor()->set_commit_id(whole->commit().commit_id());
        record.push_back(whole->commit());
        ++recorded;
      }
      settled_ms = std::max(settled_ms, piece.settled_ms());
      return {};
    };
    while (!stop.stop_requested())
      std::ignore = client.Watch(v1::WatchRequest(request), take, stop);
  });

  for (int round = 1; round <= 6; ++round) {
    const int enough = published + 3 + round;
    ASSERT_TRUE(Eventually([&] { return published >= enough; }));
    server_.Restart();
  }
  writer = {};
  ASSERT_TRUE(Eventually([&] { return recorded > acknowledged.size(); }));
  watcher = {};

  ASSERT_EQ(record.size(), acknowledged.size() + 1);
  for (size_t n = 1; n < record.size(); ++n) {
    ASSERT_EQ(record[n].revision(), n);
    EXPECT_EQ(acknowledged[n], n);
    EXPECT_GE(record[n].effect_ms(), record[n - 1].effect_ms());
    ASSERT_EQ(record[n].puts_size(), 2);
    for (const auto& put : record[n].puts())
      EXPECT_EQ(put.spec().spline().points(1).position(0), n);
  }
}

TEST_F(Watch, AStalledReaderDelaysNobodyAndMissesNothing) {
  constexpr uint64_t kRevisions = 40;  // Far more bytes than the network will buffer.
  const auto follow = [&](const std::shared_future<void>& wake) {
    uint64_t next = 0;
    const auto take = [&](const v1::WatchResponse& message) -> Result<> {
      wake.wait();
      if (message.has_commit() && !message.continues()) {
        EXPECT_EQ(message.commit().revision(), next++);
      }
      return next > kRevisions ? InvalidArgument("all there") : Result<>();
    };
    return ErrorOf(Client({.address = server_.address()})
                       .Watch(Parse<v1::WatchRequest>("moment {revision: 0}"), take))
        .message;
  };
  std::promise<void> awake;
  awake.set_value();
  std::promise<void> asleep;
  auto lively = std::async(std::launch::async, follow, awake.get_future().share());
  auto stalled = std::async(std::launch::async, follow, asleep.get_future().share());
  for (uint64_t n = 1; n <= kRevisions; ++n) {
    auto request = Parse<v1::PublishRequest>("puts " + Line("a", n));
    (*request.mutable_puts(0)->mutable_labels())["bulk"] = std::string(900'000, 'x');
    EXPECT_TRUE(client_.Publish(request));
  }
  EXPECT_EQ(lively.get(), "all there");
  const auto status = Must(client_.GetStatus());
  EXPECT_TRUE(std::any_of(status.watchers().begin(), status.watchers().end(),
                          [&](const v1::Watcher& w) { return w.sent_revision() < kRevisions; }))
      << "the server holds back, instead of queueing";
  asleep.set_value();
  EXPECT_EQ(stalled.get(), "all there");
}

}  // namespace
}  // namespace curvecast
