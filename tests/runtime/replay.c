/* Feeds a recorded watch to a link, and prints the bits of what it samples. replay_wasm.js does the
 * same with the WebAssembly build.
 *
 *   replay FILE NAME...
 *
 * The file is a row of records. Each has a double and a 32-bit size, and then that many bytes. If
 * the double is 0 they are a message, and otherwise they name the clock of a tick at that time. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "curvecast.h"

static void must(curvecast_status status) {
  if (status == CURVECAST_OK) return;
  fprintf(stderr, "%s\n", curvecast_error());
  exit(1);
}

static void print_bits(const double* numbers, size_t count) {
  const unsigned char* bytes = (const unsigned char*)numbers;
  for (size_t i = 0; i < count * sizeof(double); ++i) printf("%02x", bytes[i]);
  printf(" ");
}

/* Returns the watch's socket. */
static uint32_t open_sockets(curvecast_replica replica) {
  uint32_t watch = 0;
  char buffer[1024];
  curvecast_step step;
  do {
    must(curvecast_link_step(replica, 0, buffer, sizeof(buffer), &step));
    if (step.action == CURVECAST_OPEN && !step.for_probes) watch = step.socket;
    if (step.action == CURVECAST_OPEN) must(curvecast_link_opened(replica, step.socket, 0));
  } while (step.action != CURVECAST_WAIT);
  return watch;
}

/* As instancesFrom in recorded.test.js. */
static curvecast_target start_shunter(curvecast_view view) {
  curvecast_stamp stamp;
  curvecast_target shunter;
  must(curvecast_get_stamp(view, &stamp));
  const curvecast_instance_options options = {.start = 3, .from = CURVECAST_FROM_DISTANCE};
  const curvecast_steering turn_off = {.spline = "rail/siding"};
  const curvecast_steering back_up = {.rate = -0.5,
                                      .ramp_ms = 900,
                                      .time_ms = stamp.time_ms + 1500,
                                      .given = CURVECAST_STEER_RATE | CURVECAST_STEER_TIME};
  must(curvecast_start_instance(view, "rail/shunter", &options, &shunter));
  must(curvecast_steer_instance(view, shunter, &turn_off));
  must(curvecast_steer_instance(view, shunter, &back_up));
  return shunter;
}

static curvecast_target start_scene(curvecast_view view) {
  const curvecast_instance_options options = {
      .rate = 0.9, .scale = 1.5, .rotation = {0, 0.6, 0, 0.8}, .translation = {7, 8, 9}};
  curvecast_target scene;
  must(curvecast_start_instance(view, "scene", &options, &scene));
  return scene;
}

/* Each of the scene's properties has one number. */
static void print_pose(curvecast_view view, curvecast_target scene, int32_t world) {
  enum { ROWS = 4 };
  double translation[3 * ROWS], rotation[4 * ROWS], scale[3 * ROWS], matrix[16 * ROWS];
  double properties[4 * ROWS];
  const curvecast_pose_arrays out = {translation,       rotation, scale, matrix, properties,
                                     CURVECAST_DOUBLES, world,    ROWS,  ROWS};
  curvecast_pose pose;
  must(curvecast_get_pose(view, scene, &out, &pose));
  print_bits((const double[]){pose.time_ms, pose.fov}, 2);
  print_bits(translation, 3 * (size_t)pose.node_count);
  print_bits(rotation, 4 * (size_t)pose.node_count);
  print_bits(scale, 3 * (size_t)pose.node_count);
  print_bits(matrix, 16 * (size_t)pose.node_count);
  for (size_t row = 0; row < pose.property_count; ++row) print_bits(&properties[4 * row], 1);
}

int main(int argc, char** argv) {
  enum { MOST = 16 };
  FILE* file = argc > 1 && argc - 2 <= MOST ? fopen(argv[1], "rb") : NULL;
  if (!file) return 2;
  const curvecast_options options = {.spread = 1};
  curvecast_replica replica;
  curvecast_view view;
  curvecast_movers movers;
  curvecast_target targets[MOST];
  curvecast_target dolly;
  curvecast_target scene;
  curvecast_target shunter = {0};
  curvecast_target placed = {0};
  must(curvecast_create_target("scene", &scene));
  must(curvecast_create_target("rail/dolly", &dolly));
  must(curvecast_open_link(&options, &replica));
  must(curvecast_create_view(&view));
  must(curvecast_create_movers("", 3, &movers));
  for (int i = 2; i < argc; ++i) must(curvecast_create_target(argv[i], &targets[i - 2]));
  const uint32_t watch = open_sockets(replica);

  static char bytes[4 << 20];
  double tick_ms;
  uint32_t size;
  while (fread(&tick_ms, sizeof(tick_ms), 1, file) && fread(&size, sizeof(size), 1, file)) {
    if (size >= sizeof(bytes) || fread(bytes, 1, size, file) != size) return 2;
    if (tick_ms == 0) {
      must(curvecast_link_received(replica, watch, bytes, size, 0));
      for (int32_t more = 1; more;) must(curvecast_work(replica, 0, &more));
      continue;
    }
    bytes[size] = 0;
    must(curvecast_set_view(view, replica, tick_ms, bytes, (curvecast_view){0}));
    for (int i = 2; i < argc; ++i) {
      curvecast_description asset;
      double value[4];
      must(curvecast_describe(view, targets[i - 2], &asset));
      must(curvecast_get_value(view, targets[i - 2], value, asset.dimensions));
      print_bits(value, (size_t)asset.dimensions);
    }
    double positions[3 * MOST];
    double velocities[3 * MOST];
    double travelled[MOST];
    const curvecast_columns out = {.position = positions,
                                   .velocity = velocities,
                                   .travelled = travelled,
                                   .dimensions = 3,
                                   .capacity = MOST};
    curvecast_rows rows;
    must(curvecast_sample_movers(view, movers, &out, &rows));
    print_bits(positions, 3 * (size_t)rows.count);
    print_bits(velocities, 3 * (size_t)rows.count);
    print_bits(travelled, rows.count);
    curvecast_shot shot;
    must(curvecast_get_shot(view, dolly, NULL, &shot));
    print_bits((const double*)&shot, 14);
    print_pose(view, scene, 0);
    if (size == 0) {
      if (shunter.id == 0) shunter = start_shunter(view);
      curvecast_motion motion;
      must(curvecast_get_motion(view, shunter, &motion));
      motion.position[3] = motion.travelled;
      print_bits(motion.position, 4);
      if (placed.id == 0) placed = start_scene(view);
      print_pose(view, placed, 1);
    }
    printf("\n");
  }
  return 0;
}
