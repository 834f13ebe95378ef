// What must stay flat as a catalog and its history grow tenfold.

#include <spdlog/spdlog.h>

#include <random>

#include "curvecast/client/client.h"
#include "curvecast/server/catalog/catalog.h"
#include "curvecast/server/store/sqlite_store.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

constexpr int kUsual = 10'000;
constexpr int kTenfold = 100'000;

std::string NameOf(int index) { return fmt::format("level{}/asset{}", index / 100, index); }

// A track of two keys. It is small so that the cost of the catalog is not hidden behind its own.
v1::Asset Ramp(int index, double height) {
  v1::Asset asset;
  asset.set_name(NameOf(index));
  asset.mutable_track()->add_keys()->add_value(0);
  v1::Key& last = *asset.mutable_track()->add_keys();
  last.set_time_ms(1000);
  last.add_value(height);
  return asset;
}

// A server that holds `count` assets, each call of which is about one of them at random.
class Crowded {
 public:
  explicit Crowded(int count) : any_(0, count - 1) {
    v1::PublishRequest publish;
    for (int i = 0; i < count; ++i) *publish.add_puts() = Ramp(i, 0);
    Must(client_.Publish(publish));
  }

  void Publish() {
    v1::PublishRequest publish;
    *publish.add_puts() = Ramp(any_(random_), ++height_);
    Must(client_.Publish(publish));
  }

  void Sample() {
    v1::SampleRequest request;
    v1::SampleQuery& query = *request.add_queries();
    query.mutable_target()->set_name(NameOf(any_(random_)));
    query.add_at(500);
    if (!Must(client_.Sample(request)).results(0).has_samples()) {
      throw std::runtime_error("the reply has no sample");
    }
  }

 private:
  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  std::mt19937_64 random_{4};
  std::uniform_int_distribution<int> any_;
  double height_ = 0;
};

struct ManyAssets {
  void PublishInUsual() { usual.Publish(); }
  void PublishInTenfold() { tenfold.Publish(); }
  void SampleInUsual() { usual.Sample(); }
  void SampleInTenfold() { tenfold.Sample(); }

  Crowded usual{kUsual};
  Crowded tenfold{kTenfold};
};

// A server whose 100 assets have been edited `revisions` times in all.
class Aged {
 public:
  explicit Aged(int revisions) {
    server_.Kill();
    // So many durable commits would take minutes on a disk, so they are made in memory.
    const ScratchFolder in_memory("/dev/shm");
    Fill(in_memory.path(), revisions);
    std::filesystem::remove_all(server_.store());
    std::filesystem::copy(in_memory.path(), server_.store());
    Start();
  }

  void Start() { server_.Restart(); }
  [[nodiscard]] double PeakBytes() { return server_.process().PeakResidentBytes(); }

 private:
  static void Fill(const std::filesystem::path& folder, int revisions) {
    spdlog::set_level(spdlog::level::warn);
    const auto catalog =
        Must(Catalog::Open(Must(OpenSqliteStore(folder)), {.default_lead_ms = 0, .recent_ms = 0}));
    for (int i = 1; i <= revisions; ++i) {
      v1::PublishRequest publish;
      *publish.add_puts() = Ramp(i % 100, i);
      Must(catalog->Publish(publish));
    }
  }

  ServerProcess server_;
};

struct ManyRevisions {
  void StartUsual() { usual.Start(); }
  void StartTenfold() { tenfold.Start(); }

  Aged usual{kUsual};
  Aged tenfold{kTenfold};
};

double MemoryRatio() {
  ManyRevisions servers;
  const double usual = servers.usual.PeakBytes();
  const double tenfold = servers.tenfold.PeakBytes();
  fmt::print("          {:.1f} MB against {:.1f} MB\n", tenfold / 1e6, usual / 1e6);
  return tenfold / usual;
}

constexpr Target kFlat = AtMost(1.25);

const bool kGrowthRows[] = {
    AddComparison<ManyAssets>({.name = "One publish among 100,000 assets",
                               .work = &ManyAssets::PublishInTenfold,
                               .baseline_name = "10,000",
                               .baseline = &ManyAssets::PublishInUsual,
                               .target = kFlat}),
    AddComparison<ManyAssets>({.name = "One sample among 100,000 assets",
                               .work = &ManyAssets::SampleInTenfold,
                               .baseline_name = "10,000",
                               .baseline = &ManyAssets::SampleInUsual,
                               .target = kFlat}),
    AddComparison<ManyRevisions>({.name = "Start-up with 100,000 revisions",
                                  .work = &ManyRevisions::StartTenfold,
                                  .baseline_name = "10,000",
                                  .baseline = &ManyRevisions::StartUsual,
                                  .target = kFlat}),
    AddFigure({.name = "Server memory with 100,000 revisions",
               .measure = MemoryRatio,
               .unit = "times that with 10,000",
               .target = kFlat}),
};

}  // namespace
}  // namespace curvecast::bench
