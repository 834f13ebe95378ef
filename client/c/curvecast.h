/* Curvecast's runtime for any engine: a replica of a server's assets and time, sampled locally
 * with the server's bits. C99. docs/runtime.md is the guide.
 *
 * Errors   Nearly every call returns a status. After one that is not CURVECAST_OK,
 *          curvecast_error gives the reason. Nothing calls back into your code.
 * Handles  A handle is a number in a struct, and {0} is none. Give its `id` to curvecast_destroy.
 *          Using it after that is an error, and not a crash. They may be destroyed in any order.
 * Buffers  They are yours. One that is too short gives CURVECAST_SHORT_BUFFER and the size that is
 *          needed, and nothing is lost. With a capacity of 0, a buffer may be NULL.
 * Text     UTF-8, ended by a zero byte.
 * Threads  Any thread may use a replica. Many may read one view, while none sets it. Every other
 *          handle is for one thread at a time. Do not destroy a handle while a call is using it.
 * Time     In milliseconds. `server_ms` is server time. `local_ms` is from a steady clock of your
 *          own, whose zero does not matter, such as curvecast_local_ms. */

#ifndef CURVECAST_H
#define CURVECAST_H

#include <stdint.h>

#if defined(_WIN32) && defined(CURVECAST_BUILDING)
#define CURVECAST_API __declspec(dllexport)
#elif defined(_WIN32)
#define CURVECAST_API __declspec(dllimport)
#else
#define CURVECAST_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(readability-identifier-naming,modernize-*): this is C. */

/* ---- Statuses and handles ------------------------------------------------------------------- */

/* Up to 16, these are gRPC's status codes. */
typedef int32_t curvecast_status;
enum {
  CURVECAST_OK = 0,
  CURVECAST_CANCELLED = 1,
  CURVECAST_UNKNOWN = 2,
  CURVECAST_INVALID_ARGUMENT = 3,
  CURVECAST_DEADLINE_EXCEEDED = 4,
  CURVECAST_NOT_FOUND = 5,
  CURVECAST_ALREADY_EXISTS = 6,
  CURVECAST_PERMISSION_DENIED = 7,
  CURVECAST_RESOURCE_EXHAUSTED = 8,
  CURVECAST_FAILED_PRECONDITION = 9,
  CURVECAST_ABORTED = 10,
  CURVECAST_OUT_OF_RANGE = 11,
  CURVECAST_UNIMPLEMENTED = 12,
  CURVECAST_INTERNAL = 13,
  CURVECAST_UNAVAILABLE = 14,
  CURVECAST_DATA_LOSS = 15,
  CURVECAST_UNAUTHENTICATED = 16,
  CURVECAST_SHORT_BUFFER = 100
};

/* Why this thread's last failed call failed. Never NULL, and good until its next failure. */
CURVECAST_API const char* curvecast_error(void);

/* The layout of this file's structs. Check that the library that you loaded has the same. */
#define CURVECAST_ABI_VERSION 2
CURVECAST_API uint32_t curvecast_abi_version(void);

/* Programs with the same number give the same bits for the same query. */
CURVECAST_API uint32_t curvecast_evaluator_version(void);

/* clang-format off */
typedef struct curvecast_replica { uint32_t id; } curvecast_replica;
typedef struct curvecast_relay { uint32_t id; } curvecast_relay;
typedef struct curvecast_view { uint32_t id; } curvecast_view;
typedef struct curvecast_target { uint32_t id; } curvecast_target;
typedef struct curvecast_movers { uint32_t id; } curvecast_movers;
typedef struct curvecast_reply { uint32_t id; } curvecast_reply;
/* clang-format on */

/* Frees what any handle stands for. 0 does nothing. */
CURVECAST_API curvecast_status curvecast_destroy(uint32_t id);

/* The bytes of the longest name of an asset or a marker, with its zero. */
#define CURVECAST_NAME_BYTES 256

/* ---- Opening a replica ---------------------------------------------------------------------- */

