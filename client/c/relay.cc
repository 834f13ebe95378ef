// The server's end of one socket of a player's link, played by a replica.

#include <cmath>
#include <deque>

#include "curvecast/client/c/boundary.h"
#include "curvecast/client/c/replica.h"
#include "curvecast/core/world/sync/seal.h"

namespace curvecast::c {
namespace {

class RelayEnd final : public Object {
 public:
  static constexpr HandleKind kKind = HandleKind::kRelay;

  explicit RelayEnd(std::weak_ptr<Replica> replica) : replica_(std::move(replica)) {}

  Result<> Received(std::string_view bytes, double local_ms) {
    const auto replica = Source();
    if (!replica) return Forward(replica);
    v1::SyncRequest request;
    if (bytes.size() > kMostRequestBytes ||
        !request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
        request.call_case() == v1::SyncRequest::CALL_NOT_SET ||
        (request.has_watch() && !request.watch().patches())) {
      return InvalidArgument("bytes: are no message of a player's link");
    }
    if (outbox_) return InvalidArgument("bytes: a socket with a watch takes no further message");
    if (request.has_watch()) {
      outbox_ = std::make_shared<Outbox>();
      cursor_ = request.watch().cursor();
      sent_ms_ = local_ms;
    } else if (const auto now = (*replica)->Time(local_ms); now && probes_.size() < kMostProbes) {
      probes_.push_back({request.probe_id(), now->server_ms});
    }
    return {};
  }

  Result<> Next(double local_ms, void* buffer, uint32_t capacity, uint32_t* size) {
    if (ready_.empty()) {
      if (auto made = Prepare(local_ms); !made) return made;
    }
    if (auto given = Deliver(ready_, buffer, capacity, size); !given) return given;
    if (!ready_.empty()) sent_ms_ = local_ms;
    ready_ = std::string();
    return {};
  }

 private:
  static constexpr size_t kMostRequestBytes = 512 << 10;
  // Any more are dropped, as a channel for probes may do.
  static constexpr size_t kMostProbes = 32;
  // While its own server is away, a relay still shows that it is there.
  static constexpr double kKeepAliveMs = 1'000;

  struct Probe {
    uint64_t id;
    double receive_ms;
  };

  [[nodiscard]] Result<std::shared_ptr<Replica>> Source() const {
    if (auto replica = replica_.lock()) return replica;
    return Fail(ErrorCode::kUnavailable, "relay: its replica has been destroyed");
  }

  Result<> Prepare(double local_ms) {
    const auto replica = Source();
    if (!replica) return Forward(replica);
    if (!probes_.empty()) return AnswerProbe(**replica, local_ms);
    if (!outbox_) return {};
    if (!admitted_) {
      const auto admitted = (*replica)->TryToAdmit(outbox_, cursor_);
      if (!admitted) return Forward(admitted);
      admitted_ = *admitted;
    }
    const auto letter = outbox_->Take();
    if (!letter) return Forward(letter);
    if (*letter) {
      ready_ = Sealed(**letter, ++sequence_);
    } else if (local_ms - sent_ms_ >= kKeepAliveMs) {
      ready_ = Sealed({});
    }
    return {};
  }

  Result<> AnswerProbe(Replica& replica, double local_ms) {
    const auto now = replica.Time(local_ms);
    if (!now) return Forward(now);
    v1::SyncResponse answer;
    answer.set_probe_id(probes_.front().id);
    answer.mutable_probe()->set_receive_ms(probes_.front().receive_ms);
    answer.mutable_probe()->set_send_ms(now->server_ms);
    answer.set_clock_error_ms(now->error_ms);
    ready_ = Sealed(answer.SerializeAsString());
    probes_.pop_front();
    return {};
  }

  const std::weak_ptr<Replica> replica_;
  std::deque<Probe> probes_;
  // Set once the player has asked to watch.
  std::shared_ptr<Outbox> outbox_;
  v1::Cursor cursor_;
  bool admitted_ = false;
  uint64_t sequence_ = 0;
  double sent_ms_ = 0;
  // A message that the host has still to take.
  std::string ready_;
};

}  // namespace
}  // namespace curvecast::c

using namespace curvecast;
using namespace curvecast::c;

curvecast_status curvecast_open_relay(curvecast_replica replica, curvecast_relay* relay) {
  return Guarded([&]() -> Result<> {
    if (relay == nullptr) return IsNull("relay");
    *relay = {};
    const auto* found = Find<ReplicaHandle>(replica.id);
    if (found == nullptr) return BadHandle("replica", replica.id);
    return Adopt(std::make_unique<RelayEnd>(found->replica), relay->id);
  });
}

curvecast_status curvecast_relay_received(curvecast_relay relay, const void* bytes, uint32_t size,
                                          double local_ms) {
  return Guarded([&]() -> Result<> {
    auto* found = Find<RelayEnd>(relay.id);
    if (found == nullptr) return BadHandle("relay", relay.id);
    if (auto ok = CheckLocalTime(local_ms); !ok) return ok;
    const auto message = BytesAt(bytes, size);
    if (!message) return Forward(message);
    return found->Received(*message, local_ms);
  });
}

curvecast_status curvecast_relay_next(curvecast_relay relay, double local_ms, void* buffer,
                                      uint32_t capacity, uint32_t* size) {
  return Guarded([&]() -> Result<> {
    if (size == nullptr) return IsNull("size");
    *size = 0;
    auto* found = Find<RelayEnd>(relay.id);
    if (found == nullptr) return BadHandle("relay", relay.id);
    if (auto ok = CheckLocalTime(local_ms); !ok) return ok;
    return found->Next(local_ms, buffer, capacity, size);
  });
}
