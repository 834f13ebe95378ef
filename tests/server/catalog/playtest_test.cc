// Random playtests: edits, seeks, rollbacks, compactions, restarts and late joiners, over several
// clocks.

#include <gmock/gmock.h>

#include <atomic>
#include <random>

#include "curvecast/core/world/publish/audience.h"
#include "curvecast/core/world/queries/sample.h"
#include "curvecast/core/world/queries/scene.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/server/catalog/catalog.h"
#include "curvecast/server/store/sqlite_store.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

const std::vector<std::string> kPlaytestClocks = {"main", "m/1", "m/2", "m/3"};
constexpr int kCars = 3;

using Places = std::vector<Vec2>;

// A replica that is fed as a watch would feed it, and records a replay meanwhile.
class Joiner {
 public:
  Joiner(std::vector<std::string> clocks, const History& history)
      : clocks_(std::move(clocks)), audience_(Prefixes(), true), sent_(history.timeline->newest()) {
    Feed(Must(audience_.Everything(history, *sent_)), history);
  }

  void CatchUp(const History& history) {
    while (sent_->revision() < history.revision()) {
      const SnapshotPtr next = Must(history.After(*sent_));
      Feed(Must(audience_.Difference(history, *sent_, *next)), history);
      sent_ = next;
    }
  }

  [[nodiscard]] const std::vector<std::string>& clocks() const { return clocks_; }
  [[nodiscard]] const Mirror& mirror() const { return mirror_; }
  [[nodiscard]] const v1::Pack& replay() const { return replay_; }

 private:
  [[nodiscard]] std::vector<std::string> Prefixes() const {
    std::vector<std::string> prefixes = clocks_;
    prefixes.emplace_back("l");
    return prefixes;
  }

  void Feed(const Delivery& delivery, const History& history) {
    Must(SendInPieces(delivery, history.settled_ms, [&](const v1::WatchResponse& piece) {
      *(piece.snapshot() ? replay_.mutable_snapshot() : replay_.add_commits()) = piece.commit();
      return mirror_.Feed(piece);
    }));
  }

  std::vector<std::string> clocks_;
  Audience audience_;
  SnapshotPtr sent_;
  Mirror mirror_;
  v1::Pack replay_;
};

class Playtest : public testing::TestWithParam<int> {
 protected:
  struct Sighting {
    double server_ms;
    std::string clock;
    Places places;
  };

  Playtest() {
    std::string all = LanePut();
    for (int car = 0; car < kCars; ++car) all += CarPut(car);
    for (const std::string& clock : kPlaytestClocks)
      all += "puts {name: '" + clock + "' clock {}} ";
    Publish(all);
    joiners_.push_back(std::make_unique<Joiner>(kPlaytestClocks, catalog_->Read()));
  }

  std::unique_ptr<Catalog> Open() {
    const MachineTime machine{[] { return 1e6; }, [this] { return uptime_ms_.load(); }, "boot"};
    return Must(Catalog::Open(Must(OpenSqliteStore(folder_.path())), {.machine = machine}));
  }

  double Between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  int Below(size_t limit) { return static_cast<int>(random_() % limit); }

  [[nodiscard]] std::string LanePut() const {
    std::string text = "puts {name: 'l/lane' spline {kind: LINEAR ";
    for (const Vec2& point : lane_)
      text += fmt::format("points {{position: [{}, {}]}} ", point[0], point[1]);
    return text + "}} ";
  }

  // The last has a match's clock as its own.
  std::string CarPut(int car) {
    constexpr const char* kEases[] = {"NONE", "NONE", "QUAD_IN", "SINE_IN_OUT", "BOUNCE_OUT"};
    std::string fields = fmt::format("speed: {} ", Between(20, 200));
    fields += fmt::format("ease: {} ", kEases[Below(5)]);
    fields += Below(2) == 0 ? "wrap: LOOP " : "wrap: PING_PONG ";
    if (Below(3) == 0) fields += "reverse: true ";
    if (Below(3) == 0) fields += fmt::format("stops {{point: {} wait_ms: 700}} ", Below(3));
    return fmt::format(
        "puts {{name: 'l/car{}' mover {{spline: './lane' start_ms: -1 clock: '{}' {}}}}} ", car,
        car == kCars - 1 ? "m/1" : "", fields);
  }

