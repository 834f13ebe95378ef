#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <string>

#include "curvecast/client/client.h"
#include "curvecast/client/replica.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/bare_server.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

constexpr uint64_t kUsualPoints = 262'144;

// A server with usual splines, and float bakes of them all.
class Splines {
 public:
  explicit Splines(int count) {
    v1::PublishRequest publish;
    for (int i = 0; i < count; ++i) {
      *publish.add_puts() = WalkAsset(fmt::format("level/path{}", i), 64, i);
      v1::BakeJob& job = *request_.add_jobs();
      job.mutable_target()->set_name(publish.puts(i).name());
      job.set_floats(true);
    }
    Must(client_.Publish(publish));
  }

  [[nodiscard]] ServerProcess& server() { return server_; }

  // Bakes through the client, or through `view` on `threads` threads.
  void Bake(uint64_t points_each, const View* view = nullptr, int threads = 1) {
    for (v1::BakeJob& job : *request_.mutable_jobs()) job.set_count(points_each);
    uint64_t numbers = 0;
    const auto count = [&](const v1::BakeResponse& piece) -> Result<> {
      numbers += piece.float_samples().value_size();
      return {};
    };
    Must(view != nullptr ? view->Bake(request_, count, threads) : client_.Bake(request_, count));
    if (numbers != 3 * points_each * request_.jobs_size()) {
      throw std::runtime_error("the bake is incomplete");
    }
  }

 private:
  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  v1::BakeRequest request_;
};

// Long enough for the rate to count, and not the start of the call.
class StreamedBake {
 public:
  static constexpr uint64_t kPoints = 16 * kUsualPoints;

  // Finds the size of piece at which the bare stream is fastest.
  StreamedBake() {
    auto best = std::chrono::steady_clock::duration::max();
    for (int round = 0; round < 3; ++round) {
      for (size_t bytes = 32 << 10; bytes <= 2 << 20; bytes *= 2) {
        const auto start = std::chrono::steady_clock::now();
        bare_.Stream(kBytes / bytes, bytes);
        const auto taken = std::chrono::steady_clock::now() - start;
        if (taken < best) piece_bytes_ = bytes;
        best = std::min(best, taken);
      }
    }
  }

  void Bake() { splines_.Bake(kPoints); }
  void StreamBare() { bare_.Stream(kBytes / piece_bytes_, piece_bytes_); }

 private:
  static constexpr size_t kBytes = kPoints * 3 * sizeof(float);

  Splines splines_{1};
  BareServer bare_;
  size_t piece_bytes_ = 0;
};

class BatchBake {
 public:
  static constexpr int kAssets = 100;

  BatchBake() { Must(replica_->WaitUntilReady(10'000)); }

  void OnOne() { BakeOn(1); }
  void OnTwo() { BakeOn(2); }

 private:
  void BakeOn(int threads) {
    const View view = Must(replica_->Now());
    splines_.Bake(kUsualPoints, &view, threads);
  }

  Splines splines_{kAssets};
  std::unique_ptr<Replica> replica_ =
      Replica::Connect({.server = {.address = splines_.server().address()}});
};

// The peak resident memory of a new server that has streamed one bake.
double PeakBytesAfterBaking(uint64_t points) {
  Splines splines(1);
  splines.Bake(points);
  return splines.server().process().PeakResidentBytes();
}

const bool kBakeRows =
    AddComparison<StreamedBake>({.name = "Streamed float bake",
                                 .work = &StreamedBake::Bake,
                                 .baseline_name = "a bare stream of the same bytes",
                                 .baseline = &StreamedBake::StreamBare,
                                 .target = TimesItsTime(2),
                                 .queries = StreamedBake::kPoints}) &&
    AddComparison<BatchBake>({.name = "Batch bake of 100 assets on two threads",
                              .work = &BatchBake::OnTwo,
                              .baseline_name = "one thread",
                              .baseline = &BatchBake::OnOne,
                              .target = TimesFaster(1.7),
                              .queries = BatchBake::kAssets * kUsualPoints}) &&
    AddFigure(
        {.name = "Growth from 1 to 10 million baked points",
         .measure =
             [] { return PeakBytesAfterBaking(10'000'000) / PeakBytesAfterBaking(1'000'000); },
         .unit = "times the server's peak memory",
         .target = AtMost(1.2)});

}  // namespace
}  // namespace curvecast::bench
