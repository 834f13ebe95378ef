#include "curvecast/server/catalog/status.h"

#include "curvecast/core/version.h"

namespace curvecast {

Result<v1::GetStatusResponse> GetStatus(const Catalog& catalog, const Watchers& watchers) {
  const auto oldest = catalog.OldestRevision();
  if (!oldest) return Forward(oldest);
  const History history = catalog.Read();
  v1::GetStatusResponse response;
  *response.mutable_stamp() = history.StampFor(*history.timeline->newest(), {});
  response.set_oldest_revision(*oldest);
  response.set_evaluator_version(kEvaluatorVersion);
  response.set_clock_error_ms(catalog.ClockErrorMs());
  if (const Result<> health = catalog.Health(); !health) {
    response.set_store_problem(health.error().message);
  }
  watchers.CopyTo(*response.mutable_watchers());
  return response;
}

}  // namespace curvecast