/* Zero it, and set what you need. The strings are copied. */
typedef struct curvecast_options {
  /* The server's HTTP address, such as "http://127.0.0.1:7421", which is the default. For several
   * nodes, list them with commas. */
  const char* url;
  /* NULL for none. */
  const char* token;
  /* What `curvecast status` calls this replica. */
  const char* name;
  /* The folders or assets to follow, with whatever they refer to. None means everything. To play
   * by a clock that no asset names, such as a match's own, add it here. */
  const char* const* prefixes;
  uint32_t prefix_count;
  /* For curvecast_open_link: nonzero leaves all compiling to curvecast_work. */
  int32_t spread;
  /* How far back a view may be. 0 means 2,000, and less than 250 means 250. */
  double history_ms;
  /* A random number, which tells this replica from others. 0 has one chosen, which WebAssembly can
   * do only from the name and the local time. */
  uint64_t seed;
  /* A designer's overlay, such as "ann", whose assets take the place of the shared ones in every
   * view and update. NULL for none. */
  const char* overlay;
} curvecast_options;

#ifndef __wasm__
/* Follows a server on threads of its own, reconnects, and moves to another node if one fails.
 * Returns at once. It does not speak TLS: for that, pump a link. */
CURVECAST_API curvecast_status curvecast_connect(const curvecast_options* options,
                                                 curvecast_replica* replica);

/* Waits until the replica has the catalog and the time. Fails with the reason if `timeout_ms`
 * passes first, and at once if the server refuses the token or the options. */
CURVECAST_API curvecast_status curvecast_wait_until_ready(curvecast_replica replica,
                                                          double timeout_ms);

/* The system's steady clock. A replica from curvecast_connect takes its `local_ms` from this. */
CURVECAST_API double curvecast_local_ms(void);
#endif

/* A replica with no server, ready at once. Its time is the pack's start at `local_ms`, and runs on
 * from there. The bytes are not kept. */
CURVECAST_API curvecast_status curvecast_open_pack(const void* bytes, uint32_t size,
                                                   double local_ms, curvecast_replica* replica);

/* A replica whose sockets are yours: see "Pumping a link". It starts no thread. */
CURVECAST_API curvecast_status curvecast_open_link(const curvecast_options* options,
                                                   curvecast_replica* replica);

/* ---- How a replica is doing ----------------------------------------------------------------- */

typedef struct curvecast_time {
  /* It never goes back, and keeps running while the server is away. */
  double server_ms;
  /* The true server time is within this of it. */
  double error_ms;
} curvecast_time;

/* Server time at `local_ms`, or at the latest local time that the replica has been given, if that
 * is later. A replica from curvecast_connect also answers for a time still to come, and is not
 * changed by that. CURVECAST_UNAVAILABLE until the first few probes have returned. */
CURVECAST_API curvecast_status curvecast_get_time(curvecast_replica replica, double local_ms,
                                                  curvecast_time* time);

typedef struct curvecast_state {
  /* The newest that views can show. */
  uint64_t revision;
  /* How many revisions that changed something here came after their time. */
  uint64_t late_revisions;
  /* Whether it has the catalog and the time. Once it has, that stays so. */
  int32_t ready;
  /* Whether it is hearing from its server, and has caught up. Never for a pack. */
  int32_t connected;
  /* Whether the server has refused the token or the options. It still tries now and then. */
  int32_t refused;
  /* Whether the server or the pack has another evaluator version, so that the bits may differ. */
  int32_t other_evaluator;
} curvecast_state;

CURVECAST_API curvecast_status curvecast_get_state(curvecast_replica replica,
                                                   curvecast_state* state);

/* Fails with the reason why a replica is not connected. A pack passes. */
CURVECAST_API curvecast_status curvecast_check_connection(curvecast_replica replica);

enum {
  CURVECAST_CHANGED = 0,
  CURVECAST_ADDED = 1,
  CURVECAST_DELETED = 2,
  /* Only its phase, its blend or a clock's reading has changed. */
  CURVECAST_STATE_CHANGED = 3
};

typedef struct curvecast_change {
  const char* name;
  int32_t kind;
} curvecast_change;

