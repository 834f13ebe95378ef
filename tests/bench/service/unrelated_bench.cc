// What the matches on a server cost those who follow something else.

#include <spdlog/spdlog.h>
#include <semaphore>

#include "curvecast/client/export_pack.h"
#include "curvecast/client/replica.h"
#include "curvecast/server/catalog/catalog.h"
#include "curvecast/server/store/sqlite_store.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/audience.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

// A server on which one match's clock is seeked again and again.
class BusyMatch {
 public:
  explicit BusyMatch(int watchers) {
    v1::PublishRequest level = Parse<v1::PublishRequest>("puts {name: 'match' clock {}}");
    *level.add_puts() = WalkAsset("level/path");
    Must(client_.Publish(level));
    if (watchers == 0) return;
    const auto watch = Parse<v1::WatchRequest>("prefixes: 'level' skip_unrelated: true");
    watchers_.emplace(server_.address(), "/curvecast.v1.SyncService/Watch", watchers, 1'000,
                      watch.SerializeAsString());
    watchers_->AwaitAll();
  }

  // So many that each round takes in the watchers' bookmarks too.
  static constexpr int kSeeks = 500;
  void Seek() {
    for (int i = 0; i < kSeeks; ++i) Must(client_.Publish(seek_));
  }

 private:
  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  std::optional<Audience> watchers_;
  const v1::PublishRequest seek_ =
      Parse<v1::PublishRequest>("clock_operations {name: 'match' seek_ms: 0}");
};

struct UnrelatedWatchers {
  void SeekBesideMany() { many.Seek(); }
  void SeekAlone() { none.Seek(); }

  BusyMatch none{0};
  BusyMatch many{500};
};

// A server whose level was edited 20 times, while so many matches were made and paused.
class PastPlaytest {
 public:
  explicit PastPlaytest(int matches) {
    server_.Kill();
    // So many durable commits would take minutes on a disk, so they are made in memory.
    const ScratchFolder in_memory("/dev/shm");
    Fill(in_memory.path(), matches);
    std::filesystem::remove_all(server_.store());
    std::filesystem::copy(in_memory.path(), server_.store());
    server_.Restart();
  }

  void Events() {
    auto request = Parse<v1::EventsRequest>("prefix: 'level' server_time: true");
    request.set_from_ms(from_ms_);
    request.set_to_ms(to_ms_);
    Must(client_.Events(request));
  }

  void Replay() {
    Must(ExportPack(client_, {.prefixes = {"level"}, .from_ms = from_ms_, .to_ms = to_ms_}));
  }

  // A replica that asks for all of that history.
  void Follow() {
    std::binary_semaphore caught_up{0};
    const auto replica =
        Replica::Connect({.server = {.address = server_.address()},
                          .prefixes = {"level"},
                          .history_ms = 1e7,
                          .on_update = [&](const Update& /*update*/) { caught_up.release(); }});
    caught_up.acquire();
  }

 private:
  void Fill(const std::filesystem::path& folder, int matches) {
    spdlog::set_level(spdlog::level::warn);
    const auto catalog = Must(Catalog::Open(Must(OpenSqliteStore(folder)), {.default_lead_ms = 0}));
    const auto publish = [&](const v1::PublishRequest& request) {
      return to_ms_ = Must(catalog->Publish(request)).effect_ms();
    };
    constexpr int kEdits = 20;
    for (int edit = 0; edit <= kEdits; ++edit) {
      for (int i = 0; edit > 0 && i < matches / kEdits; ++i) {
        const std::string name = fmt::format("name: 'match/{}-{}'", edit, i);
        publish(Parse<v1::PublishRequest>("puts {" + name + " clock {}}"));
        publish(Parse<v1::PublishRequest>("clock_operations {" + name + " paused: true}"));
      }
      auto level = Parse<v1::PublishRequest>(
          "puts {name: 'level/car' mover {spline: './path' speed: 50 wrap: LOOP}}");
      v1::Asset& path = *level.add_puts() = WalkAsset("level/path", 64, edit);
      *path.mutable_spline()->add_markers() = Parse<v1::PathMarker>("name: 'gate' point: 9");
      const double effect_ms = publish(level);
      if (edit == 0) from_ms_ = effect_ms;
    }
  }

  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  double from_ms_ = 0;
  double to_ms_ = 0;
};

template <void (PastPlaytest::*kJob)()>
struct UnrelatedMatches {
  void AmongMany() { (many.*kJob)(); }
  void Alone() { (none.*kJob)(); }

  PastPlaytest none{0};
  PastPlaytest many{5'000};
};

template <void (PastPlaytest::*kJob)()>
bool AddAmongMatches(const char* name) {
  using Rig = UnrelatedMatches<kJob>;
  return AddComparison<Rig>({.name = name,
                             .work = &Rig::AmongMany,
                             .baseline_name = "none",
                             .baseline = &Rig::Alone,
                             .target = TimesItsTime(1.5)});
}

const bool kUnrelatedRows[] = {
    AddComparison<UnrelatedWatchers>({.name = "A publish beside 500 unrelated watchers",
                                      .work = &UnrelatedWatchers::SeekBesideMany,
                                      .baseline_name = "none",
                                      .baseline = &UnrelatedWatchers::SeekAlone,
                                      .target = TimesItsTime(1.5),
                                      .queries = BusyMatch::kSeeks}),
    AddAmongMatches<&PastPlaytest::Events>("Events of a level beside 5,000 unrelated matches"),
    AddAmongMatches<&PastPlaytest::Replay>("A replay of a level beside 5,000 unrelated matches"),
    AddAmongMatches<&PastPlaytest::Follow>("A replica's catch-up beside 5,000 unrelated matches"),
};

}  // namespace
}  // namespace curvecast::bench
