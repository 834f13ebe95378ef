// Each kind of bulk work gives up when it is asked to stop, and finishes when it is not.

#include <gtest/gtest.h>

#include <thread>

#include "curvecast/core/world/queries/bake.h"
#include "curvecast/core/world/queries/ribbons.h"
#include "curvecast/core/world/queries/simplify.h"
#include "curvecast/server/catalog/cancellable.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

TEST(Stopping, EndsEachKindOfBulkWork) {
  TestWorld world;
  Must(world.Publish("puts " + Line("line", 8) + " puts " + Ramp("ramp", 1)));
  const History history = world.history();
  const auto drop = [](const auto&) {};
  const auto take = [](const auto&) { return Result<>(); };
  std::stop_source source = NewStopSource();
  const std::stop_token stop = source.get_token();

  const auto simplify = [&](const std::string& name) {
    const auto request = Parse<v1::SimplifyRequest>("tolerance: 1 target {name: '" + name + "'}");
    return Simplify(history, request, stop).map(drop);
  };
  const auto run_all = [&] {
    const auto publish = Parse<v1::PublishRequest>("puts " + Line("new", 1));
    const auto bake = Parse<v1::BakeRequest>("jobs {target {name: 'ramp'} tolerance: 1}");
    const auto ribbon = Parse<v1::BakeRibbonsRequest>(
        "jobs {target {name: 'line'} count: 4 width_left: 1 width_right: 1}");
    return std::vector<Result<>>{
        Draft::Create(world.timeline.newest(), publish, nullptr, stop).map(drop), simplify("line"),
        simplify("ramp"), Bake(history, bake, take, 1, {}, stop),
        BakeRibbons(history, ribbon, take, {}, stop)};
  };
  for (const Result<>& done : run_all()) Must(done);
  source.request_stop();
  for (const Result<>& done : run_all()) EXPECT_EQ(ErrorOf(done).code, ErrorCode::kCancelled);
}

TEST(Stopping, OnlyTheCallsOwnThreadAsksWhetherItIsCancelled) {
  const auto caller = std::this_thread::get_id();
  int asked = 0;
  const auto cancelled = [&] {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return ++asked >= 2;
  };
  EXPECT_TRUE(RunCancellable(cancelled, [](const std::stop_token& stop) {
    return Eventually([&] { return stop.stop_requested(); });
  }));
  EXPECT_GE(asked, 2);
}

}  // namespace
}  // namespace curvecast
