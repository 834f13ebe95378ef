// Apart from replica.cc, so that a game that only opens packs links none of gRPC.

#include <cerrno>
#include <chrono>
#include <cstring>
#include <fstream>
#include <sstream>

#include "curvecast/client/replica.h"
#include "curvecast/core/world/sync/pack.h"

namespace curvecast {
namespace {

class PackReplica final : public Replica {
 public:
  explicit PackReplica(double from_ms) : from_ms_(from_ms) {}

  Result<> WaitUntilReady(double /*timeout_ms*/) const override { return {}; }
  double ClockErrorMs() const override { return 0; }
  bool connected() const override { return false; }

  Result<double> NowMs() const override {
    const std::chrono::duration<double, std::milli> played =
        std::chrono::steady_clock::now() - opened_;
    return from_ms_ + played.count();
  }

  void StartPlaying() { opened_ = std::chrono::steady_clock::now(); }

 private:
  double from_ms_;
  std::chrono::steady_clock::time_point opened_;
};

}  // namespace

Result<std::unique_ptr<Replica>> Replica::OpenPack(const std::filesystem::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) return Fail(ErrorCode::kNotFound, "{}: {}", file.string(), std::strerror(errno));
  std::ostringstream bytes;
  bytes << stream.rdbuf();
  const auto pack = DecodePack(bytes.view());
  if (!pack) return Forward(pack, file.string());

  auto replica = std::make_unique<PackReplica>(pack->from_ms());
  if (auto loaded = replica->Load(*pack); !loaded) return Forward(loaded, file.string());
  replica->StartPlaying();
  return replica;
}

}  // namespace curvecast
