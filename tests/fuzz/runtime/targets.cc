#include "curvecast/tests/fuzz/runtime/targets.h"

#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>

#include "curvecast/client/c/curvecast.h"
#include "curvecast/core/world/sync/seal.h"
#include "curvecast/tests/fuzz/pack_around.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

// Any status will do, but for an exception's or one without a message.
bool Worked(curvecast_status status) {
  if (status == CURVECAST_OK) return true;
  if (status != CURVECAST_INTERNAL && *curvecast_error() != '\0') return false;
  std::fprintf(stderr, "broken promise: status %d, \"%s\"\n", status, curvecast_error());
  std::abort();
}

// Asks a replica everything about each asset, around each revision.
class Prodder {
 public:
  explicit Prodder(curvecast_replica replica) : replica_(replica) { curvecast_create_view(&view_); }
  Prodder(const Prodder&) = delete;
  ~Prodder() {
    for (const uint32_t id : {replica_.id, view_.id, instance_.id}) curvecast_destroy(id);
  }

  void TakeUpdates() {
    for (curvecast_update update;
         Worked(curvecast_next_update(replica_, &update)) && update.found;) {
      for (uint32_t i = 0; i < update.change_count; ++i) names_.insert(update.changes[i].name);
      for (const char* clock : {"", "match"}) {
        for (const double after_ms : {-1, 0, 150, 5000}) ProdAt(update.effect_ms + after_ms, clock);
      }
    }
  }

  // Plays, steers and saves an instance at some instants. True if it could be played.
  bool ProdInstance(std::string_view bytes) {
    curvecast_time start{};
    if (!Worked(curvecast_load_instance(bytes.data(), bytes.size(), &instance_)) ||
        !Worked(curvecast_get_time(replica_, 0, &start))) {
      return false;
    }
    const curvecast_steering steering{
        .rate = -2, .ramp_ms = 300, .given = CURVECAST_STEER_RATE, .spline = "siding"};
    bool played = false;
    for (const double after_ms : {0, 3'000, 60'000}) {
      played |= ProdAt(start.server_ms + after_ms, "");
      uint32_t size = 0;
      Worked(curvecast_save_instance(view_, instance_, nullptr, 0, &size));
      if (after_ms > 0) Worked(curvecast_steer_instance(view_, instance_, &steering));
    }
    return played;
  }

  [[nodiscard]] int described() const { return static_cast<int>(described_.size()); }

 private:
  // True if the instance could be described.
  bool ProdAt(double server_ms, const char* clock) {
    if (!Worked(curvecast_set_view(view_, replica_, server_ms, clock, {}))) return false;
    for (const std::string& name : names_) {
      curvecast_target target;
      if (Worked(curvecast_create_target(name.c_str(), &target)) && Prod(target))
        described_.insert(name);
      curvecast_destroy(target.id);
      if (instance_.id == 0)
        Worked(curvecast_start_instance(view_, name.c_str(), nullptr, &instance_));
    }
    const bool played = Prod(instance_);
    for (const int dimensions : {2, 3}) {
      curvecast_movers movers;
      curvecast_rows rows;
      const curvecast_columns out{.position = out_, .dimensions = dimensions, .capacity = kRows};
      curvecast_create_movers("", dimensions, &movers);
      Worked(curvecast_sample_movers(view_, movers, &out, &rows));
      curvecast_destroy(movers.id);
    }
    const curvecast_event_query query{server_ms - 200, "", &instance_, instance_.id != 0 ? 1U : 0U};
    curvecast_event events[4];
    uint32_t count = 0;
    Worked(curvecast_get_events(view_, &query, events, 4, &count));
    return played;
  }

  bool Prod(curvecast_target target) {
    curvecast_description asset;
    if (!Worked(curvecast_describe(view_, target, &asset))) return false;
    const double at[] = {asset.from, asset.to, (asset.from + asset.to) / 2, -3, 1e9, 1, 2, 3, 4};
    const curvecast_columns out{
        .position = out_, .dimensions = asset.dimensions, .capacity = kRows};
    curvecast_motion motion;
    curvecast_frame frame;
    curvecast_nearest nearest;
    Worked(curvecast_get_value(view_, target, out_, asset.dimensions));
    Worked(curvecast_get_motion(view_, target, &motion));
    Worked(curvecast_get_frame(view_, target, &frame));
    Worked(curvecast_sample_at(view_, target, at, std::size(at), &out));
    Worked(curvecast_find_nearest(view_, target, at + 5, asset.dimensions, nullptr, &nearest));
    curvecast_shot shot;
    Worked(curvecast_get_shot(view_, target, nullptr, &shot));
    Worked(curvecast_get_channel(view_, target, "grip", out_));
    Worked(curvecast_get_time_at(view_, target, 3, out_));
    const curvecast_pose_arrays arrays{.matrix = out_, .world = 1, .node_capacity = kRows / 4};
    curvecast_pose pose;
    Worked(curvecast_get_pose(view_, target, &arrays, &pose));
    curvecast_camera camera{};
    for (const double x : {0, 70}) {
      const curvecast_camera_subject subject{x, {x, 1}};
      Worked(curvecast_step_camera(view_, target, &subject, &camera, nullptr, 0, nullptr));
    }
    return true;
  }

