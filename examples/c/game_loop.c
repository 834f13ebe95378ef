/* A game loop that follows a server's 2D movers, and prints where they are on each tick.
 *
 *   game_loop URL FOLDER [CLOCK]
 *
 * From the top of an unpacked package:
 *
 *   cc -I. examples/c/game_loop.c -L. -lcurvecast -lm -Wl,-rpath,'$ORIGIN' -o game_loop
 *   x86_64-w64-mingw32-gcc -I. examples/c/game_loop.c curvecast.lib -o game_loop.exe */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "curvecast.h"

#ifdef _WIN32
#include <windows.h>
static void sleep_ms(int duration_ms) { Sleep((DWORD)duration_ms); }
#else
#include <poll.h>
static void sleep_ms(int duration_ms) { poll(NULL, 0, duration_ms); }
#endif

enum { TICK_MS = 100, MOST_MOVERS = 1000 };

static void must(curvecast_status status) {
  if (status == CURVECAST_OK) return;
  fprintf(stderr, "%s\n", curvecast_error());
  exit(1);
}

/* Waits for the next whole multiple of TICK_MS in server time, so that every machine samples the
 * same instants. */
static double await_tick(curvecast_replica replica, double last_ms) {
  for (;;) {
    curvecast_time now;
    must(curvecast_get_time(replica, curvecast_local_ms(), &now));
    const double tick_ms = floor(now.server_ms / TICK_MS) * TICK_MS;
    if (tick_ms > last_ms) return tick_ms;
    sleep_ms((int)ceil(tick_ms + TICK_MS - now.server_ms));
  }
}

static void print_news(curvecast_replica replica, int* was_connected) {
  const int connected = curvecast_check_connection(replica) == CURVECAST_OK;
  if (connected != *was_connected) printf("# %s\n", connected ? "connected" : curvecast_error());
  *was_connected = connected;

  curvecast_update update;
  while (curvecast_next_update(replica, &update) == CURVECAST_OK && update.found) {
    printf("# revision %.0f changes %u%s\n", (double)update.revision, (unsigned)update.change_count,
           update.late ? ", and came late" : "");
    for (uint32_t i = 0; i < update.problem_count; ++i) printf("# %s\n", update.problems[i]);
  }
}

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    fprintf(stderr, "Usage: game_loop URL FOLDER [CLOCK], as in http://127.0.0.1:7421 circuit\n");
    return 2;
  }
  const char* clock = argc == 4 ? argv[3] : NULL;
  const char* prefixes[] = {argv[2], clock};
  const curvecast_options options = {.url = argv[1],
                                     .token = getenv("CURVECAST_TOKEN"),
                                     .name = "game loop",
                                     .prefixes = prefixes,
                                     .prefix_count = clock ? 2 : 1};
  curvecast_replica replica;
  must(curvecast_connect(&options, &replica));
  must(curvecast_wait_until_ready(replica, 10000));

  curvecast_view view;
  curvecast_movers movers;
  must(curvecast_create_view(&view));
  must(curvecast_create_movers(argv[2], 2, &movers));
  static double positions[MOST_MOVERS][2];
  const curvecast_columns columns = {
      .position = positions, .dimensions = 2, .capacity = MOST_MOVERS};

  curvecast_time start;
  must(curvecast_get_time(replica, curvecast_local_ms(), &start));
  int connected = 0;
  for (double tick_ms = start.server_ms;;) {
    tick_ms = await_tick(replica, tick_ms);
    print_news(replica, &connected);
    curvecast_rows rows;
    must(curvecast_set_view(view, replica, tick_ms, clock, (curvecast_view){0}));
    must(curvecast_sample_movers(view, movers, &columns, &rows));
    for (uint32_t row = 0; row < rows.count; ++row) {
      const char* name;
      must(curvecast_get_mover_name(movers, row, &name));
      printf("%.0f %.17g %.17g %s\n", tick_ms, positions[row][0], positions[row][1], name);
    }
    if (fflush(stdout) != 0) return 0;
  }
}
