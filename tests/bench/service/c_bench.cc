// The C interface beside the C++ one, and WebAssembly beside native code.

#include <chrono>
#include <random>

#include "curvecast/core/world/mover_set.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/core/world/sync/pack.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/c_library.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast::bench {
namespace {

constexpr uint32_t kCalls = 4096;
constexpr uint32_t kCars = 10'000;

v1::Pack BothWaysPack() {
  std::string cars;
  for (uint32_t i = 0; i < kCars; ++i) {
    cars +=
        fmt::format("puts {{name: 'cars/{:05}' mover {{spline: 'walk' speed: {} wrap: LOOP}}}} ", i,
                    5 + i * 37 % 45 + i * 1e-4);
  }
  TestWorld world;
  v1::Pack pack;
  *pack.mutable_snapshot() = FirstCommit(1, 0);
  *pack.add_commits() = Must(
      world.Publish(fmt::format("puts {{{}}} puts {{{}}} {}", WalkAsset("walk").ShortDebugString(),
                                WalkTrack("track").ShortDebugString(), cars)));
  return pack;
}

// One pack, open in both interfaces.
class BothWays {
 public:
  BothWays() {
    const v1::Pack pack = BothWaysPack();
    Must(mirror_.Load(pack));
    bytes_ = EncodePack(pack);
    MustInC(CURVECAST_LOADED(curvecast_open_pack)(bytes_.data(), bytes_.size(), 0, &replica_));
    MustInC(CURVECAST_LOADED(curvecast_create_view)(&c_view_));
    MustInC(set_view_(c_view_, replica_, kInstantMs, nullptr, {}));
    view_ = Must(mirror_.At(kInstantMs));
    const auto create = CURVECAST_LOADED(curvecast_create_target);
    MustInC(create("walk", &c_walk_));
    MustInC(create("track", &c_track_));
    MustInC(create("cars/00001", &c_car_));
    MustInC(CURVECAST_LOADED(curvecast_start_instance)(c_view_, "cars/00001", nullptr, &c_shot_));
    MustInC(CURVECAST_LOADED(curvecast_create_movers)("cars", 3, &c_cars_));
    shot_ = Must(view_->Start("cars/00001"));

    std::mt19937_64 random(3);
    std::uniform_real_distribution<double> unit(0, 1);
    for (uint32_t i = 0; i < kCalls; ++i) {
      distances_.push_back(unit(random) * Must(view_->FindSpline<Vec3>(walk_))->length());
      times_ms_.push_back(unit(random) * Must(view_->FindTrack<Vec3>(track_))->end_ms());
    }
  }

  void CValue() {
    Repeat([&](uint32_t i) { return get_value_(c_view_, c_track_, Row(i), 3); });
  }
  void CppValue() {
    Repeat([&](uint32_t) { return view_->Value<Vec3>(track_); });
  }

  void CMotion() {
    Repeat([&](uint32_t) { return get_motion_(c_view_, c_car_, &motion_); });
  }
  void CppMotion() {
    Repeat([&](uint32_t) { return view_->Move<Vec3>(car_); });
  }

  void CInstance() {
    Repeat([&](uint32_t) { return get_motion_(c_view_, c_shot_, &motion_); });
  }
  void CppInstance() {
    Repeat([&](uint32_t) { return view_->Move<Vec3>(shot_); });
  }

  void CPoint() {
    Repeat([&](uint32_t i) { return get_value_at_(c_view_, c_walk_, distances_[i], Row(i), 3); });
  }
  void CppPoint() {
    Repeat([&](uint32_t i) {
      return out_[i] = (*view_->FindSpline<Vec3>(walk_))->AtDistance(distances_[i]);
    });
  }

  void CPoints() { MustInC(sample_at_(c_view_, c_walk_, distances_.data(), kCalls, &positions_)); }
  void CppPoints() {
    Must(view_->FindSpline<Vec3>(walk_))->AtDistance(distances_, std::span(out_).first(kCalls));
  }

  void CValues() { MustInC(sample_at_(c_view_, c_track_, times_ms_.data(), kCalls, &positions_)); }
  void CppValues() {
    Must(view_->FindTrack<Vec3>(track_))->At(times_ms_, std::span(out_).first(kCalls));
  }

  // Both fill five columns.
  void CTick() {
    const curvecast_columns out{
        Row(0),         Row(kCars), Row(2 * kCars), Row(3 * kCars),    nullptr,
        Row(4 * kCars), nullptr,    nullptr,        CURVECAST_DOUBLES, 3,
        kCars};
    curvecast_rows rows;
    MustInC(set_view_(c_view_, replica_, NextTickMs(), nullptr, {}));
    MustInC(sample_movers_(c_view_, c_cars_, &out, &rows));
  }
  void CppTick() { Must(cars_.Sample(Must(mirror_.At(NextTickMs())))); }

