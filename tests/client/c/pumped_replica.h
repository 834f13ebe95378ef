#pragma once

#include <string>
#include <vector>

#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/core/world/sync/seal.h"
#include "curvecast/tests/client/c/c_calls.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {

// A replica whose link is pumped by hand, at a local time that is set by hand.
class PumpedReplica {
 public:
  struct Step : curvecast_step {
    std::string bytes;
  };

  explicit PumpedReplica(const curvecast_options& options = {}) {
    Ok(curvecast_open_link(&options, &handle));
  }

  // Takes the steps that are due, up to and with the wait.
  std::vector<Step> Steps() {
    std::vector<Step> steps;
    do {
      Step& step = steps.emplace_back();
      step.bytes = BytesFrom([&](void* buffer, uint32_t capacity, uint32_t* size) {
        const auto status = curvecast_link_step(handle, local_ms, buffer, capacity, &step);
        *size = step.size;
        return status;
      });
      if (step.action == CURVECAST_OPEN) {
        (step.for_probes != 0 ? probe_socket : watch_socket) = step.socket;
        url = step.bytes;
      }
      if (step.action == CURVECAST_SEND)
        (step.socket == probe_socket ? probe : watch).ParseFromString(step.bytes);
    } while (steps.back().action != CURVECAST_WAIT);
    return steps;
  }

  // Waits until it asks for sockets, and opens them. `watch` is then its request.
  void Connect() {
    for (const uint32_t old = watch_socket; true;) {
      const double wake_ms = Steps().back().wake_ms;
      if (watch_socket != old) break;
      local_ms = wake_ms;
    }
    Ok(curvecast_link_opened(handle, watch_socket, local_ms));
    Ok(curvecast_link_opened(handle, probe_socket, local_ms));
    sequence_ = 0;
    Steps();
  }

  curvecast_status Receive(uint32_t socket, const std::string& bytes) {
    return curvecast_link_received(handle, socket, bytes.data(), bytes.size(), local_ms);
  }

  // The bytes of the watch's next message.
  std::string Next(const v1::WatchResponse& message) {
    v1::SyncResponse response;
    *response.mutable_watch() = message;
    return Sealed(response.SerializeAsString(), ++sequence_);
  }

  void Feed(const std::vector<v1::WatchResponse>& messages) {
    for (const auto& message : messages) Ok(Receive(watch_socket, Next(message)));
  }

  // Answers probes from a server whose time is so far ahead, and 1 ms away each way.
  void AnswerProbes(double ahead_ms, int count = 16) {
    for (int i = 0; i < count; ++i) {
      v1::SyncResponse answer;
      answer.set_probe_id(probe.probe_id());
      answer.mutable_probe()->set_receive_ms(local_ms + 1 + ahead_ms);
      answer.mutable_probe()->set_send_ms(local_ms + 1 + ahead_ms);
      local_ms += 2;
      Ok(Receive(probe_socket, Sealed(answer.SerializeAsString())));
      Steps();
    }
  }

  Owned<curvecast_replica> handle;
  double local_ms = 0;
  // The last of each.
  uint32_t watch_socket = 0;
  uint32_t probe_socket = 0;
  std::string url;
  v1::SyncRequest watch;
  v1::SyncRequest probe;

 private:
  uint64_t sequence_ = 0;
};

// A TestWorld that says what a server would send to a watcher of everything.
struct WatchedWorld : TestWorld {
  using Messages = std::vector<v1::WatchResponse>;

  Messages SnapshotMessages() {
    return Cut(Must(audience.Everything(history(), *timeline.newest())));
  }

  // Publishes at `at_ms`.
  Messages Edit(double at_ms, const std::string& text) {
    now_ms = at_ms;
    const SnapshotPtr before = timeline.newest();
    Must(Publish(text));
    return Cut(Must(audience.Difference(history(), *before, *timeline.newest())));
  }

  Messages Bookmark(double at_ms) {
    v1::WatchResponse bookmark;
    bookmark.set_revision(timeline.newest()->revision());
    bookmark.set_settled_ms(now_ms = at_ms);
    return {bookmark};
  }

  [[nodiscard]] Messages Cut(const Delivery& delivery) const {
    Messages pieces;
    const auto keep = [&](const v1::WatchResponse& piece) {
      pieces.push_back(piece);
      return Result<>();
    };
    Must(SendInPieces(delivery, now_ms, keep, piece_bytes));
    return pieces;
  }

  Audience audience{{}, true, "", /*with_patches=*/true};
  size_t piece_bytes = kPieceBytes;
};

// A 128-long lane with a marker half-way, and a cart that does 16 a second along it.
inline std::string LaneAndCart(double length = 128, double speed = 16) {
  return fmt::format(
      "puts {{name: 'a_folder_with_a_long_name/lane' spline {{kind: LINEAR markers {{name: "
      "'half_way_along_the_lane' distance: 64}} points {{position: [0, 0]}} points {{position: "
      "[{}, 0]}}}}}} puts {{name: 'a_folder_with_a_long_name/cart' mover {{spline: './lane' speed: "
      "{} wrap: LOOP}}}} ",
      length, speed);
}
inline constexpr const char* kFolder = "a_folder_with_a_long_name";
inline constexpr const char* kLane = "a_folder_with_a_long_name/lane";
inline constexpr const char* kCart = "a_folder_with_a_long_name/cart";

// A replica that has caught up with a world of LaneAndCart.
struct Followed {
  explicit Followed(const std::string& more = "", const curvecast_options& options = {})
      : replica(options) {
    Must(world.Publish(LaneAndCart() + more));
    replica.Connect();
    replica.Feed(world.SnapshotMessages());
  }

  [[nodiscard]] double CartX(double server_ms, const char* clock = nullptr) const {
    return MotionOf(ViewAt(replica.handle, server_ms, clock), TargetNamed(kCart)).position[0];
  }

  WatchedWorld world;
  PumpedReplica replica;
};

}  // namespace curvecast
