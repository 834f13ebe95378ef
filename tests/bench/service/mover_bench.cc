#include <array>
#include <random>
#include <vector>

#include "curvecast/client/replica.h"
#include "curvecast/core/world/mover_set.h"
#include "curvecast/tests/bench/chord_table.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/bare_server.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

constexpr int kSplines = 100;
constexpr int kMoversInTick = 10'000;
constexpr int kMoversInCall = 1'000;

std::string SplineName(int index) { return fmt::format("level/path{}", index); }

// Looping movers with varied speeds and starts. By name, those of one spline come in a row, which
// is the best order for a chord table.
v1::PublishRequest Level(int dimensions, int mover_count) {
  v1::PublishRequest level;
  level.set_lead_ms(0);
  for (int i = 0; i < kSplines; ++i) {
    v1::Asset& walk = *level.add_puts() = WalkAsset(SplineName(i), 64, i);
    for (auto& point : *walk.mutable_spline()->mutable_points()) {
      point.mutable_position()->Truncate(dimensions);
    }
  }
  std::mt19937_64 random(2);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int i = 0; i < mover_count; ++i) {
    v1::Asset& asset = *level.add_puts();
    asset.set_name(fmt::format("level/car{:05}", i));
    v1::Mover& mover = *asset.mutable_mover();
    mover.set_spline(SplineName(i * kSplines / mover_count));
    mover.set_speed(5 + 45 * unit(random));
    mover.set_start_ms(-1e6 * unit(random));
    mover.set_wrap(v1::Wrap::LOOP);
  }
  return level;
}

// Both sides go round the same ticks, too many for a branch predictor to learn. The baseline is
// handed its distances, and finds only positions.
template <BuiltInPoint T>
class Tick {
 public:
  Tick() {
    Must(Client({.address = server_.address()}).Publish(Level(kDimensions<T>, kMoversInTick)));
    replica_ = Replica::Connect({.server = {.address = server_.address()}, .prefixes = {"level"}});
    Must(replica_->WaitUntilReady(60'000));
    // Far enough ahead that these instants stay within the replica's history.
    first_ms_ = Must(replica_->NowMs()) + 600'000;
    const View view = Must(replica_->At(first_ms_));
    for (int i = 0; i < kSplines; ++i) {
      Handle spline(SplineName(i));
      tables_.emplace_back(*Must(view.FindSpline<T>(spline)));
    }
    for (std::vector<double>& distances : distances_) {
      Sample();
      distances.assign(movers_.distances().begin(), movers_.distances().end());
      if (distances.size() != kMoversInTick) throw std::runtime_error("movers are missing");
    }
  }

  void Sample() {
    const View view = Must(replica_->At(first_ms_ + 50.0 * static_cast<double>(NextTick())));
    Must(movers_.Sample(view));
    benchmark::DoNotOptimize(movers_.headings().data());
  }

  void LookUpChords() {
    const std::vector<double>& distances = distances_[NextTick()];
    for (size_t i = 0; i < kMoversInTick; ++i) {
      positions_[i] = tables_[i / (kMoversInTick / kSplines)].AtDistance(distances[i]);
    }
    benchmark::DoNotOptimize(positions_.data());
  }

 private:
  size_t NextTick() { return ticks_++ % distances_.size(); }

  ServerProcess server_;
  std::unique_ptr<Replica> replica_;
  MoverSet<T> movers_{"level"};
  double first_ms_ = 0;
  size_t ticks_ = 0;
  std::vector<ChordTable<T>> tables_;
  std::array<std::vector<double>, 32> distances_;
  std::vector<T> positions_ = std::vector<T>(kMoversInTick);
};

// A caller that asks every tick has the names from its first reply.
template <bool kKnowsNames>
class SceneCall {
 public:
  SceneCall() {
    Must(client_.Publish(Level(3, kMoversInCall)));
    request_.set_prefix("level");
    if (kKnowsNames) {
      request_.set_known_revision(Must(client_.SampleScene(request_)).stamp().revision());
    }
    reply_bytes_ = Must(client_.SampleScene(request_)).ByteSizeLong();
  }

  void Sample() {
    const auto reply = Must(client_.SampleScene(request_));
    if (reply.groups().empty() || reply.groups(0).samples().value_size() != 3 * kMoversInCall) {
      throw std::runtime_error("movers are missing");
    }
  }

  void MoveBytes() { bare_.Call(request_.ByteSizeLong(), reply_bytes_); }

 private:
  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  BareServer bare_;
  v1::SampleSceneRequest request_;
  size_t reply_bytes_ = 0;
};

const bool kTickMoverRows =
    AddComparison<Tick<Vec2>>({.name = "A tick of 10,000 movers over 100 splines, in a Replica",
                               .work = &Tick<Vec2>::Sample,
                               .baseline_name = "chord tables",
                               .baseline = &Tick<Vec2>::LookUpChords,
                               .target = TimesFaster(2),
                               .queries = kMoversInTick});

template <typename Call>
bool AddCall(const char* name) {
  return AddComparison<Call>({.name = name,
                              .work = &Call::Sample,
                              .baseline_name = "a call with the same bytes",
                              .baseline = &Call::MoveBytes,
                              .target = TimesItsTime(2)});
}

const bool kCallsAdded = AddCall<SceneCall<true>>("1,000 movers in one call, names known") &&
                         AddCall<SceneCall<false>>("1,000 movers in one call, with their names");

}  // namespace
}  // namespace curvecast::bench
