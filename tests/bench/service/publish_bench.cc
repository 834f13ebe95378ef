#include <semaphore>
#include <thread>

#include "curvecast/client/replica.h"
#include "curvecast/tests/bench/bare/steps.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/audience.h"
#include "curvecast/tests/bench/service/bare_server.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

enum class Kind { kSpline, kTrack };

// Publishes the usual spline or track again and again, with every point moved each time.
class Publisher {
 public:
  explicit Publisher(Kind kind) {
    for (int i = 0; i < 2; ++i) {
      *requests_[i].add_puts() =
          kind == Kind::kSpline ? WalkVersion("level/path", 64, i) : WalkTrack("level/door", i);
    }
    Publish();
  }

  void Publish() { Must(client_.Publish(requests_[++count_ % 2])); }

  [[nodiscard]] const std::string& address() const { return server_.address(); }
  [[nodiscard]] std::string bytes() const { return requests_[0].SerializeAsString(); }

 private:
  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  v1::PublishRequest requests_[2];
  uint64_t count_ = 0;
};

template <Kind kKind>
class OneReplica {
 public:
  OneReplica() {
    Must(replica_->WaitUntilReady(10'000));
    arrived_.acquire();
  }

  // The replica tells of a revision once it has compiled it.
  void Publish() {
    publisher_.Publish();
    arrived_.acquire();
  }

  void CommitAndCall() {
    Must(bare::Commit(database_, record_));
    bare_.Call();
  }

 private:
  Publisher publisher_{kKind};
  std::counting_semaphore<> arrived_{0};
  std::unique_ptr<Replica> replica_ =
      Replica::Connect({.server = {.address = publisher_.address()},
                        .on_update = [this](const Update& /*update*/) { arrived_.release(); }});
  ScratchFolder folder_;
  Sqlite database_ = Must(bare::OpenLog(folder_.path() / "baseline.sqlite"));
  std::string record_ = publisher_.bytes();
  BareServer bare_;
};

// The least that publishing the usual spline can take: a call, a compile, a commit, a message to a
// listener, and the listener's compile.
class BarePublish : public OneReplica<Kind::kSpline> {
 public:
  BarePublish() { compiled_.acquire(); }
  ~BarePublish() { listening_.TryCancel(); }

  void PublishBarely() {
    server_.Publish(points_);
    compiled_.acquire();
  }

 private:
  void Listen() {
    const auto stub = bare::Bare::NewStub(PlainChannel(server_.address()));
    const auto reader = stub->Listen(&listening_, {});
    for (bare::Payload message; reader->Read(&message); compiled_.release()) {
      if (!message.data().empty()) benchmark::DoNotOptimize(bare::CompilePoints(message.data()));
    }
  }

  std::vector<Vec3> walk_ = UnevenWalk(64).points;
  std::string points_{reinterpret_cast<const char*>(walk_.data()), walk_.size() * sizeof(Vec3)};
  BareServer server_;
  std::counting_semaphore<> compiled_{0};
  grpc::ClientContext listening_;
  std::jthread listener_{[this] { Listen(); }};
};

class ManyWatchers {
 public:
  ManyWatchers() {
    watchers_.AwaitAll();
    listeners_.AwaitAll();
    Publish();
  }

  void Publish() {
    publisher_.Publish();
    message_bytes_ = watchers_.AwaitAll();
  }

  void Announce() {
    bare_.Announce(message_bytes_);
    listeners_.AwaitAll();
  }

 private:
  static constexpr int kCount = 1'000;

  // A bookmark is a few numbers, and does not count as news.
  static constexpr size_t kBookmarkBytes = 32;

  Publisher publisher_{Kind::kSpline};
  BareServer bare_;
  Audience watchers_{publisher_.address(), "/curvecast.v1.SyncService/Watch", kCount,
                     kBookmarkBytes + 1};
  Audience listeners_{bare_.address(), "/curvecast.bare.Bare/Listen", kCount, 0};
  size_t message_bytes_ = 0;
};

template <typename Rig>
bool AddOneReplica(const char* name) {
  return AddComparison<Rig>({.name = name,
                             .work = &Rig::Publish,
                             .baseline_name = "a durable SQLite commit and an empty call",
                             .baseline = &Rig::CommitAndCall,
                             .target = TimesItsTime(3)});
}

const bool kPublishRows[] = {
    AddOneReplica<OneReplica<Kind::kTrack>>("Publish a track until one replica has it"),
    AddOneReplica<OneReplica<Kind::kSpline>>("Publish a spline until one replica has it"),
    AddComparison<BarePublish>(
        {.name = "Publish a spline with no service: two compiles, a commit and two messages",
         .work = &BarePublish::PublishBarely,
         .baseline_name = "a durable SQLite commit and an empty call",
         .baseline = &BarePublish::CommitAndCall,
         .target = TimesItsTime(3)}),
    AddComparison<ManyWatchers>({.name = "Publish until 1,000 watchers have it",
                                 .work = &ManyWatchers::Publish,
                                 .baseline_name = "a bare fan-out",
                                 .baseline = &ManyWatchers::Announce,
                                 .target = TimesItsTime(2)}),
};

}  // namespace
}  // namespace curvecast::bench