/* What one revision did. Its pointers are good until the replica's next curvecast_next_update. */
typedef struct curvecast_update {
  uint64_t revision;
  /* The server time from which views show it, which is normally still to come. */
  double effect_ms;
  const char* author;
  const char* note;
  /* In order of name. */
  const curvecast_change* changes;
  /* The assets that this version cannot evaluate, each with why, and another evaluator version. */
  const char* const* problems;
  uint32_t change_count;
  uint32_t problem_count;
  /* Whether the replica has started afresh, or for the first time, instead of moving on by one. */
  int32_t fresh;
  /* Whether it came after `effect_ms`, so that some ticks may have gone by without it. */
  int32_t late;
  /* How many updates before this one were dropped. A replica keeps the last thousand or so. */
  uint32_t missed;
  /* 0 if no update was waiting, and then so is all the rest. */
  int32_t found;
} curvecast_update;

/* Takes the oldest update that is waiting. For one thread at a time. */
CURVECAST_API curvecast_status curvecast_next_update(curvecast_replica replica,
                                                     curvecast_update* update);

enum { CURVECAST_PAUSE = 1, CURVECAST_RESUME = 2, CURVECAST_SEEK = 4, CURVECAST_SET_RATE = 8 };

typedef struct curvecast_clock_change {
  /* NULL means "main". A clock that is not there is made. */
  const char* clock;
  /* A sum of the values above. */
  uint32_t what;
  /* For CURVECAST_SEEK: what it will read. */
  double seek_ms;
  /* For CURVECAST_SET_RATE: from 0 to 1e6. */
  double rate;
} curvecast_clock_change;

/* Changes a pack's clock from `server_ms` on. A server's clocks are changed by a publish. Such a
 * pack can no longer be relayed. After 256 calls, each forgets what is over 2 s before it. */
CURVECAST_API curvecast_status curvecast_set_clock(curvecast_replica replica,
                                                   const curvecast_clock_change* change,
                                                   double server_ms);

/* ---- Pumping a link ------------------------------------------------------------------------- */

/* A link says which sockets to open and what to send, and you tell it what happens to them. A
 * socket is a binary WebSocket, or any channel of your own that keeps messages whole. */
enum {
  /* Nothing to do until `wake_ms`, or until something happens to a socket. */
  CURVECAST_WAIT = 0,
  /* Open `socket`. The buffer holds its URL, with a zero that `size` does not count. */
  CURVECAST_OPEN = 1,
  /* Send the buffer as one message, at once. */
  CURVECAST_SEND = 2,
  /* Close `socket`. Whatever you report of it from now on is ignored. */
  CURVECAST_CLOSE = 3
};

typedef struct curvecast_step {
  int32_t action;
  /* Never 0, and never used twice. At most two are open at once. */
  uint32_t socket;
  /* The bytes in the buffer. */
  uint32_t size;
  /* With CURVECAST_OPEN: nonzero if the socket carries probes of the time, which may be lost or
   * reordered. The other must be reliable and ordered. */
  int32_t for_probes;
  /* With CURVECAST_WAIT: a local time. */
  double wake_ms;
} curvecast_step;

/* The next thing to do. Call it until it says CURVECAST_WAIT, and again after each call below. */
CURVECAST_API curvecast_status curvecast_link_step(curvecast_replica replica, double local_ms,
                                                   void* buffer, uint32_t capacity,
                                                   curvecast_step* step);

CURVECAST_API curvecast_status curvecast_link_opened(curvecast_replica replica, uint32_t socket,
                                                     double local_ms);

/* Takes one message, which arrived at `local_ms`. Without `spread`, it compiles what that brings.
 * If it fails for a damaged message, the link starts again by itself, and views stay as they are.
 */
CURVECAST_API curvecast_status curvecast_link_received(curvecast_replica replica, uint32_t socket,
                                                       const void* bytes, uint32_t size,
                                                       double local_ms);

/* The socket has closed, or could not be opened. `reason` may be NULL. */
CURVECAST_API curvecast_status curvecast_link_closed(curvecast_replica replica, uint32_t socket,
                                                     const char* reason, double local_ms);

/* With `spread`: does about a millisecond of the compiling that is waiting, and sets `more` to
 * whether any is left. Call it for as long as a frame can spare. */
CURVECAST_API curvecast_status curvecast_work(curvecast_replica replica, double local_ms,
                                              int32_t* more);

/* ---- Relaying to players -------------------------------------------------------------------- */

/* A relay stands in for the server at the far end of one socket of a player's link. It passes on
 * server time and everything that `replica` follows. It checks no token and no prefix. */
