// The part of Mirror that any thread may call: its views, and its reports of itself.

#include <cmath>
#include <utility>

#include "curvecast/core/version.h"
#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/v1/probe.pb.h"

namespace curvecast {

Mirror::Shown Mirror::Read() const {
  const std::lock_guard lock(showing_);
  return shown_;
}

Result<View> Mirror::At(double server_ms) const {
  v1::Moment moment;
  moment.set_server_ms(server_ms);
  return At(moment);
}

Result<View> Mirror::At(const v1::Moment& moment) const {
  if (!moment.has_server_ms()) return InvalidArgument("moment.server_ms: is required");
  History history;
  if (auto ok = ReadHistory(moment.server_ms(), history); !ok) return Forward(ok);
  return internal::ViewState::Create(std::move(history), moment, rosters_);
}

Result<> Mirror::ReadHistory(double server_ms, History& history) const {
  Shown shown = Read();
  if (!shown.timeline)
    return Fail(ErrorCode::kUnavailable, "the replica has not received the catalog yet");
  history.timeline = std::move(shown.timeline);
  history.now_ms = server_ms;
  if (history.defaults.overlay() != options_.overlay)
    history.defaults.set_overlay(options_.overlay);
  history.settled_ms = shown.settled_ms;
  history.earliest_ms =
      shown.settled_ms == kAlwaysSettled ? -HUGE_VAL : shown.settled_ms - options_.history_ms;
  return {};
}

std::optional<v1::Cursor> Mirror::cursor() const {
  const Shown shown = Read();
  if (!shown.timeline) return std::nullopt;
  v1::Cursor cursor;
  cursor.set_revision(shown.timeline->newest()->revision());
  cursor.set_commit_id(shown.timeline->newest()->header().commit_id());
  return cursor;
}

std::optional<uint64_t> Mirror::revision() const {
  const auto position = cursor();
  return position ? std::optional(position->revision()) : std::nullopt;
}

uint64_t Mirror::late_revisions() const { return Read().late_revisions; }

uint64_t Mirror::ReportLate(uint64_t reported, v1::LateReport& report) const {
  constexpr int kMostInAProbe = 64;
  const std::lock_guard lock(showing_);
  const uint64_t count = shown_.late_revisions;
  // The oldest place in the ring may hold one that is not counted yet.
  if (count - reported >= late_.size()) reported = count - late_.size() + 1;
  while (reported < count && report.revisions_size() < kMostInAProbe) {
    const Late& late = late_[reported++ % late_.size()];
    v1::LateRevision& added = *report.add_revisions();
    added.set_revision(late.revision);
    added.set_effect_ms(late.effect_ms);
    added.set_late_ms(late.late_ms);
  }
  return reported;
}

Result<> Mirror::CheckEvaluator() const {
  const uint32_t source = source_evaluator_;
  if (source == 0 || source == kEvaluatorVersion) return {};
  return Fail(
      ErrorCode::kFailedPrecondition,
      "the assets come from evaluator version {} and this program has {}, so answers may differ",
      source, kEvaluatorVersion);
}

}  // namespace curvecast