  static constexpr uint32_t kRows = 16;

  const curvecast_replica replica_;
  curvecast_view view_{};
  curvecast_target instance_{};
  std::set<std::string> names_;
  std::set<std::string> described_;
  double out_[4 * kRows] = {};
};

// Returns the watch's socket, or 0 if the link asks for none.
uint32_t OpenSockets(curvecast_replica replica, double local_ms) {
  uint32_t watch = 0;
  char buffer[256];
  for (curvecast_step step{CURVECAST_SEND}; step.action != CURVECAST_WAIT;) {
    if (!Worked(curvecast_link_step(replica, local_ms, buffer, sizeof(buffer), &step)))
      std::abort();
    if (step.action == CURVECAST_OPEN)
      Worked(curvecast_link_opened(replica, step.socket, local_ms));
    if (step.action == CURVECAST_OPEN && step.for_probes == 0) watch = step.socket;
  }
  return watch;
}

void RelayAll(curvecast_replica replica) {
  curvecast_relay relay;
  curvecast_open_relay(replica, &relay);
  v1::SyncRequest request;
  request.mutable_watch()->set_patches(true);
  const std::string bytes = request.SerializeAsString();
  Worked(curvecast_relay_received(relay, bytes.data(), bytes.size(), 0));
  uint32_t size = 0;
  Worked(curvecast_relay_next(relay, 0, nullptr, 0, &size));
  curvecast_destroy(relay.id);
}

// {0} if it is refused.
curvecast_replica OpenAsPack(std::string_view message) {
  const std::string pack = PackAround(message);
  curvecast_replica replica{};
  Worked(curvecast_open_pack(pack.data(), pack.size(), 0, &replica));
  return replica;
}

curvecast_replica OpenYard() {
  static const std::string kYard = ReadWholeFile(CURVECAST_YARD_SEED);
  return OpenAsPack(kYard);
}

// `input` must have two bytes or more.
std::string_view TakeMessage(std::string_view& input) {
  const std::string_view message =
      input.substr(2, static_cast<uint8_t>(input[0]) | static_cast<uint8_t>(input[1]) << 8);
  input.remove_prefix(2 + message.size());
  return message;
}

}  // namespace

int FuzzPack(std::string_view input) {
  const curvecast_replica replica = OpenAsPack(input);
  if (replica.id == 0) return 0;
  Prodder prodder(replica);
  RelayAll(replica);
  const curvecast_clock_change seek{"match", CURVECAST_SEEK, 77};
  Worked(curvecast_set_clock(replica, &seek, 500));
  prodder.TakeUpdates();
  return prodder.described();
}

int FuzzFeed(std::string_view input) {
  const curvecast_options options{.spread = static_cast<int32_t>(input.size() % 2), .seed = 1};
  curvecast_replica replica;
  curvecast_open_link(&options, &replica);
  Prodder prodder(replica);
  double local_ms = 0;
  uint32_t watch = 0;
  for (uint64_t sequence = 0; input.size() >= 2; local_ms += 600) {
    if (const uint32_t fresh = OpenSockets(replica, local_ms); fresh != 0) {
      watch = fresh;
      sequence = 0;
    }
    const std::string sealed = Sealed(std::string(TakeMessage(input)), ++sequence);
    Worked(curvecast_link_received(replica, watch, sealed.data(), sealed.size(), local_ms));
    RelayAll(replica);
    for (int32_t more = 1; more != 0;) Worked(curvecast_work(replica, local_ms, &more));
    prodder.TakeUpdates();
  }
  return prodder.described();
}

int FuzzInstance(std::string_view input) { return Prodder(OpenYard()).ProdInstance(input) ? 1 : 0; }

int FuzzRelay(std::string_view input) {
  static const curvecast_replica kReplica = OpenYard();
  static std::string buffer(1 << 16, '\0');
  curvecast_relay relay;
  curvecast_open_relay(kReplica, &relay);
  int taken = 0;
  while (input.size() >= 2) {
    const std::string_view message = TakeMessage(input);
    taken += Worked(curvecast_relay_received(relay, message.data(), message.size(), 0)) ? 1 : 0;
    for (uint32_t size = 1; size != 0;) {
      if (!Worked(curvecast_relay_next(relay, 0, buffer.data(), buffer.size(), &size))) break;
    }
  }
  curvecast_destroy(relay.id);
  return taken;
}

int FuzzUrl(std::string_view input) {
  const std::string url(input);
  const curvecast_options options{.url = url.c_str(), .seed = 1};
  curvecast_replica replica;
  if (!Worked(curvecast_open_link(&options, &replica))) return 0;
  std::string buffer(url.size() + 256, '\0');
  curvecast_step step;
  Worked(curvecast_link_step(replica, 0, buffer.data(), buffer.size(), &step));
  curvecast_destroy(replica.id);
  return 1;
}

}  // namespace curvecast