  // The two take turns, and the best time of each counts.
  double WasmRatio(void (BothWays::*native)(), const char* mode) {
    const ScratchFolder folder;
    const std::string_view distances(reinterpret_cast<const char*>(distances_.data()),
                                     kCalls * sizeof(double));
    const std::vector<std::string> command = {"/usr/bin/env",
                                              "node",
                                              CURVECAST_WASM_BENCH,
                                              RuntimeFile("wasm", "curvecast.wasm"),
                                              folder.Write("pack", bytes_),
                                              folder.Write("distances", distances),
                                              mode};
    double wasm_ns = HUGE_VAL;
    double native_ns = HUGE_VAL;
    for (int round = 0; round < 3; ++round) {
      const Finished run = RunProgram(command);
      if (run.status != 0) throw std::runtime_error(run.err);
      wasm_ns = std::min(wasm_ns, std::stod(run.out));
      for (int turn = 0; turn < 200; ++turn) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < 25; ++i) (this->*native)();
        const std::chrono::duration<double, std::nano> taken =
            std::chrono::steady_clock::now() - start;
        native_ns = std::min(native_ns, taken.count() / 25 / kCalls);
      }
    }
    fmt::print("          {:.2f} ns against {:.2f} ns\n", wasm_ns, native_ns);
    return wasm_ns / native_ns;
  }

 private:
  static constexpr double kInstantMs = 345;

  template <typename Call>
  static void Repeat(Call call) {
    for (uint32_t i = 0; i < kCalls; ++i) benchmark::DoNotOptimize(call(i));
  }
  double* Row(uint32_t i) { return out_[i].at.data(); }
  double NextTickMs() { return 1e6 + 50 * (++ticks_ % 64); }

  std::string bytes_;
  std::vector<double> distances_;
  std::vector<double> times_ms_;
  std::vector<Vec3> out_ = std::vector<Vec3>(5 * kCars);
  int ticks_ = 0;

  Mirror mirror_;
  std::optional<View> view_;
  Handle walk_{"walk"};
  Handle track_{"track"};
  Handle car_{"cars/00001"};
  v1::Instance shot_;
  MoverSet<Vec3> cars_{"cars"};

  curvecast_replica replica_{};
  curvecast_view c_view_{};
  curvecast_target c_walk_{}, c_track_{}, c_car_{}, c_shot_{};
  curvecast_movers c_cars_{};
  curvecast_motion motion_{};
  const curvecast_columns positions_{.position = out_.data(), .dimensions = 3, .capacity = kCalls};
  decltype(&curvecast_set_view) set_view_ = CURVECAST_LOADED(curvecast_set_view);
  decltype(&curvecast_get_value) get_value_ = CURVECAST_LOADED(curvecast_get_value);
  decltype(&curvecast_get_motion) get_motion_ = CURVECAST_LOADED(curvecast_get_motion);
  decltype(&curvecast_get_value_at) get_value_at_ = CURVECAST_LOADED(curvecast_get_value_at);
  decltype(&curvecast_sample_at) sample_at_ = CURVECAST_LOADED(curvecast_sample_at);
  decltype(&curvecast_sample_movers) sample_movers_ = CURVECAST_LOADED(curvecast_sample_movers);
};

bool AddCRow(const std::string& name, void (BothWays::*c)(), void (BothWays::*cpp)(),
             double queries = kCalls) {
  return AddComparison<BothWays>(
      {"C interface: " + name, c, "the C++ call", cpp, TimesItsTime(1.2), queries});
}

bool AddWasmRow(const std::string& name, void (BothWays::*native)(), const char* mode) {
  return AddFigure({"WebAssembly: " + name, [=] { return BothWays().WasmRatio(native, mode); },
                    "times the native library's time", AtMost(2)});
}

const bool kCRows =
    AddCRow("a track's value", &BothWays::CValue, &BothWays::CppValue) &&
    AddCRow("a mover", &BothWays::CMotion, &BothWays::CppMotion) &&
    AddCRow("an instance", &BothWays::CInstance, &BothWays::CppInstance) &&
    AddCRow("a point at a random distance", &BothWays::CPoint, &BothWays::CppPoint) &&
    AddCRow("a batch of random distances", &BothWays::CPoints, &BothWays::CppPoints) &&
    AddCRow("a batch of random times", &BothWays::CValues, &BothWays::CppValues) &&
    AddCRow("a tick of 10,000 movers", &BothWays::CTick, &BothWays::CppTick, kCars) &&
    AddWasmRow("a point at a random distance, called from JavaScript", &BothWays::CPoint,
               "single") &&
    AddWasmRow("a batch of random distances", &BothWays::CPoints, "batch");

}  // namespace
}  // namespace curvecast::bench
