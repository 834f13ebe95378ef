#include "curvecast/client/c/replica.h"

#include <algorithm>
#include <utility>

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/core/world/sync/pack.h"
#include "curvecast/core/world/sync/refusal.h"
#include "curvecast/core/world/sync/seal.h"

namespace curvecast::c {

Replica::Replica()
    : Mirror({.on_update = [this](const Update& update) { updates_.Add(update); }}) {}

Replica::Replica(LinkOptions options, std::function<double()> read_local_ms)
    : Mirror({options.history_ms, [this](const Update& update) { updates_.Add(update); },
              [this] { return NowForLateness(); }, read_local_ms != nullptr,
              options.watch.overlay()}),
      spread_(options.spread && !read_local_ms),
      read_local_ms_(std::move(read_local_ms)),
      link_(std::in_place, std::move(options), *this) {}

Result<> Replica::LoadPack(std::string_view bytes, double local_ms) {
  const auto pack = DecodePack(bytes);
  if (!pack) return Forward(pack);
  if (auto ok = CheckServerTime(pack->from_ms()); !ok) return Forward(ok, "from_ms");
  from_ms_ = pack->from_ms();
  opened_ms_ = latest_ms_ = local_ms;
  return Load(*pack);
}

Result<> Replica::SetPackClock(const v1::ClockOperation& operation, double server_ms) {
  if (link_) {
    return Fail(ErrorCode::kFailedPrecondition,
                "only a pack's clocks can be set here; publish instead");
  }
  const std::lock_guard lock(taking_);
  if (auto set = SetClock(operation, server_ms); !set) return set;
  welcome_.clear();
  is_between_commits_ = false;
  for (const auto& player : std::exchange(players_, {})) {
    if (const auto outbox = player.lock())
      outbox->End(
          {ErrorCode::kFailedPrecondition, "clocks that were set locally cannot be relayed"});
  }
  return {};
}

Result<ClockReading> Replica::Time(double local_ms) {
  const std::lock_guard lock(link_mutex_);
  if (!link_) {
    latest_ms_ = std::max(latest_ms_, local_ms);
    return ClockReading{from_ms_ + (latest_ms_ - opened_ms_)};
  }
  // A link that runs by itself stamps its probes with its own time, which must not run ahead.
  link_->MoveTo(read_local_ms_ ? std::min(local_ms, read_local_ms_()) : local_ms);
  if (auto reading = link_->ReadClock()) {
    reading->server_ms += std::max(0.0, local_ms - link_->now_ms());
    return *reading;
  }
  const Result<>& connection = link_->connection();
  return Fail(ErrorCode::kUnavailable, "the replica has not heard the time yet{}{}",
              connection ? "" : ": ", connection ? "" : connection.error().message);
}

std::optional<double> Replica::NowForLateness() {
  const std::lock_guard lock(link_mutex_);
  if (read_local_ms_) link_->MoveTo(read_local_ms_());
  const auto reading = link_->ReadClock();
  return reading ? std::optional(reading->server_ms) : std::nullopt;
}

curvecast_state Replica::State() {
  const auto newest = revision();
  const std::lock_guard lock(link_mutex_);
  return {.revision = newest.value_or(0),
          .late_revisions = late_revisions(),
          .ready = newest && (!link_ || link_->ReadClock()),
          .connected = newest && link_ && link_->connection(),
          .refused = link_ && IsRefusal(link_->connection()),
          .other_evaluator = !CheckEvaluator()};
}

Result<> Replica::Connection() {
  const std::lock_guard lock(link_mutex_);
  return link_ ? link_->connection() : Result<>();
}

Result<> Replica::NextStep(double local_ms,
                           const std::function<Result<>(const Link::Step&)>& take) {
  const std::lock_guard lock(link_mutex_);
  link_->MoveTo(local_ms);
  if (auto taken = take(link_->Peek(busy_)); !taken) return taken;
  link_->Pop();
  return {};
}

void Replica::Opened(uint32_t socket, double local_ms) {
  const std::lock_guard lock(link_mutex_);
  link_->MoveTo(local_ms);
  link_->Opened(socket);
}

void Replica::Closed(uint32_t socket, std::string_view reason, double local_ms) {
  const std::lock_guard lock(link_mutex_);
  link_->MoveTo(local_ms);
  link_->Closed(socket, reason);
}

Result<> Replica::Received(uint32_t socket, std::string_view bytes, double local_ms) {
  auto message = Unsealed(bytes);
  {
    const std::lock_guard lock(link_mutex_);
    link_->MoveTo(local_ms);
    const auto for_mirror = link_->Received(socket, message, local_ms);
    if (!for_mirror) return Forward(for_mirror);
    if (!*for_mirror) return {};
    busy_ = true;
  }
  const std::lock_guard lock(taking_);
  PassOn(message->watch());
  if (spread_) {
    Queue(std::move(*message->mutable_watch()));
    busy_ = true;
    return {};
  }
  Result<> fed = Feed(message->watch());
  if (!fed) RestartLink(fed.error());
  busy_ = false;
  return fed;
}

Result<bool> Replica::WorkOn(double local_ms) {
  if (!spread_) return false;
  {
    const std::lock_guard lock(link_mutex_);
    link_->MoveTo(local_ms);
  }
  const std::lock_guard lock(taking_);
  Result<bool> more = Work();
  if (!more) RestartLink(more.error());
  busy_ = more.value_or(false);
  return more;
}

void Replica::Abandon(std::string_view reason) {
  const std::lock_guard lock(taking_);
  DropQueued();
  welcome_.clear();
  is_between_commits_ = false;
  RestartLink({ErrorCode::kDataLoss, std::string(reason)});
  busy_ = false;
}

void Replica::RestartLink(const Error& reason) {
  const std::lock_guard lock(link_mutex_);
  link_->Restart(reason);
}

void Replica::PassOn(const v1::WatchResponse& message) {
  constexpr size_t kMostTrifles = 1'000;
  const v1::Commit& commit = message.commit();
  is_between_commits_ = message.has_settled_ms() && !message.more();
  const bool is_trifle = is_between_commits_ && !message.snapshot() && !message.continues() &&
                         commit.puts().empty() && commit.deletes().empty();
  if (!is_trifle || ++trifles_ > kMostTrifles) welcome_.clear();
  std::erase_if(players_, [](const auto& player) { return player.expired(); });
  if (players_.empty() && welcome_.empty()) return;
  const Outbox::Letter letter = Outbox::LetterOf(message);
  if (!welcome_.empty()) welcome_.push_back(letter);
  for (const auto& player : players_) {
    if (const auto outbox = player.lock()) outbox->Add(letter);
  }
}

Result<bool> Replica::TryToAdmit(const std::shared_ptr<Outbox>& outbox, const v1::Cursor& has) {
  if (!taking_.try_lock()) return false;
  const std::lock_guard lock(taking_, std::adopt_lock);
  History history;
  const auto own = cursor();
  if (is_between_commits_ && !busy_ && own && own->revision() == has.revision() &&
      own->commit_id() == has.commit_id() && has.commit_id() != 0 && ReadHistory(0, history)) {
    v1::WatchResponse bookmark;
    bookmark.set_revision(has.revision());
    bookmark.set_settled_ms(history.settled_ms);
    outbox->AddFirst(Outbox::LetterOf(bookmark));
  } else {
    if (auto made = welcome_.empty() ? MakeWelcome() : Result<>(); !made) return Forward(made);
    for (const Outbox::Letter& letter : welcome_) outbox->AddFirst(letter);
  }
  std::erase_if(players_, [](const auto& player) { return player.expired(); });
  players_.push_back(outbox);
  return true;
}

Result<> Replica::MakeWelcome() {
  std::vector<Outbox::Letter> letters;
  auto made = Relay([&](const v1::WatchResponse& message) {
    letters.push_back(Outbox::LetterOf(message));
    return Result<>();
  });
  if (made) welcome_ = std::move(letters);
  trifles_ = 0;
  return made;
}

}  // namespace curvecast::c