CURVECAST_API curvecast_status curvecast_open_relay(curvecast_replica replica,
                                                    curvecast_relay* relay);

/* Takes one message from the player. */
CURVECAST_API curvecast_status curvecast_relay_received(curvecast_relay relay, const void* bytes,
                                                        uint32_t size, double local_ms);

/* The next message to send to the player at once, or a `size` of 0. Call it until then after each
 * message from the player, and on each tick. If it fails for another reason than a short buffer,
 * close the socket: the player's link opens another. */
CURVECAST_API curvecast_status curvecast_relay_next(curvecast_relay relay, double local_ms,
                                                    void* buffer, uint32_t capacity,
                                                    uint32_t* size);

/* ---- Views ---------------------------------------------------------------------------------- */

/* A view is the catalog at one instant. Make one once, and set it on each tick. Later revisions do
 * not alter it, and it outlives its replica. */
CURVECAST_API curvecast_status curvecast_create_view(curvecast_view* view);

/* Sets a view to an instant, which may be up to `history_ms` in the past.
 *   clock   Plays every asset by this clock, such as a match's. NULL means each asset's own.
 *   pinned  A view whose assets to show in place of those in effect, with the live clocks, or {0}.
 * After a failure the view shows nothing. */
CURVECAST_API curvecast_status curvecast_set_view(curvecast_view view, curvecast_replica replica,
                                                  double server_ms, const char* clock,
                                                  curvecast_view pinned);

typedef struct curvecast_stamp {
  uint64_t revision;
  double server_ms;
  /* What the view's clock reads, or "main". */
  double time_ms;
  /* Whether it is certain that no revision still on its way takes effect by this instant. */
  int32_t settled;
} curvecast_stamp;

CURVECAST_API curvecast_status curvecast_get_stamp(curvecast_view view, curvecast_stamp* stamp);

/* ---- Targets: assets and instances ---------------------------------------------------------- */

/* A hold on an asset by its name. It survives every reload, and may be made before the asset is.
 * Using it fails with CURVECAST_NOT_FOUND if the view has no such asset, and with
 * CURVECAST_FAILED_PRECONDITION if this version cannot evaluate it. */
CURVECAST_API curvecast_status curvecast_create_target(const char* name, curvecast_target* target);

enum {
  /* Or at the end, if it plays backwards. */
  CURVECAST_FROM_BEGINNING = 0,
  /* Movers only. A carriage starts with its train's leader there. */
  CURVECAST_FROM_DISTANCE = 1,
  CURVECAST_FROM_MARKER = 2,
  /* A time on the asset's own axis, as curvecast_get_value_at counts it. */
  CURVECAST_FROM_TIME = 3
};

/* Zero it, and set what you need. */
typedef struct curvecast_instance_options {
  /* How long after the view's instant it sets off, by its clock. May be negative. */
  double delay_ms;
  /* How fast it plays, from -1e6 to 1e6. Negative is backwards. 0 means 1: see `paused`. */
  double rate;
  /* It is scaled, then turned, then moved. 0 means 1. */
  double scale;
  /* In 2D, rotation[0] is an angle in radians. In 3D it is a quaternion (x, y, z, w). A sequence
   * counts as 3D. */
  double rotation[4];
  double translation[4];
  /* The distance or the time that `from` asks for. */
  double start;
  /* One of the values above. */
  int32_t from;
  /* Nonzero makes its rate 0, until it is steered. */
  int32_t paused;
  /* The marker that `from` asks for. */
  const char* marker;
} curvecast_instance_options;

/* One playing of a mover, track, frame track, dolly or sequence, which sets off at the view's
 * instant and by the view's clock. It keeps its place across later edits. `options` may be NULL. */
CURVECAST_API curvecast_status curvecast_start_instance(curvecast_view view, const char* name,
                                                        const curvecast_instance_options* options,
                                                        curvecast_target* instance);

enum { CURVECAST_STEER_RATE = 1, CURVECAST_STEER_TIME = 2, CURVECAST_STEER_KEEP = 4 };