  // Publishes, and lets time run on until it is in effect. Gives that instant.
  double Publish(const std::string& text) {
    const auto published = Must(catalog_->Publish(Parse<v1::PublishRequest>(text)));
    uptime_ms_ += 251;
    for (const auto& joiner : joiners_) joiner->CatchUp(catalog_->Read());
    lanes_[published.stamp().revision()] = lane_;
    return published.effect_ms();
  }

  static v1::Moment MomentOf(double server_ms, const std::string& clock) {
    return Parse<v1::Moment>(fmt::format("server_ms: {} clock: '{}'", server_ms, clock));
  }

  [[nodiscard]] Places OnServer(const v1::Moment& moment) const {
    v1::SampleSceneRequest request;
    request.set_prefix("l");
    *request.mutable_moment() = moment;
    const auto scene = Must(SampleScene(catalog_->Read(), request));
    EXPECT_EQ(scene.problems_size(), 0) << scene.DebugString();
    const auto& values = scene.groups().at(0).samples().value();
    Places places;
    for (int i = 0; i < values.size(); i += 2) places.push_back({values[i], values[i + 1]});
    return places;
  }

  static Places On(const Mirror& mirror, const v1::Moment& moment) {
    Places places;
    for (int car = 0; car < kCars; ++car) {
      Handle handle(fmt::format("l/car{}", car));
      places.push_back(Must(Must(mirror.At(moment)).Move<Vec2>(handle)).position);
    }
    return places;
  }

  // Publishes an edit that may move no car further than `most`, by any clock.
  void Edit(const std::string& text, double most) {
    const bool blends = Below(3) == 0;
    const uint64_t before = catalog_->Read().revision();
    const double effect_ms = Publish(text + (blends ? "blend_ms: 1500" : ""));
    for (const std::string& clock : kPlaytestClocks) {
      // The server must also cope with edits that nobody asked about at the time.
      if (Below(2) == 0) continue;
      v1::Moment moment = MomentOf(effect_ms, clock);
      const Places now = OnServer(moment);
      moment.set_revision(before);
      const Places then = OnServer(moment);
      for (int car = 0; car < kCars; ++car)
        ASSERT_LE(Length(now[car] - then[car]), (blends ? 0 : most) + 1e-6)
            << clock << ": " << text;
    }
  }

  void Reshape() {
    const double height = Between(-9, 9);
    const int at = 1 + Below(lane_.size() - 1);
    const int way = Below(3);
    if (way == 0) lane_.push_back(lane_.back() + Vec2{40, height});
    if (way == 1) lane_[at][1] += height;
    if (way == 2) lane_.insert(lane_.begin() + at, (lane_[at - 1] + lane_[at]) / 2);
    Edit(LanePut(), way == 1 ? std::abs(height) : 0);
  }

  void RollBack() {
    const uint64_t oldest = std::max<uint64_t>(1, Must(catalog_->OldestRevision()));
    const uint64_t revision = oldest + Below(catalog_->Read().revision() - oldest + 1);
    const uint64_t before = catalog_->Read().revision();
    lane_ = lanes_.at(revision);
    Edit(fmt::format("rollback {{revision: {}}} ", revision), HUGE_VAL);
    if (catalog_->Read().revision() == before) return;
    // Once any blend is over, a clock that has not been seeked since has what it would have had.
    uptime_ms_ += 1500;
    for (const std::string& clock : kPlaytestClocks) {
      if (seeked_[clock] > revision) continue;
      v1::Moment moment = MomentOf(catalog_->NowMs(), clock);
      const Places now = OnServer(moment);
      moment.set_revision(revision);
      moment.set_live_clocks(true);
      ASSERT_EQ(now, OnServer(moment)) << clock << " to " << revision;
    }
  }

