// A small edit of a long spline.

#include <semaphore>

#include "curvecast/client/replica.h"
#include "curvecast/server/store/sqlite.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

// A road with a car on it, and a replica of both.
class LongRoad {
 public:
  explicit LongRoad(int points = 10'000) {
    for (int i = 0; i < 2; ++i) *versions_[i].add_puts() = WalkVersion("level/road", points, i);
    Must(replica_->WaitUntilReady(10'000));
    arrived_.acquire();
    MoveAll();
    Publish(Parse<v1::PublishRequest>(
        "puts {name: 'level/car' mover {spline: 'level/road' speed: 10 wrap: LOOP}}"));
  }

  void MoveOne() {
    v1::PublishRequest request;
    v1::Replacement& replacement = *request.add_replacements();
    replacement.mutable_items()->set_name("level/road");
    *replacement.mutable_items()->mutable_spline()->add_points() = NextMoved();
    replacement.set_first(moved_);
    (*request.mutable_expected_revisions())["level/road"] = road_revision_;
    road_revision_ = Publish(request);
  }

  void MoveOneAndPutAll() {
    NextMoved();
    road_revision_ = Publish(versions_[shown_]);
  }

  void MoveAll() { road_revision_ = Publish(versions_[shown_ ^= 1]); }

  // With what is still in its log.
  [[nodiscard]] double StoreBytes() const {
    Sqlite store = Must(Sqlite::Open(server_.store() + "/catalog.sqlite", /*read_only=*/true));
    return static_cast<double>(Must(store.ReadInteger(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")));
  }

 private:
  const v1::SplinePoint& NextMoved() {
    auto& points = *versions_[shown_].mutable_puts(0)->mutable_spline()->mutable_points();
    constexpr int kStride = 7'919;
    v1::SplinePoint& point = points[moved_ = (moved_ + kStride) % points.size()];
    point.set_position(1, point.position(1) + 0.25);
    return point;
  }

  uint64_t Publish(const v1::PublishRequest& request) {
    const uint64_t revision = Must(client_.Publish(request)).stamp().revision();
    arrived_.acquire();
    return revision;
  }

  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  std::counting_semaphore<> arrived_{0};
  std::unique_ptr<Replica> replica_ =
      Replica::Connect({.server = {.address = server_.address()},
                        .on_update = [this](const Update& /*update*/) { arrived_.release(); }});
  v1::PublishRequest versions_[2];
  uint64_t road_revision_ = 0;
  int shown_ = 0;
  int moved_ = 0;
};

double StoredBytesPerEdit() {
  constexpr int kEdits = 40;
  LongRoad road(100'000);
  const double before = road.StoreBytes();
  for (int i = 0; i < kEdits; ++i) road.MoveOne();
  return (road.StoreBytes() - before) / kEdits;
}

const bool kEditRows =
    AddComparison<LongRoad>({.name = "Move one point of 10,000 until a replica has it",
                             .work = &LongRoad::MoveOne,
                             .baseline_name = "moving every point",
                             .baseline = &LongRoad::MoveAll,
                             .target = TimesFaster(10)}) &&
    AddComparison<LongRoad>({.name = "Move one point of 10,000, sent with all the others",
                             .work = &LongRoad::MoveOneAndPutAll,
                             .baseline_name = "moving every point",
                             .baseline = &LongRoad::MoveAll,
                             .target = TimesFaster(8)}) &&
    AddFigure({.name = "Growth of the store when one point of 100,000 moves",
               .measure = StoredBytesPerEdit,
               .unit = "bytes",
               .target = AtMost(1'000)});

}  // namespace
}  // namespace curvecast::bench