/* A new rate, a switch, or both. Zero it, and set what you need. */
typedef struct curvecast_steering {
  /* From -1e6 to 1e6. 0 pauses. Negative plays backwards, without turning round. */
  double rate;
  /* How long it takes to get to `rate` evenly. 0 means at once. */
  double ramp_ms;
  /* What the instance's clock reads when it takes effect. The default is the view's instant. */
  double time_ms;
  /* Changes older than this are folded into a few, which keeps the instance small. It then knows
   * nothing of the time before that, and `time_ms` may be no older. The default is 2,000. */
  double keep_ms;
  /* Which of `rate`, `time_ms` and `keep_ms` are given: a sum of the values above. */
  uint32_t given;
  /* A mover switches to the spline or route of this name, or to a curvecast.v1.Route message, such
   * as FindRoute gives. It does so at the next junction with it, if one is left. NULL for none. */
  uint32_t route_size;
  const void* route;
  const char* spline;
} curvecast_steering;

/* Changes how an instance plays on. A failure leaves it as it was. Folding may change the last
 * bits, so steer on one machine, and send the others what curvecast_save_instance gives. */
CURVECAST_API curvecast_status curvecast_steer_instance(curvecast_view view,
                                                        curvecast_target instance,
                                                        const curvecast_steering* steering);

/* An instance as a curvecast.v1.Instance message, to send or save. It plays the same from the
 * view's revision on, and needs no edit before that. */
CURVECAST_API curvecast_status curvecast_save_instance(curvecast_view view,
                                                       curvecast_target instance, void* buffer,
                                                       uint32_t capacity, uint32_t* size);

/* The reverse. It takes any such message. */
CURVECAST_API curvecast_status curvecast_load_instance(const void* bytes, uint32_t size,
                                                       curvecast_target* instance);

typedef struct curvecast_description {
  /* "spline", "route", "track", "frame_track", "mover", "dolly", "sequence", "camera_rig" or
   * "clock". Good for ever. A route serves wherever a spline does. */
  const char* kind;
  /* How many numbers a position has, 1 to 4. */
  int32_t dimensions;
  /* Whether it is a track of quaternions. */
  int32_t is_rotation;
  /* A spline runs between these distances. Anything timed plays once between these times. */
  double from;
  double to;
  /* Whether it rests until an instance plays it. */
  int32_t waits_to_play;
} curvecast_description;

CURVECAST_API curvecast_status curvecast_describe(curvecast_view view, curvecast_target target,
                                                  curvecast_description* description);

/* When a mover, as it was authored, first gets to a distance along its spline, or else to the
 * nearest place in its range. This allocates memory. */
CURVECAST_API curvecast_status curvecast_get_time_at(curvecast_view view, curvecast_target mover,
                                                     double distance, double* time_ms);

/* ---- One sample at a time ------------------------------------------------------------------- */

/* From here on, no call but curvecast_query allocates memory or takes a lock, except on the first
 * use of a handle after an edit, or when it fails. A handle remembers one view's revision and
 * clock, so give each view that you use on every tick its own. `dimensions` must be the asset's
 * own. */

/* What a track shows at the view's instant, where a mover is, or what a clock reads. */
CURVECAST_API curvecast_status curvecast_get_value(curvecast_view view, curvecast_target target,
                                                   double* value, int32_t dimensions);

typedef struct curvecast_frame {
  int32_t index;
  int32_t done;
} curvecast_frame;

/* The frame that a frame track shows. */
CURVECAST_API curvecast_status curvecast_get_frame(curvecast_view view, curvecast_target target,
                                                   curvecast_frame* frame);

/* The numbers of a vector past the mover's dimensions are 0. */
typedef struct curvecast_motion {
  double position[4];
  /* Per second. Zero while it waits, and once it is done. */
  double velocity[4];
  /* The way that it faces. */
  double direction[4];
  /* Once it is done, the exit speed along its last direction. */
  double push[4];
  /* 2D only: the angle of `direction` from +X towards +Y, in radians. */
  double heading;
  /* 3D only. The orientation (x, y, z, w) turns +Z to `direction` and +Y to `up`. */
  double up[3];
  double orientation[4];
  /* Where it is on the path, and how many passes came before this one. */
  double u;
  double distance;
  double lap;
  /* From the spline's start, counting every pass. Sort by it for a running order. */
  double travelled;
  int32_t done;
  int32_t dimensions;
} curvecast_motion;

/* All about a mover. */
CURVECAST_API curvecast_status curvecast_get_motion(curvecast_view view, curvecast_target target,
                                                    curvecast_motion* motion);

