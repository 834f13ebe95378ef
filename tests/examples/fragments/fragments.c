/* Usage: fragments_c URL
 * Runs the manual's C fragments, against the server and the game.pack of ../fragments.test.js. */

#include <math.h>
#include <stdlib.h>

#include "includes_c.h"

#define CHECK(condition) Check(condition, #condition, __LINE__)
#define CHECK_OK(call) CHECK((call) == CURVECAST_OK)

static void Check(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "fragments.c:%d: %s\nThe last error: %s\n", line, condition, curvecast_error());
  exit(1);
}

static int Near(double got, double want, double tolerance) { return fabs(got - want) <= tolerance; }

/* ---- A game's loop -------------------------------------------------------------------------- */

static double placed_x, placed_heading;

static void Place(const double* position, double heading) {
  placed_x = position[0];
  placed_heading = heading;
}

static curvecast_replica FollowsTheLeader(const char* server_url) {
#include "runtime/c-for-any-engine.inc"
  /* It has done 4.2 s at 74 a second, along a nearly straight stretch of the x axis. */
  CHECK(Near(placed_x, 310.8, 1) && Near(placed_heading, 0, 0.1));
  return replica;
}

/* ---- A link, whose sockets are the relays of a replica in this process ---------------------- */

static curvecast_replica game_server, player;
static struct Channel {
  uint32_t socket;
  curvecast_relay relay;
} channels[2];

static double now_ms(void) { return curvecast_local_ms(); }

/* 0 finds a free one. */
static struct Channel* ChannelOf(uint32_t socket) {
  return &channels[channels[0].socket == socket ? 0 : 1];
}

static void OpenWebSocket(uint32_t socket, const char* url) {
  struct Channel* channel = ChannelOf(0);
  CHECK(url[0] == 'w');
  channel->socket = socket;
  CHECK_OK(curvecast_open_relay(game_server, &channel->relay));
  CHECK_OK(curvecast_link_opened(player, socket, now_ms()));
}

static void SendBinary(uint32_t socket, const void* bytes, uint32_t size) {
  CHECK_OK(curvecast_relay_received(ChannelOf(socket)->relay, bytes, size, now_ms()));
}

static void Close(uint32_t socket) {
  CHECK_OK(curvecast_destroy(ChannelOf(socket)->relay.id));
  ChannelOf(socket)->socket = 0;
}

static void Deliver(const struct Channel* channel) {
  static char message[1 << 16];
  for (uint32_t size; channel->socket != 0;) {
    CHECK_OK(curvecast_relay_next(channel->relay, now_ms(), message, sizeof message, &size));
    if (size == 0) return;
    CHECK_OK(curvecast_link_received(player, channel->socket, message, size, now_ms()));
  }
}

static double Pump(curvecast_replica replica) {
#include "runtime/bring-your-own-sockets.inc"
  CHECK(!"the link has failed");
  return 0;
}

static void Work(curvecast_replica replica, double frame_end_ms) {
#include "runtime/bring-your-own-sockets-2.inc"
}

static void ALinkGetsReady(void) {
  const curvecast_options options = {.spread = 1};
  CHECK_OK(curvecast_open_link(&options, &player));
  for (curvecast_state state = {0}; !state.ready;) {
    Pump(player);
    Deliver(&channels[0]);
    Deliver(&channels[1]);
    Work(player, now_ms() + 4);
    CHECK_OK(curvecast_get_state(player, &state));
  }
}

/* ---- Instances and sequences, from the pack ------------------------------------------------- */

static curvecast_replica OpenPack(void) {
  static char bytes[1 << 16];
  FILE* file = fopen("game.pack", "rb");
  CHECK(file != NULL);
  const uint32_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  curvecast_replica pack;
  CHECK_OK(curvecast_open_pack(bytes, size, 0, &pack));
  return pack;
}

/* `time_ms` counts from the pack's start. */
static curvecast_view ViewAt(curvecast_replica pack, double time_ms) {
  curvecast_time start;
  curvecast_view view;
  CHECK_OK(curvecast_get_time(pack, 0, &start));
  CHECK_OK(curvecast_create_view(&view));
  CHECK_OK(curvecast_set_view(view, pack, start.server_ms + time_ms, NULL, (curvecast_view){0}));
  return view;
}

static void SteersATrain(curvecast_replica pack) {
  const curvecast_view view = ViewAt(pack, 0);
#include "runtime/steer-an-instance.inc"
  curvecast_motion motion;
  CHECK_OK(curvecast_get_motion(view, train, &motion));
  CHECK(Near(motion.position[0], 25, 1e-6));
  /* At the end of the main line, and not of its own route into the siding. */
  CHECK_OK(curvecast_get_motion(ViewAt(pack, 60000), train, &motion));
  CHECK(Near(motion.position[0], 100, 1e-6) && Near(motion.position[1], 0, 1e-6));
}

static double aimed_z, aimed_fov;

static void AimCamera(const float* translation, const float* rotation, double fov) {
  CHECK(Near(fabsf(rotation[1]), 1, 1e-6));
  aimed_z = translation[2];
  aimed_fov = fov;
}

static void PosesASequence(curvecast_replica pack) {
  const curvecast_view view = ViewAt(pack, 3500);
#include "runtime/pose-a-sequence.inc"
  /* The camera "chase" is 8 behind the car, which has done 2.5 s at 10 a second. */
  CHECK(Near(aimed_z, 17, 1e-4) && aimed_fov == 1.2);
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  game_server = FollowsTheLeader(argv[1]);
  ALinkGetsReady();
  CHECK_OK(curvecast_destroy(game_server.id));
  const curvecast_replica pack = OpenPack();
  SteersATrain(pack);
  PosesASequence(pack);
  return 0;
}
