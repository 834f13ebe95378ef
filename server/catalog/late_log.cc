#include "curvecast/server/catalog/late_log.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <utility>

#include "curvecast/core/world/sync/waiting.h"

namespace curvecast {
namespace {

constexpr int kMostLateInAProbe = 64;
constexpr size_t kMostPrefixBytes = 400;
constexpr uint32_t kLatePageSize = 1'000;
// Publishes wait while one batch is written.
constexpr size_t kLateBatch = 500;

bool IsPlausible(const v1::LateRevision& late, double now_ms) {
  // A replica's clock may be ahead.
  constexpr double kSlackMs = 60'000;
  return late.revision() > 0 && late.revision() <= INT64_MAX && late.effect_ms() >= 0 &&
         late.late_ms() >= 0 && late.effect_ms() + late.late_ms() <= now_ms + kSlackMs;
}

// A list that is too long becomes the one folder that holds it, so no more tokens see the record.
void SetPrefixes(const v1::LateReport& report, v1::LateRecord& record) {
  size_t bytes = 0;
  for (const std::string& prefix : report.prefixes()) bytes += 2 + prefix.size();
  if (bytes <= kMostPrefixBytes) {
    *record.mutable_prefixes() = report.prefixes();
    return;
  }
  ForEachFolderOf(FolderOf(report.prefixes(0)), [&](std::string_view folder) {
    const auto is_inside = [&](const std::string& prefix) { return IsUnder(prefix, folder); };
    if (record.prefixes().empty() && !folder.empty() &&
        std::ranges::all_of(report.prefixes(), is_inside))
      record.add_prefixes(std::string(folder));
  });
}

}  // namespace

LateLog::LateLog(Catalog& catalog, const LateLimits& limits)
    : catalog_(catalog), limits_(limits), thread_(std::bind_front(&LateLog::KeepFlushing, this)) {}

void LateLog::Add(const std::string& owner, const std::string& peer,
                  const v1::ProbeRequest& probe) {
  const v1::LateReport& report = probe.late();
  const auto is_prefix = [](const std::string& prefix) { return CheckPrefix(prefix).has_value(); };
  if (report.name().size() > kMaxNameBytes || !std::ranges::all_of(report.prefixes(), is_prefix))
    return;
  v1::LateRecord record;
  record.set_replica(report.name());
  record.set_replica_id(probe.watcher_id());
  SetPrefixes(report, record);
  record.set_peer(peer);
  if (probe.report().has_clock_error_ms() && std::isfinite(probe.report().clock_error_ms()))
    record.set_clock_error_ms(probe.report().clock_error_ms());

  constexpr double kHourMs = 3'600'000;
  const double now_ms = catalog_.NowMs();
  const std::lock_guard lock(mutex_);
  if (now_ms >= hour_ends_ms_) {
    hour_ends_ms_ = now_ms + kHourMs;
    offered_.clear();
  }
  for (int i = 0; i < std::min(report.revisions_size(), kMostLateInAProbe); ++i) {
    if (!IsPlausible(report.revisions(i), now_ms)) continue;
    if (waiting_.size() >= limits_.records_waiting ||
        ++offered_[owner] > limits_.records_per_owner_hour) {
      ++dropped_;
      continue;
    }
    *record.mutable_late() = report.revisions(i);
    record.mutable_late()->DiscardUnknownFields();  // They could be of any size.
    waiting_.push_back(record);
  }
}

Result<> LateLog::Flush() {
  const std::lock_guard flushing(flushing_);
  while (true) {
    std::unique_lock lock(mutex_);
    const auto count = static_cast<ptrdiff_t>(std::min(waiting_.size(), kLateBatch));
    if (count == 0) return {};
    const std::vector<v1::LateRecord> batch(waiting_.begin(), waiting_.begin() + count);
    lock.unlock();
    if (auto stored = catalog_.store().AddLate(batch, limits_.records_kept); !stored) return stored;
    lock.lock();
    waiting_.erase(waiting_.begin(), waiting_.begin() + count);
    // What has come meanwhile can wait, so that a stream of reports is not a stream of writes.
    if (batch.size() < kLateBatch) return {};
  }
}

void LateLog::KeepFlushing(const std::stop_token& stop) {
  constexpr int kRoundsBetweenWarnings = 60;
  bool running = true;
  for (int round = 1; running; round = (round + 1) % kRoundsBetweenWarnings) {
    running = SleepUnlessStopped(stop, std::chrono::seconds(1));
    // A store that is away would hold up the publishes that find it back, and the server's exit.
    const Result<> flushed = catalog_.Health().and_then([&] { return Flush(); });
    if (running && round != 0) continue;
    std::unique_lock lock(mutex_);
    const size_t dropped = std::exchange(dropped_, 0);
    const size_t waiting = waiting_.size();
    lock.unlock();
    if (dropped > 0) spdlog::warn("{} reports of late revisions were past the limits", dropped);
    if (!flushed && waiting > 0) {
      spdlog::warn("{} reports of late revisions are not stored: {}", waiting,
                   flushed.error().message);
    }
  }
}

Result<v1::ListLateResponse> LateLog::List(const v1::ListLateRequest& request) const {
  if (auto ok = CheckServerTime(request.from_ms()); !ok) return Forward(ok, "from_ms");
  if (auto ok = CheckServerTime(request.to_ms()); !ok) return Forward(ok, "to_ms");
  if (request.has_from_ms() && request.has_to_ms() && request.to_ms() < request.from_ms()) {
    return InvalidArgument("to_ms: must not be less than from_ms, {}, got {}", request.from_ms(),
                           request.to_ms());
  }
  uint64_t before = INT64_MAX;
  if (const std::string& token = request.page_token(); !token.empty()) {
    const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), before);
    if (error != std::errc() || end != token.data() + token.size())
      return InvalidArgument("page_token: must come from an earlier reply, got {}", Quoted(token));
  }
  const uint32_t page_size =
      request.page_size() == 0 ? kLatePageSize : std::min(request.page_size(), kLatePageSize);
  v1::ListLateResponse response;
  const auto add = [&](uint64_t number, v1::LateRecord record) {
    if (static_cast<uint32_t>(response.records_size()) == page_size) {
      response.set_next_page_token(std::to_string(number + 1));
    } else {
      *response.add_records() = std::move(record);
    }
  };
  if (auto read = catalog_.store().ReadLate(request, before, page_size + 1, add); !read)
    return Forward(read);
  return response;
}

}  // namespace curvecast
