#pragma once

#include <string>

#include "curvecast/core/world/publish/audience.h"
#include "curvecast/core/world/publish/draft.h"
#include "curvecast/core/world/publish/run_deriver.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast {

// A catalog in memory whose time is set by hand. It starts at server time 0.
struct TestWorld {
  // Publishes a request in text format, to take effect after its lead.
  Result<v1::Commit> Publish(const std::string& text) {
    const auto request = Parse<v1::PublishRequest>(text);
    const SnapshotPtr earlier =
        request.has_rollback() ? timeline.AtRevision(request.rollback().revision()) : nullptr;
    const auto draft = Draft::Create(timeline.newest(), request, earlier);
    if (!draft) return Forward(draft);
    const Applied applied =
        draft->Apply(timeline.newest()->revision() + 100, now_ms, now_ms + request.lead_ms());
    const SnapshotPtr before = timeline.newest();
    timeline.Append(applied.snapshot);
    const Delivery sent = Must(everything.Difference(history(), *before, *applied.snapshot));
    mirrored.Append(mirrored.newest()->After(applied.snapshot->header(), sent.puts));
    v1::Commit commit = applied.snapshot->header();
    for (const EntryPtr& put : applied.puts) *commit.add_puts() = put->stored();
    return commit;
  }

  [[nodiscard]] History history() const {
    return {std::make_shared<Timeline>(timeline), now_ms, now_ms, nullptr, runs};
  }

  // The same as a replica has it that follows everything, and the overlay "ann".
  [[nodiscard]] History replica_history() const {
    return {std::make_shared<Timeline>(mirrored), now_ms, now_ms};
  }

  double now_ms = 0;
  Timeline timeline{Snapshot().After(FirstCommit(1, 0))};
  Timeline mirrored = timeline;
  std::shared_ptr<const RunSource> runs = std::make_shared<RunDeriver>();
  Audience everything{{}, true, "ann"};
};

}  // namespace curvecast
