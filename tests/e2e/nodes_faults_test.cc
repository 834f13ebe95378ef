// Writers and watchers on three nodes, while nodes and the database fail. What each of them saw is
// recorded, and then checked against the others.

#include <atomic>
#include <csignal>
#include <map>
#include <thread>

#include "curvecast/tests/e2e/nodes_fixture.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

// Each publish puts the lines "a" and "b", with a length that no other publish has.
struct Landing {
  double length = 0;
  double effect_ms = 0;

  bool operator==(const Landing&) const = default;
};
using Log = std::map<uint64_t, Landing>;

double LengthOf(const v1::StoredAsset& line) { return line.spec().spline().points(1).position(0); }

class Writer {
 public:
  Writer(const std::string& addresses, int number)
      : client_({.address = addresses}),
        length_(number * 1e6),
        thread_(std::bind_front(&Writer::Run, this)) {}

  [[nodiscard]] int count() const { return count_; }

  const Log& Finish() {
    thread_ = {};
    return acknowledged_;
  }

 private:
  void Run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      ++length_;
      const auto request = Parse<v1::PublishRequest>(fmt::format(
          "request_id: '{}' puts {} puts {}", length_, Line("a", length_), Line("b", length_)));
      Result<v1::PublishResponse> published;
      ASSERT_TRUE(Eventually([&] {
        published = client_.Publish(request);
        return published || published.error().code != ErrorCode::kUnavailable;
      }));
      ASSERT_TRUE(published) << published.error().message;
      const uint64_t revision = published->stamp().revision();
      acknowledged_[revision] = {length_, published->effect_ms()};
      if (const auto read = client_.Get(Parse<v1::GetRequest>("names: ['a', 'b']"))) {
        EXPECT_GE(read->stamp().revision(), revision) << "a writer went back";
        EXPECT_EQ(LengthOf(read->assets(0)), LengthOf(read->assets(1))) << "half a publish";
      }
      ++count_;
    }
  }

  Client client_;
  double length_;
  Log acknowledged_;
  std::atomic<int> count_ = 0;
  std::jthread thread_;
};

class Watcher {
 public:
  explicit Watcher(const std::string& addresses)
      : client_({.address = addresses}), thread_(std::bind_front(&Watcher::Run, this)) {}

  [[nodiscard]] uint64_t revision() const { return revision_; }

  const Log& Finish() {
    thread_ = {};
    return seen_;
  }

 private:
  void Run(const std::stop_token& stop) {
    const auto watch = [&] {
      const v1::WatchRequest request = next_;
      const auto ended = client_.Watch(request, std::bind_front(&Watcher::Take, this), stop);
      EXPECT_THAT(ErrorOf(ended).code,
                  testing::AnyOf(ErrorCode::kUnavailable, ErrorCode::kCancelled));
      return stop.stop_requested();
    };
    while (!Eventually(watch)) {
    }
  }

  Result<> Take(const v1::WatchResponse& message) {
    const v1::Commit& commit = message.commit();
    if (message.has_commit() && !message.snapshot()) {
      EXPECT_EQ(commit.revision(), revision_ + 1) << "a gap or a repeat";
      EXPECT_GT(commit.effect_ms(), settled_ms_) << "a settled instant has changed";
      EXPECT_EQ(commit.puts_size(), 2) << "half a publish";
      seen_[commit.revision()] = {LengthOf(commit.puts(0)), commit.effect_ms()};
      revision_ = commit.revision();
    }
    if (message.has_commit()) {
      next_.mutable_cursor()->set_revision(commit.revision());
      next_.mutable_cursor()->set_commit_id(commit.commit_id());
    }
    settled_ms_ = std::max(settled_ms_, message.settled_ms());
    return {};
  }

  Client client_;
  v1::WatchRequest next_ = Parse<v1::WatchRequest>("moment {revision: 0} bookmark_ms: 10");
  Log seen_;
  double settled_ms_ = 0;
  std::atomic<uint64_t> revision_ = 0;
  std::jthread thread_;
};

using NodesUnderFaults = NodesFixture;

TEST_F(NodesUnderFaults, KeepOneHistoryWithEveryAcknowledgedPublishOnce) {
  constexpr int kNodes = 3;
  for (int i = 0; i < kNodes; ++i) AddNode();
  std::deque<Writer> writers;
  std::deque<Watcher> watchers;
  for (int i = 0; i < kNodes; ++i) {
    watchers.emplace_back(Addresses(i));
    writers.emplace_back(Addresses(i), i + 1);
  }
  const auto all_get_on = [&] {
    return std::ranges::all_of(writers, [](const Writer& writer) {
      return Eventually([&, goal = writer.count() + 10] { return writer.count() >= goal; });
    });
  };

  ASSERT_TRUE(all_get_on());
  for (const int victim : {0, 1}) {
    nodes_[victim].Kill();
    ASSERT_TRUE(all_get_on());
    nodes_[victim].Restart();
  }
  nodes_[2].process().Signal(SIGSTOP);
  const bool got_on_without_it = all_get_on();
  nodes_[2].process().Signal(SIGCONT);
  ASSERT_TRUE(got_on_without_it && all_get_on());
  for (int crashes = 0; crashes < 2; ++crashes) {
    database_.Stop();
    database_.Start();
    ASSERT_TRUE(all_get_on());
  }

  Log acknowledged;
  for (Writer& writer : writers) {
    for (const auto& landing : writer.Finish()) {
      EXPECT_TRUE(acknowledged.insert(landing).second) << "two had revision " << landing.first;
    }
  }
  double effect_ms = 0;
  for (const auto& [revision, landing] : acknowledged) {
    EXPECT_GE(landing.effect_ms, std::exchange(effect_ms, landing.effect_ms)) << revision;
  }
  // Each publish was repeated until it was acknowledged, so the log must hold nothing else.
  for (Watcher& watcher : watchers) {
    EXPECT_TRUE(Eventually([&] { return watcher.revision() >= acknowledged.rbegin()->first; }));
    EXPECT_TRUE(watcher.Finish() == acknowledged);
  }
  EXPECT_EQ(Must(ClientOf(AddNode()).GetStatus()).stamp().revision(), acknowledged.size());
}

}  // namespace
}  // namespace curvecast