  void Seek() {
    const std::string& clock = kPlaytestClocks[Below(kPlaytestClocks.size())];
    const double time_ms = Between(0, 9000);
    const double effect_ms =
        Publish(fmt::format("clock_operations {{name: '{}' seek_ms: {}}}", clock, time_ms));
    seeked_[clock] = catalog_->Read().revision();
    const auto by_time = Parse<v1::SampleRequest>(
        fmt::format("queries {{target {{name: 'l/car0'}} at: {}}}", time_ms));
    const v1::Samples authored = Must(Sample(catalog_->Read(), by_time)).results(0).samples();
    ASSERT_EQ(OnServer(MomentOf(effect_ms, clock))[0],
              (Vec2{authored.value(0), authored.value(1)}));
  }

  void Restart() {
    catalog_.reset();
    catalog_ = Open();
  }

  void Act() {
    const int choice = Below(20);
    const std::string& clock = kPlaytestClocks[Below(kPlaytestClocks.size())];
    if (choice < 6) return Edit(CarPut(Below(kCars)), 0);
    if (choice < 11) return Reshape();
    if (choice < 14) return RollBack();
    if (choice == 14) return Seek();
    if (choice == 15) return Restart();
    if (choice == 16) {
      Publish(fmt::format("clock_operations {{name: '{}' rate: {}}}", clock, Between(0, 3)));
    } else if (choice == 17) {
      v1::CompactRequest request;
      request.set_before_revision(catalog_->Read().revision() -
                                  Below(std::min<uint64_t>(6, catalog_->Read().revision())));
      Must(catalog_->Compact(request));
      Restart();
    } else {
      joiners_.push_back(std::make_unique<Joiner>(std::vector{clock}, catalog_->Read()));
    }
  }

  // Every replica has the server's bits now.
  void Compare() {
    const double now_ms = catalog_->NowMs();
    for (const auto& joiner : joiners_) {
      for (const std::string& clock : joiner->clocks()) {
        const Places places = On(joiner->mirror(), MomentOf(now_ms, clock));
        ASSERT_EQ(places, OnServer(MomentOf(now_ms, clock))) << clock;
        if (joiner == joiners_[0]) sightings_.push_back({now_ms, clock, places});
      }
    }
  }

  std::mt19937_64 random_{static_cast<uint64_t>(GetParam())};
  std::atomic<double> uptime_ms_ = 0;
  ScratchFolder folder_{"/dev/shm"};
  std::unique_ptr<Catalog> catalog_ = Open();
  Places lane_ = {{0, 0}, {50, 10}, {100, 0}};
  // By revision.
  std::map<uint64_t, Places> lanes_;
  // The revision of each clock's last seek.
  std::map<std::string, uint64_t> seeked_;
  std::vector<std::unique_ptr<Joiner>> joiners_;
  std::vector<Sighting> sightings_;
};

TEST_P(Playtest, NothingJumpsAndEveryoneAgrees) {
  for (int step = 0; step < 120; ++step) {
    SCOPED_TRACE(step);
    ASSERT_NO_FATAL_FAILURE(Act());
    uptime_ms_ += Between(0, 1200);
    ASSERT_NO_FATAL_FAILURE(Compare());
  }

  Mirror replay;
  Must(replay.Load(joiners_[0]->replay()));
  Restart();
  const double kept_from_ms =
      Must(catalog_->Read().AtRevision(Must(catalog_->OldestRevision())))->effect_ms();
  std::shuffle(sightings_.begin(), sightings_.end(), random_);
  for (const auto& [server_ms, clock, places] : sightings_) {
    ASSERT_EQ(On(replay, MomentOf(server_ms, clock)), places) << clock << " at " << server_ms;
    if (server_ms < kept_from_ms) continue;
    ASSERT_EQ(OnServer(MomentOf(server_ms, clock)), places) << clock << " at " << server_ms;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Playtest, testing::Range(1, 9));

}  // namespace
}  // namespace curvecast
