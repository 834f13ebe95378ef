#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <variant>
#include <vector>

#include "curvecast/core/world/view.h"
#include "curvecast/v1/pack.pb.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast {

struct History;
namespace v1 {
class LateReport;
}
namespace internal {
struct Slice;
}

class Bin;
class PieceJoiner;
class RosterCache;
class Timeline;

// A tick is always a little in the past, so a mirror keeps at least this much.
inline constexpr double kLeastHistoryMs = 250;

// What one revision did to a mirror.
struct Update {
  uint64_t revision = 0;
  // The server time from which views show it, which is normally still to come.
  double effect_ms = 0;
  std::string author;
  std::string note;
  // Whether the mirror has started afresh, or for the first time, instead of moving on by one.
  bool fresh = false;
  // Whether it came after `effect_ms`, so that some ticks may have gone by without it.
  bool late = false;
  // In order of name.
  std::vector<v1::Change> changes;
  // The assets that this version cannot evaluate, or that are broken in the mirror's overlay, and
  // why. Queries about them fail. Also any failure of Mirror::CheckEvaluator: in each fresh update,
  // and when it first arises, which may be in an update without changes.
  std::vector<Error> problems;
};

struct MirrorOptions {
  // How far before the newest settled instant a view may be, for lag compensation. While a long
  // spline is edited at over 100,000 points a second, a view of more than 250 ms ago may have to
  // compile it again.
  double history_ms = 2'000;
  // Called from Feed, Load or Work for each revision that changes what is mirrored, as soon as
  // views can show it. It may take views, but must not change the mirror or call Relay.
  std::function<void(const Update&)> on_update;
  // Server time, if it is known. It only serves to tell which revisions come late.
  std::function<std::optional<double>()> now_ms;
  // Whether Feed compiles a large commit on a thread of low priority, and waits for that. Snapshots
  // are always compiled on the feeding thread, and so is all that Work does.
  bool low_priority_reloads = false;
  // The overlay that views and updates show. The watch must ask for it too. Empty means none.
  std::string overlay;
};

// A local copy of part of the catalog, kept up by the messages of a watch. It needs no gRPC and
// starts no thread unless asked, so a game can relay those messages over its own reliable, ordered
// channel.
//
// Any thread may call it. Taking a view never waits for Feed's work.
class Mirror {
 public:
  explicit Mirror(MirrorOptions options = {});
  virtual ~Mirror();

  // Takes the next message, and compiles what it brings. Views change only by whole commits, and
  // after a snapshot only once the stream has caught up. A commit that it has already is ignored.
  // Fails with kDataLoss, and stays as it was, if messages are missing: feed it a snapshot.
  // It applies patches, so the watch may ask for them. It is Queue, and then Work until nothing is
  // left.
  [[nodiscard]] Result<> Feed(const v1::WatchResponse& message);

  // Keeps a message for Work, in order.
  void Queue(v1::WatchResponse message);
  // Keeps a pack for Work, which does with it what Load does.
  void QueuePack(v1::Pack pack);
  // Does a short slice of what Queue left, about a millisecond natively. True if more is left.
  // Fails as Feed does, and then drops what is queued. Views, their settled time and cursor() stay
  // as they were until a commit is whole. Freeing old revisions is also left to this.
  [[nodiscard]] Result<bool> Work();
  // Forgets what is queued or half done, as after a reconnection; cursor() says where to go on.
  void DropQueued();

  // Replaces everything with a pack. All of the pack's history stays, and every view is settled.
  [[nodiscard]] Result<> Load(const v1::Pack& pack);

  // Changes or makes a clock from `server_ms` on, in a mirror that was loaded from a pack. The
  // pack's own later changes to that clock no longer apply. After 256 calls, each one also forgets
  // what is more than `history_ms` before it. Fails with kUnavailable while anything is queued.
  [[nodiscard]] Result<> SetClock(const v1::ClockOperation& operation, double server_ms);