/* The point of a spline at a distance along it, or what anything timed shows at a time, as it was
 * authored. A distance clamps, or wraps on a closed spline. Not a number counts as 0. */
CURVECAST_API curvecast_status curvecast_get_value_at(curvecast_view view, curvecast_target target,
                                                      double at, double* value, int32_t dimensions);

typedef struct curvecast_nearest {
  double position[4];
  double u;
  double distance;
  /* How far the point is from `position`, and how far to the left of the path. */
  double gap;
  double side_offset;
  /* `distance`, plus the whole laps that bring it nearest to the window's. Give it as the next
   * window's distance, and it counts on across laps. */
  double travelled;
} curvecast_nearest;

/* The place on a spline that is nearest to `point`. `window` is NULL for the whole spline, or two
 * numbers: a distance along it, and how far to look on either side of that. */
CURVECAST_API curvecast_status curvecast_find_nearest(curvecast_view view, curvecast_target spline,
                                                      const double* point, int32_t dimensions,
                                                      const double* window,
                                                      curvecast_nearest* nearest);

/* A channel of a mover's spline, at the place where the mover is. CURVECAST_NOT_FOUND if the spline
 * has no such channel. It is 0 on a route's legs that lack it, and after a switch to a spline that
 * lacks it. */
CURVECAST_API curvecast_status curvecast_get_channel(curvecast_view view, curvecast_target mover,
                                                     const char* channel, double* value);

enum { CURVECAST_AT_DISTANCE = 0, CURVECAST_AT_U = 1 };

/* A channel of a spline, at a distance or a `u`, as `axis` says. A nearest place has a `u`. */
CURVECAST_API curvecast_status curvecast_get_channel_at(curvecast_view view,
                                                        curvecast_target spline,
                                                        const char* channel, int32_t axis,
                                                        double at, double* value);

/* ---- Batches -------------------------------------------------------------------------------- */

enum { CURVECAST_DOUBLES = 0, CURVECAST_FLOATS = 1 };

/* Your arrays, with a row for each sample. Leave NULL those that you do not want. Doubles have the
 * bits of single calls, and floats are those rounded. The arrays must not overlap. */
typedef struct curvecast_columns {
  /* `dimensions` numbers a row. A frame track's position is its frame's index. */
  void* position;
  void* velocity;
  void* direction;
  /* One number a row, but four for `orientation`. */
  void* heading;
  void* orientation;
  void* distance;
  void* travelled;
  uint8_t* done;
  /* What the `void*` arrays hold. */
  int32_t type;
  int32_t dimensions;
  /* How many rows each has room for. */
  uint32_t capacity;
} curvecast_columns;

/* One target at many distances or times, as curvecast_get_value_at. Fails for a column that the
 * asset does not have. */
CURVECAST_API curvecast_status curvecast_sample_at(curvecast_view view, curvecast_target target,
                                                   const double* at, uint32_t count,
                                                   const curvecast_columns* out);

/* Many timed targets at the view's instant. With `statuses`, one that fails has its status there
 * and its row left alone, and the call succeeds. With NULL, the first such failure ends the call.
 */
CURVECAST_API curvecast_status curvecast_sample_targets(curvecast_view view,
                                                        const curvecast_target* targets,
                                                        uint32_t count,
                                                        const curvecast_columns* out,
                                                        curvecast_status* statuses);

/* A hold on all the movers of so many dimensions under a prefix, where "" means all. It leaves out
 * those that this version cannot evaluate. */
CURVECAST_API curvecast_status curvecast_create_movers(const char* prefix, int32_t dimensions,
                                                       curvecast_movers* movers);

typedef struct curvecast_rows {
  uint32_t count;
  /* Goes up whenever the rows stand for other names than before. */
  uint32_t version;
} curvecast_rows;

/* Samples them all at the view's instant, in order of name. This is the fastest way to move many,
 * and fastest without `orientation`, `travelled` and `done`. */
CURVECAST_API curvecast_status curvecast_sample_movers(curvecast_view view, curvecast_movers movers,
                                                       const curvecast_columns* out,
                                                       curvecast_rows* rows);

