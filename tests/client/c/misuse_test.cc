// Null pointers, stale handles and the wrong kinds of things, for every call.

#include <set>
#include <tuple>

#include "curvecast/core/world/sync/pack.h"
#include "curvecast/tests/client/c/pumped_replica.h"

namespace curvecast {
namespace {

template <typename T>
concept IsHandle = requires(T handle) {
  handle.id;
};

class CMisuse : public testing::Test, protected Followed {
 protected:
  CMisuse()
      : Followed(
            "puts {name: 'flag' frame_track {strip {count: 3 frame_ms: 100}}}"
            "puts {name: 'rig' camera_rig {view_size: [9, 9]}}") {}

  // Makes a sound call again with each argument spoilt in turn, but for those that `may_be_null`.
  template <typename... Parameters>
  void Spoil(const char* name, const std::set<size_t>& may_be_null,
             curvecast_status (*call)(Parameters...), std::type_identity_t<Parameters>... sound) {
    SCOPED_TRACE(name);
    const auto spoil = [&]<size_t kIndex>(std::integral_constant<size_t, kIndex>) {
      std::tuple<Parameters...> arguments(sound...);
      auto& spoilt = std::get<kIndex>(arguments);
      using Type = std::remove_reference_t<decltype(spoilt)>;
      if constexpr (std::is_pointer_v<Type>) {
        spoilt = nullptr;
        if (may_be_null.contains(kIndex)) return;
        EXPECT_THAT(std::apply(call, arguments),
                    FailsWith(CURVECAST_INVALID_ARGUMENT, "must not be NULL"))
            << "argument " << kIndex;
      } else if constexpr (IsHandle<Type>) {
        const uint32_t other_kind = std::is_same_v<Type, curvecast_view> ? cart_.id : view_.id;
        for (const uint32_t id : {0U, stale_, other_kind, 0xdeadbeefU}) {
          spoilt.id = id;
          if (id == 0 && may_be_null.contains(kIndex)) continue;
          EXPECT_THAT(std::apply(call, arguments),
                      FailsWith(CURVECAST_INVALID_ARGUMENT, "the handle"))
              << "argument " << kIndex;
        }
      }
    };
    [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      (spoil(std::integral_constant<size_t, kIndices>()), ...);
    }
    (std::index_sequence_for<Parameters...>());
    EXPECT_EQ(call(sound...), CURVECAST_OK) << curvecast_error();
  }

