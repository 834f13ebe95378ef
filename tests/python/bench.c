/* The baseline of bench.py: each batch called from C, on the same handles and arrays. */

#include "curvecast.h"

/* Each returns the milliseconds that `turns` calls took, or -1. */

double time_sample_at(curvecast_view view, curvecast_target target, const double* at,
                      uint32_t count, const curvecast_columns* out, int turns) {
  const double start = curvecast_local_ms();
  while (turns-- > 0) {
    if (curvecast_sample_at(view, target, at, count, out) != CURVECAST_OK) return -1;
  }
  return curvecast_local_ms() - start;
}

double time_sample_targets(curvecast_view view, const curvecast_target* targets, uint32_t count,
                           const curvecast_columns* out, int turns) {
  const double start = curvecast_local_ms();
  while (turns-- > 0) {
    if (curvecast_sample_targets(view, targets, count, out, 0) != CURVECAST_OK) return -1;
  }
  return curvecast_local_ms() - start;
}

double time_sample_movers(curvecast_view view, curvecast_movers movers,
                          const curvecast_columns* out, int turns) {
  curvecast_rows rows;
  const double start = curvecast_local_ms();
  while (turns-- > 0) {
    if (curvecast_sample_movers(view, movers, out, &rows) != CURVECAST_OK) return -1;
  }
  return curvecast_local_ms() - start;
}