/* The name in a row of the last curvecast_sample_movers. It is good until the next. */
CURVECAST_API curvecast_status curvecast_get_mover_name(curvecast_movers movers, uint32_t row,
                                                        const char** name);

/* ---- Events --------------------------------------------------------------------------------- */

/* One pass of a marker. */
typedef struct curvecast_event {
  double server_ms;
  /* What its clock read then. */
  double time_ms;
  /* The index in `targets` of what played it, or -1 if it was found by the prefix. */
  int32_t target;
  uint32_t reserved;
  char name[CURVECAST_NAME_BYTES];
  char asset[CURVECAST_NAME_BYTES];
} curvecast_event;

typedef struct curvecast_event_query {
  /* Server time. The window is from just after this, up to and with the view's instant. */
  double from_ms;
  /* Every asset under this prefix, where "" means all. NULL means none. */
  const char* prefix;
  /* And these assets and instances. */
  const curvecast_target* targets;
  uint32_t target_count;
  /* Nonzero takes in `from_ms` itself, for the very first tick. */
  int32_t include_from;
} curvecast_event_query;

/* The markers that fire in a window, in order of time. Each pass fires exactly once, however time
 * is cut into windows. A target fires nothing while its asset is missing. A marker at the very
 * start of an instance is in the window that ends there, so start instances before you ask. */
CURVECAST_API curvecast_status curvecast_get_events(curvecast_view view,
                                                    const curvecast_event_query* query,
                                                    curvecast_event* events, uint32_t capacity,
                                                    uint32_t* count);

/* ---- Cameras -------------------------------------------------------------------------------- */

enum {
  CURVECAST_CAMERA_FREE = 0,
  CURVECAST_CAMERA_X_LOCKED = 1,
  CURVECAST_CAMERA_Y_LOCKED = 2,
  CURVECAST_CAMERA_PLATFORM_LOCKED = 3
};

/* What the camera follows, at one instant of any clock. */
typedef struct curvecast_camera_subject {
  double time_ms;
  /* Its centre, and its width and height. */
  double position[2];
  double size[2];
  int32_t airborne;
} curvecast_camera_subject;

/* All that a camera remembers. It stays good when the rig is edited. Zero it to start, or to cut,
 * as on a respawn: the next step then puts it at rest on its subject. */
typedef struct curvecast_camera {
  /* The view's corner of least x and y: subtract it to draw. */
  double corner[2];
  /* Where to draw the subject's centre, from `corner`. */
  double subject_on_screen[2];
  /* The centre of the box, and `corner` before snapping. */
  double box[2];
  double smooth_corner[2];
  double last_direction[2];
  curvecast_camera_subject subject;
  /* You may set this between steps. */
  int32_t mode;
  int32_t started;
  /* The view's size, as a multiple of the rig's `view_size`. It is 1 without `framing`. */
  double scale;
} curvecast_camera;

/* A trigger that fired. */
typedef struct curvecast_camera_switch {
  double time_ms;
  /* Its index in the rig, and the mode that it set. */
  uint32_t trigger;
  int32_t mode;
} curvecast_camera_switch;

/* Moves `camera` on to where it is once its subject has moved. With a `count` of NULL, the triggers
 * that fired are not reported. A failure leaves `camera` as it was. */
CURVECAST_API curvecast_status curvecast_step_camera(curvecast_view view, curvecast_target rig,
                                                     const curvecast_camera_subject* subject,
                                                     curvecast_camera* camera,
                                                     curvecast_camera_switch* switches,
                                                     uint32_t capacity, uint32_t* count);

/* The same for one or more subjects. It follows the box around them, at the time of the first. */
CURVECAST_API curvecast_status curvecast_step_camera_on_group(
    curvecast_view view, curvecast_target rig, const curvecast_camera_subject* subjects,
    uint32_t subject_count, curvecast_camera* camera, curvecast_camera_switch* switches,
    uint32_t capacity, uint32_t* count);

/* What a 3D camera shows. */
typedef struct curvecast_shot {
  double position[3];
  /* The orientation (x, y, z, w) turns +Z to `direction`, the way that it looks, and +Y to `up`. */
  double direction[3];
  double up[3];
  double orientation[4];
  /* The vertical field of view, in radians. */
  double fov;
  /* Where it is on its rail. */
  double u;
  double distance;
} curvecast_shot;

