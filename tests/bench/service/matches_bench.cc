// What an edit costs as the matches being played grow in number.

#include <semaphore>

#include "curvecast/client/replica.h"
#include "curvecast/server/store/sqlite_store.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

// A server with a spline, 100 movers on it and some match clocks, and a replica of one match.
class Matches {
 public:
  explicit Matches(int count) {
    v1::PublishRequest level;
    *level.add_puts() = WalkAsset("level/path");
    for (int i = 0; i < 100; ++i) {
      *level.add_puts() = Parse<v1::Asset>(fmt::format(
          "name: 'level/car{}' mover {{spline: './path' speed: {} wrap: LOOP}}", i, 20 + i));
    }
    for (int i = 0; i < count; ++i)
      *level.add_puts() = Parse<v1::Asset>(fmt::format("name: 'match/{}' clock {{}}", i));
    Must(client_.Publish(level));
    replica_ =
        Replica::Connect({.server = {.address = server_.address()},
                          .prefixes = {"level", "match/0"},
                          .on_update = [this](const Update& /*update*/) { arrived_.release(); }});
    arrived_.acquire();
  }

  // Moves a point, with a blend, and waits until the replica has that.
  uint64_t Edit() {
    v1::PublishRequest edit;
    edit.set_blend_ms(500);
    v1::Asset& path = *edit.add_puts() = path_;
    path.mutable_spline()->mutable_points(20)->set_position(1, ++edits_ % 2 * 9);
    const uint64_t revision = Must(client_.Publish(edit)).stamp().revision();
    arrived_.acquire();
    return revision;
  }

  double CommitBytes() {
    const uint64_t revision = Edit();
    const auto store = Must(OpenSqliteStore(server_.store(), Access::kRead));
    return static_cast<double>(Must(store->ReadCommit(revision, nullptr)).ByteSizeLong());
  }

 private:
  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  std::counting_semaphore<> arrived_{0};
  std::unique_ptr<Replica> replica_;
  const v1::Asset path_ = WalkAsset("level/path");
  int edits_ = 0;
};

struct ManyMatches {
  void EditAmongMany() { many.Edit(); }
  void EditInOne() { one.Edit(); }

  Matches one{1};
  Matches many{5'000};
};

double CommitRatio() {
  ManyMatches servers;
  const double one = servers.one.CommitBytes();
  const double many = servers.many.CommitBytes();
  fmt::print("          {} bytes against {}\n", many, one);
  return many / one;
}

const bool kMatchesRows[] = {
    AddComparison<ManyMatches>({.name = "Edit under 100 movers with 5,000 match clocks",
                                .work = &ManyMatches::EditAmongMany,
                                .baseline_name = "one match clock",
                                .baseline = &ManyMatches::EditInOne,
                                .target = TimesItsTime(2)}),
    AddFigure({.name = "That edit's commit with 5,000 match clocks",
               .measure = CommitRatio,
               .unit = "times the bytes with one",
               .target = AtMost(2)}),
};

}  // namespace
}  // namespace curvecast::bench
