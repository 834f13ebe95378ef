#pragma once

// The C interface with less typing.

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "curvecast/client/c/curvecast.h"

namespace curvecast {

// For a call that the test needs to succeed.
inline void Ok(curvecast_status status) {
  if (status != CURVECAST_OK) throw std::runtime_error(curvecast_error());
}

// Matches a status, and a part of the message that came with it.
MATCHER_P2(FailsWith, code, part, "") {
  *result_listener << "whose message is: " << curvecast_error();
  return arg == code && std::string(curvecast_error()).find(part) != std::string::npos;
}

// A handle that is destroyed with this.
template <typename CHandle>
struct Owned : CHandle {
  Owned() : CHandle{} {}
  Owned(Owned&& other) noexcept : CHandle{std::exchange(other.id, 0)} {}
  ~Owned() { curvecast_destroy(this->id); }
};

inline Owned<curvecast_target> TargetNamed(const std::string& name) {
  Owned<curvecast_target> target;
  Ok(curvecast_create_target(name.c_str(), &target));
  return target;
}

inline Owned<curvecast_view> ViewAt(curvecast_replica replica, double server_ms,
                                    const char* clock = nullptr, curvecast_view pinned = {}) {
  Owned<curvecast_view> view;
  Ok(curvecast_create_view(&view));
  Ok(curvecast_set_view(view, replica, server_ms, clock, pinned));
  return view;
}

inline curvecast_motion MotionOf(curvecast_view view, curvecast_target target) {
  curvecast_motion motion{};
  Ok(curvecast_get_motion(view, target, &motion));
  return motion;
}

inline curvecast_state StateOf(curvecast_replica replica) {
  curvecast_state state{};
  Ok(curvecast_get_state(replica, &state));
  return state;
}

// What `call(buffer, capacity, size)` gives, after a first try with no room.
template <typename Call>
std::string BytesFrom(Call call) {
  uint32_t size = 0;
  if (call(nullptr, 0, &size) == CURVECAST_OK) return "";
  std::string bytes(size, '\0');
  Ok(call(bytes.data(), size, &size));
  return bytes.substr(0, size);
}

template <typename Reply, typename Request>
std::vector<Reply> Ask(curvecast_view view, const char* method, const Request& request) {
  const std::string bytes = request.SerializeAsString();
  Owned<curvecast_reply> reply;
  Ok(curvecast_query(view, method, bytes.data(), bytes.size(), &reply));
  uint32_t count = 0;
  Ok(curvecast_count_reply(reply, &count));
  std::vector<Reply> messages(count);
  for (uint32_t i = 0; i < count; ++i) {
    messages[i].ParseFromString(BytesFrom([&](void* buffer, uint32_t capacity, uint32_t* size) {
      return curvecast_read_reply(reply, i, buffer, capacity, size);
    }));
  }
  return messages;
}

}  // namespace curvecast