/* A dolly at the view's instant. `look_at` is NULL, or x, y and z to look at in place of its own
 * subject. */
CURVECAST_API curvecast_status curvecast_get_shot(curvecast_view view, curvecast_target dolly,
                                                  const double* look_at, curvecast_shot* shot);

/* ---- Sequences ------------------------------------------------------------------------------ */

/* Your arrays. Leave NULL those that you do not want. They must not overlap. */
typedef struct curvecast_pose_arrays {
  /* A row for each node: 3 numbers, a quaternion (x, y, z, w), and 3 numbers. */
  void* translation;
  void* rotation;
  void* scale;
  /* 16 numbers a node, column by column. Only this shows shear from a parent's uneven scale. */
  void* matrix;
  /* 4 numbers for each property that places no node. Those past its dimensions are 0. */
  void* properties;
  /* What they hold: CURVECAST_DOUBLES or CURVECAST_FLOATS. */
  int32_t type;
  /* Nonzero gives places in the world. Otherwise each is relative to its node's parent. */
  int32_t world;
  /* How many rows they have room for. */
  uint32_t node_capacity;
  uint32_t property_capacity;
} curvecast_pose_arrays;

typedef struct curvecast_pose {
  /* On the sequence's timeline. */
  double time_ms;
  /* The live camera's vertical field of view, in radians. */
  double fov;
  /* The live camera's node, or -1 if there is none. It looks along its own -Z. */
  int32_t camera;
  int32_t done;
  uint32_t node_count;
  uint32_t property_count;
  /* A hash of all its curvecast_node and curvecast_property values, which is never 0. Read those
   * again when it changes. */
  uint64_t layout;
} curvecast_pose;

/* A sequence at the view's instant. `out` may be NULL. After CURVECAST_SHORT_BUFFER, `pose` is
 * filled in all the same. */
CURVECAST_API curvecast_status curvecast_get_pose(curvecast_view view, curvecast_target sequence,
                                                  const curvecast_pose_arrays* out,
                                                  curvecast_pose* pose);

/* In these two, `name` is good until the view is next set, or the target used with another. */
typedef struct curvecast_node {
  const char* name;
  /* A row, which may come after its own, or -1 at the top. */
  int32_t parent;
  int32_t is_camera;
} curvecast_node;

typedef struct curvecast_property {
  const char* name;
  /* The row of the node that has it. */
  int32_t node;
  /* How many numbers it has, 1 to 4. */
  int32_t dimensions;
} curvecast_property;

/* What a row of a pose stands for. CURVECAST_OUT_OF_RANGE past the last. */
CURVECAST_API curvecast_status curvecast_get_node(curvecast_view view, curvecast_target sequence,
                                                  uint32_t row, curvecast_node* node);
CURVECAST_API curvecast_status curvecast_get_property(curvecast_view view,
                                                      curvecast_target sequence, uint32_t row,
                                                      curvecast_property* property);

/* ---- Any other query ------------------------------------------------------------------------ */

/* Answers a call of QueryService, or Get, List or Diff, as the server would. `method` is its name
 * in service.proto, such as "FindRoute", and the bytes are its request. That request's moment
 * defaults to the view's. A reply may come to 256 MiB. curvecast.wasm answers only Measure, Get,
 * List, FindRoute and Rebase, and leaves the rest to curvecast-tools.wasm. */
CURVECAST_API curvecast_status curvecast_query(curvecast_view view, const char* method,
                                               const void* request, uint32_t size,
                                               curvecast_reply* reply);

/* How many messages a reply has. It is 1 unless the call streams. */
CURVECAST_API curvecast_status curvecast_count_reply(curvecast_reply reply, uint32_t* count);

CURVECAST_API curvecast_status curvecast_read_reply(curvecast_reply reply, uint32_t index,
                                                    void* buffer, uint32_t capacity,
                                                    uint32_t* size);

#ifdef __wasm__
/* Room in the module's memory for your arguments and arrays, aligned for any of them, or NULL. */
CURVECAST_API void* curvecast_allocate(uint32_t size);
CURVECAST_API void curvecast_free(void* memory);
#endif

/* NOLINTEND(readability-identifier-naming,modernize-*) */
#ifdef __cplusplus
}
#endif

#endif