  // Its slot has since been given to `view_`.
  const uint32_t stale_ = ViewAt(replica.handle, 0).id;
  const Owned<curvecast_view> view_ = ViewAt(replica.handle, 0);
  const Owned<curvecast_target> cart_ = TargetNamed(kCart);
  const Owned<curvecast_target> lane_ = TargetNamed(kLane);
};

#define SPOIL(may_be_null, call, ...) Spoil(#call, std::set<size_t> may_be_null, call, __VA_ARGS__)

TEST_F(CMisuse, EveryCallRefusesNullsAndStaleHandles) {
  const curvecast_replica live = replica.handle;
  const curvecast_options options{.url = "127.0.0.1:1"};
  char buffer[512];
  uint32_t size = 0;
  int32_t flag = 0;
  double numbers[4] = {};

  v1::Pack message;
  *message.mutable_snapshot() = world.SnapshotMessages()[0].commit();
  const std::string bytes = EncodePack(message);
  Owned<curvecast_replica> pack;
  Owned<curvecast_replica> linked;
  SPOIL({}, curvecast_open_pack, bytes.data(), bytes.size(), 0, &pack);
  SPOIL({}, curvecast_open_link, &options, &linked);
  SPOIL({}, curvecast_wait_until_ready, pack, 0);
  curvecast_time time;
  curvecast_state state;
  curvecast_update update;
  const curvecast_clock_change pause{.what = CURVECAST_PAUSE};
  SPOIL({}, curvecast_get_time, pack, 0, &time);
  SPOIL({}, curvecast_get_state, live, &state);
  SPOIL({}, curvecast_check_connection, live);
  SPOIL({}, curvecast_next_update, live, &update);
  SPOIL({}, curvecast_set_clock, pack, &pause, 0);
  EXPECT_THAT(curvecast_connect(nullptr, &linked),
              FailsWith(CURVECAST_INVALID_ARGUMENT, "options"));
  EXPECT_THAT(curvecast_connect(&options, nullptr),
              FailsWith(CURVECAST_INVALID_ARGUMENT, "replica"));

  curvecast_step step;
  SPOIL({}, curvecast_link_step, live, 0, buffer, sizeof(buffer), &step);
  SPOIL({}, curvecast_link_opened, live, 99, 0);
  SPOIL({}, curvecast_link_received, live, 99, "x", 1, 0);
  SPOIL({2}, curvecast_link_closed, live, 99, "why", 0);
  SPOIL({}, curvecast_work, live, 0, &flag);
  Owned<curvecast_relay> relay;
  const std::string probe = replica.probe.SerializeAsString();
  SPOIL({}, curvecast_open_relay, live, &relay);
  SPOIL({}, curvecast_relay_received, relay, probe.data(), probe.size(), 0);
  SPOIL({}, curvecast_relay_next, relay, 0, buffer, sizeof(buffer), &size);

  Owned<curvecast_view> view;
  curvecast_stamp stamp;
  SPOIL({}, curvecast_create_view, &view);
  SPOIL(({3, 4}), curvecast_set_view, view, live, 0, "main", view_);
  SPOIL({}, curvecast_get_stamp, view, &stamp);

  Owned<curvecast_target> frames;
  Owned<curvecast_target> instance;
  Owned<curvecast_target> copy;
  const curvecast_instance_options placed{};
  curvecast_description description;
  SPOIL({}, curvecast_create_target, "flag", &frames);
  SPOIL({2}, curvecast_start_instance, view, kCart, &placed, &instance);
  const curvecast_steering stop{.given = CURVECAST_STEER_RATE};
  SPOIL({}, curvecast_steer_instance, view, instance, &stop);
  SPOIL({}, curvecast_get_time_at, view, cart_, 0, numbers);
  SPOIL({}, curvecast_save_instance, view, instance, buffer, sizeof(buffer), &size);
  SPOIL({}, curvecast_load_instance, buffer, size, &copy);
  SPOIL({}, curvecast_describe, view, cart_, &description);

  curvecast_frame frame;
  curvecast_motion motion;
  curvecast_nearest nearest;
  SPOIL({}, curvecast_get_value, view, cart_, numbers, 2);
  SPOIL({}, curvecast_get_frame, view, frames, &frame);
  SPOIL({}, curvecast_get_motion, view, cart_, &motion);
  SPOIL({}, curvecast_get_value_at, view, lane_, 0, numbers, 2);
  SPOIL({4}, curvecast_find_nearest, view, lane_, numbers, 2, numbers, &nearest);

  const curvecast_columns out{.position = numbers, .dimensions = 2, .capacity = 1};
  Owned<curvecast_movers> movers;
  curvecast_rows rows;
  const char* name = nullptr;
  SPOIL({}, curvecast_sample_at, view, lane_, numbers + 3, 1, &out);
  SPOIL({4}, curvecast_sample_targets, view, &cart_, 1, &out, &flag);
  SPOIL({}, curvecast_create_movers, "", 2, &movers);
  SPOIL({}, curvecast_sample_movers, view, movers, &out, &rows);
  SPOIL({}, curvecast_get_mover_name, movers, 0, &name);

  const curvecast_event_query query{.prefix = ""};
  curvecast_event event;
  const curvecast_camera_subject hero{};
  curvecast_camera camera{};
  curvecast_camera_switch fired;
  Owned<curvecast_reply> reply;
  SPOIL({}, curvecast_get_events, view, &query, &event, 1, &size);
  SPOIL({6}, curvecast_step_camera, view, TargetNamed("rig"), &hero, &camera, &fired, 1, &size);
  SPOIL({7}, curvecast_step_camera_on_group, view, TargetNamed("rig"), &hero, 1, &camera, &fired, 1,
        &size);
  SPOIL({}, curvecast_query, view, "List", "\x10\x01", 2, &reply);
  SPOIL({}, curvecast_count_reply, reply, &size);
  SPOIL({}, curvecast_read_reply, reply, 0, buffer, sizeof(buffer), &size);
}

TEST_F(CMisuse, TheWrongKindOfThingIsNamed) {
  double numbers[4] = {};
  curvecast_motion motion;
  curvecast_frame frame;
  curvecast_nearest nearest;
  curvecast_step step;
  curvecast_rows rows;
  Owned<curvecast_target> made;
  Owned<curvecast_movers> movers;
  const auto refused = [](const char* part) { return FailsWith(CURVECAST_INVALID_ARGUMENT, part); };
  EXPECT_THAT(curvecast_get_value(view_, cart_, numbers, 3), refused("dimensions: must be 2"));
  EXPECT_THAT(curvecast_get_value(view_, lane_, numbers, 2), refused("is a spline, not"));
  EXPECT_THAT(curvecast_get_motion(view_, lane_, &motion), refused("not a mover"));
  EXPECT_THAT(curvecast_get_frame(view_, cart_, &frame), refused("not a frame_track"));
  EXPECT_THAT(curvecast_get_value_at(view_, TargetNamed("rig"), 0, numbers, 2),
              refused("camera_rig"));
  EXPECT_THAT(curvecast_find_nearest(view_, cart_, numbers, 2, nullptr, &nearest),
              refused("not a spline"));
  EXPECT_THAT(curvecast_start_instance(view_, kLane, nullptr, &made),
              refused("does not change with time"));
  const curvecast_instance_options in_3d{.translation = {1, 2, 3}};
  EXPECT_THAT(curvecast_start_instance(view_, kCart, &in_3d, &made), refused("translation"));
  EXPECT_THAT(curvecast_load_instance("\xff", 1, &made), refused("no curvecast.v1.Instance"));
  EXPECT_THAT(curvecast_create_target("a//b", &made), refused("name"));
  EXPECT_THAT(curvecast_link_step(replica.handle, NAN, nullptr, 0, &step), refused("local_ms"));

  curvecast_columns out{.velocity = numbers, .dimensions = 2, .capacity = 1};
  EXPECT_THAT(curvecast_sample_at(view_, lane_, numbers, 1, &out), refused("velocity: asset"));
  EXPECT_THAT(curvecast_sample_at(view_, cart_, numbers, 2, &out),
              FailsWith(CURVECAST_SHORT_BUFFER, "needs room for 2, got 1"));
  out.capacity = 0;
  Ok(curvecast_create_movers("", 2, &movers));
  EXPECT_EQ(curvecast_sample_movers(view_, movers, &out, &rows), CURVECAST_SHORT_BUFFER);
  EXPECT_EQ(rows.count, 1);
  out.type = 2;
  EXPECT_THAT(curvecast_sample_at(view_, cart_, numbers, 0, &out), refused("type"));
}

TEST_F(CMisuse, AViewThatFailedToBeSetShowsNothing) {
  const struct {
    double server_ms;
    const char* clock;
    int code;
  } cases[] = {{-5000, nullptr, CURVECAST_OUT_OF_RANGE},
               {NAN, nullptr, CURVECAST_INVALID_ARGUMENT},
               {0, "misspelt", CURVECAST_NOT_FOUND}};
  curvecast_motion motion;
  for (const auto& c : cases) {
    Ok(curvecast_set_view(view_, replica.handle, 0, nullptr, {}));
    Ok(curvecast_get_motion(view_, cart_, &motion));
    EXPECT_EQ(curvecast_set_view(view_, replica.handle, c.server_ms, c.clock, {}), c.code);
    EXPECT_THAT(curvecast_get_motion(view_, cart_, &motion),
                FailsWith(CURVECAST_FAILED_PRECONDITION, "shows nothing"));
  }
}

TEST_F(CMisuse, AViewOutlivesItsReplicaAndNoHandleComesTwice) {
  Ok(curvecast_destroy(replica.handle.id));
  EXPECT_THAT(curvecast_destroy(replica.handle.id),
              FailsWith(CURVECAST_INVALID_ARGUMENT, "destroyed"));
  EXPECT_EQ(MotionOf(view_, cart_).velocity[0], 16);
  // More than one slot has numbers for.
  std::set<uint32_t> seen;
  for (int i = 0; i < 20'000; ++i) ASSERT_TRUE(seen.insert(TargetNamed("a").id).second);
  EXPECT_FALSE(seen.contains(0));
}

}  // namespace
}  // namespace curvecast