  // The view for one tick. Fails with kUnavailable before the mirror has anything, and with
  // kOutOfRange for a time before its history.
  [[nodiscard]] Result<View> At(double server_ms) const;
  // The same with another clock or pinned content. The moment must have a `server_ms`.
  [[nodiscard]] Result<View> At(const v1::Moment& moment) const;

  // Hands `sink` the messages that bring a new mirror to this one's state, for a relay's late
  // joiner: what views show, then any commit that is half taken, then all that is still queued. So
  // exactly what is fed or queued after the call can follow them. Fails once SetClock has been
  // used, and with kUnavailable while a pack is queued.
  [[nodiscard]] Result<> Relay(const std::function<Result<>(const v1::WatchResponse&)>& sink) const;

  // Where a watch should carry on. Nothing if it needs a snapshot.
  [[nodiscard]] std::optional<v1::Cursor> cursor() const;

  // The newest revision that views can show. Nothing before there is one.
  [[nodiscard]] std::optional<uint64_t> revision() const;

  // How many revisions that changed something here came after their time.
  [[nodiscard]] uint64_t late_revisions() const;

  // Adds to `report`, for a probe, up to 64 of those that follow the first `reported`. Returns what
  // to pass once that probe is answered. Only the last 255 are remembered.
  [[nodiscard]] uint64_t ReportLate(uint64_t reported, v1::LateReport& report) const;

  // Fails with kFailedPrecondition if the server or the pack has another kEvaluatorVersion than
  // this program. Views still work, but may not give the server's bits.
  [[nodiscard]] Result<> CheckEvaluator() const;

 protected:
  // Points `history` at what the mirror has, for a view at `server_ms`. It allocates nothing.
  [[nodiscard]] Result<> ReadHistory(double server_ms, History& history) const;

 private:
  // A pack has no future to wait for.
  static constexpr double kAlwaysSettled = std::numeric_limits<double>::infinity();

  // What views are made from.
  struct Shown {
    std::shared_ptr<const Timeline> timeline;
    double settled_ms = 0;
    uint64_t late_revisions = 0;
  };

  struct Late {
    uint64_t revision;
    double effect_ms;
    double late_ms;
  };

  // A whole message or a pack, while its commits are taken.
  struct Intake;

  [[nodiscard]] Shown Read() const;
  [[nodiscard]] std::shared_ptr<const Snapshot> Overlaid(
      const std::shared_ptr<const Snapshot>& snapshot) const;
  void Show(Shown shown);
  [[nodiscard]] Result<> WorkToTheEnd();
  [[nodiscard]] Result<bool> WorkFor(internal::Slice& slice, bool may_wait);
  [[nodiscard]] Result<> Begin(v1::WatchResponse piece, internal::Slice& slice);
  [[nodiscard]] Result<> Begin(v1::Pack pack);
  void Follow(Intake& intake, v1::Commit commit);
  [[nodiscard]] bool Continue(Intake& intake, internal::Slice& slice, bool may_wait);
  [[nodiscard]] std::shared_ptr<const Timeline> Trimmed(Timeline timeline, double settled_ms) const;
  void ShowFresh(double settled_ms);
  void Advance(Intake& intake);
  void HearEvaluator(uint32_t version);
  void Tell(Update update);

  MirrorOptions options_;
  std::shared_ptr<RosterCache> rosters_;
  std::shared_ptr<Bin> bin_;
  // The evaluator version of the server or the pack, or 0 if it has not said.
  std::atomic<uint32_t> source_evaluator_ = 0;

  // Held by whoever changes the mirror.
  mutable std::mutex feeding_;
  uint64_t clocks_set_ = 0;
  bool evaluator_is_news_ = false;
  std::deque<std::variant<v1::WatchResponse, v1::Pack>> queued_;
  std::unique_ptr<PieceJoiner> joiner_;
  std::unique_ptr<Intake> intake_;
  // A snapshot and the commits after it, until the stream has caught up.
  std::unique_ptr<Timeline> arriving_;

  // Held only to copy or swap `shown_`, and to use `late_`.
  mutable std::mutex showing_;
  Shown shown_;
  // A ring, indexed by the count of late revisions.
  std::array<Late, 256> late_{};
};

}  // namespace curvecast
