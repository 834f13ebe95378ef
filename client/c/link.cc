#include "curvecast/client/c/link.h"

#include <algorithm>
#include <bit>
#include <random>
#include <utility>

#include "curvecast/client/c/boundary.h"
#include "curvecast/core/version.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/sync/refusal.h"
#include "curvecast/core/world/sync/token.h"

namespace curvecast::c {
namespace {

constexpr double kFirstBackoffMs = 50;
constexpr double kLongestBackoffMs = 1'000;
// A node from which nothing comes for this long is given up. With others to go to, sooner.
constexpr double kNodePatienceMs = 5'000;
constexpr double kFailoverPatienceMs = 2'000;
// The same for one socket, while the other is alive. It doubles each time that it runs out, since
// on a slow line one message of a snapshot can take longer.
constexpr double kSocketPatienceMs = 10'000;

// The last steps of SplitMix64.
uint64_t Scrambled(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

Error ErrorOf(const v1::Problem& problem) {
  const bool known = problem.code() > CURVECAST_OK && problem.code() <= CURVECAST_UNAUTHENTICATED;
  return {known ? static_cast<ErrorCode>(problem.code()) : ErrorCode::kUnknown, problem.message()};
}

}  // namespace

Result<LinkOptions> LinkOptions::Read(const curvecast_options* options) {
  if (options == nullptr) return IsNull("options");
  auto nodes = ReadSyncUrls(options->url != nullptr ? options->url : "");
  if (!nodes) return Forward(nodes);
  LinkOptions read{.nodes = std::move(*nodes), .spread = options->spread != 0};

  read.token = Trimmed(options->token != nullptr ? options->token : "");
  if (auto ok = read.token.empty() ? Result<>() : CheckToken(read.token); !ok)
    return Forward(ok, "token");
  const auto name = TextAt(options->name, "name");
  if (!name) return Forward(name);
  read.watch.set_name(*name);
  const char* overlay = options->overlay != nullptr ? options->overlay : "";
  if (auto ok = CheckPrefix(overlay); !ok) return Forward(ok, "overlay");
  read.watch.set_overlay(overlay);
  read.watch.set_watcher_id(options->seed);
#ifndef __wasm__
  if (options->seed == 0) {
    std::random_device device;
    read.watch.set_watcher_id(uint64_t{device()} << 32 | device());
  }
#endif

  if (options->prefixes == nullptr && options->prefix_count > 0) return IsNull("prefixes");
  for (uint32_t i = 0; i < options->prefix_count; ++i) {
    const char* prefix = options->prefixes[i];
    if (auto ok = prefix != nullptr ? CheckPrefix(prefix) : IsNull("prefix"); !ok)
      return Forward(ok, fmt::format("prefixes[{}]", i));
    read.watch.add_prefixes(prefix);
  }
  if (!(options->history_ms >= 0 && std::isfinite(options->history_ms)))
    return InvalidArgument("history_ms: must be finite and 0 or more, got {}", options->history_ms);
  read.history_ms = options->history_ms > 0 ? options->history_ms : MirrorOptions().history_ms;
  return read;
}

Link::Link(LinkOptions options, const Mirror& mirror)
    : options_(std::move(options)),
      mirror_(mirror),
      connection_(
          Fail(ErrorCode::kUnavailable, "no answer yet from {}", options_.nodes[0].Text())) {}

void Link::MoveTo(double local_ms) {
  now_ms_ = std::max(now_ms_, local_ms);
  if (resumption_) return;
  id_ = options_.watch.watcher_id();
  if (id_ == 0) {
    id_ = Scrambled(std::bit_cast<uint64_t>(local_ms) +
                    std::hash<std::string>()(options_.watch.name())) |
          1;
  }
  v1::WatchRequest request = options_.watch;
  request.set_watcher_id(id_);
  request.set_patches(true);
  resumption_.emplace(std::move(request), options_.history_ms, options_.nodes.size() > 1);
}

const Link::Step& Link::Peek(bool busy) {
  if (steps_.empty()) Plan(busy);
  return steps_.empty() ? wait_ : steps_.front();
}

void Link::Pop() {
  if (!steps_.empty()) steps_.pop_front();
}

void Link::Plan(bool busy) {
  // A host that was frozen, as by a debugger, has not looked at its sockets meanwhile.
  const double overslept_ms = std::max(0.0, now_ms_ - wait_.step.wake_ms - 500);
  for (Socket* socket : {&watch_, &probes_})
    socket->heard_ms = std::min(now_ms_, socket->heard_ms + overslept_ms);
  if (busy) watch_.heard_ms = now_ms_;

  if (watch_.id != 0 && now_ms_ >= GiveUpMs()) {
    if (std::max(watch_.heard_ms, probes_.heard_ms) > now_ms_ - kFailoverPatienceMs) ++silences_;
    Restart({ErrorCode::kUnavailable, options_.nodes[node_].Text() + " does not answer"});
  }
  if (watch_.id == 0 && now_ms_ >= retry_ms_) {
    Open(watch_);
    Open(probes_);
  }
  if (watch_.open && !watch_.has_sent && !busy) {
    v1::SyncRequest request;
    *request.mutable_watch() = resumption_->Begin(mirror_.cursor(), now_ms_);
    sequence_ = 0;
    Send(watch_, std::move(request));
  }
  // By itself, so that no other step comes between its time and its leaving.
  if (steps_.empty() && probes_.open && now_ms_ >= clock_.next_probe_ms()) SendProbe();

  double& wake_ms = wait_.step.wake_ms;
  wake_ms = watch_.id != 0 ? GiveUpMs() : retry_ms_;
  if (probes_.open) wake_ms = std::min(wake_ms, clock_.next_probe_ms());
  if (watch_.open && !watch_.has_sent) wake_ms = std::min(wake_ms, now_ms_ + kFirstBackoffMs);
}

double Link::GiveUpMs() const {
  const auto [earlier_ms, later_ms] = std::minmax(watch_.heard_ms, probes_.heard_ms);
  return std::min(later_ms + (options_.nodes.size() > 1 ? kFailoverPatienceMs : kNodePatienceMs),
                  earlier_ms + kSocketPatienceMs * (1 << std::min(silences_, 4)));
}

void Link::Open(Socket& socket) {
  socket = {.id = ++last_socket_, .heard_ms = now_ms_};
  steps_.push_back(
      {{CURVECAST_OPEN, socket.id, 0, &socket == &probes_ ? 1 : 0}, options_.nodes[node_].Text()});
}

void Link::Send(Socket& socket, v1::SyncRequest request) {
  if (!std::exchange(socket.has_sent, true)) request.set_token(options_.token);
  steps_.push_back({{CURVECAST_SEND, socket.id}, request.SerializeAsString()});
}

void Link::SendProbe() {
  v1::SyncRequest request;
  request.mutable_probe()->set_watcher_id(id_);
  v1::WatcherReport& report = *request.mutable_probe()->mutable_report();
  report.set_revision(mirror_.revision().value_or(0));
  report.set_late_revisions(mirror_.late_revisions());
  report.set_evaluator_version(kEvaluatorVersion);
  if (const auto reading = ReadClock()) report.set_clock_error_ms(reading->error_ms);
  request.set_probe_id(clock_.Send(now_ms_));
  if (late_heard_ != mirror_.late_revisions()) {
    v1::LateReport& late = *request.mutable_probe()->mutable_late();
    late.set_name(options_.watch.name());
    *late.mutable_prefixes() = options_.watch.prefixes();
    const uint64_t sent = mirror_.ReportLate(late_heard_, late);
    if (std::exchange(late_sent_, sent) != sent) late_probe_ = request.probe_id();
  }
  Send(probes_, std::move(request));
}

Link::Socket* Link::Find(uint32_t id) {
  if (id == 0) return nullptr;
  return id == watch_.id ? &watch_ : id == probes_.id ? &probes_ : nullptr;
}

void Link::Opened(uint32_t socket) {
  Socket* found = Find(socket);
  if (found == nullptr || std::exchange(found->open, true)) return;
  found->heard_ms = now_ms_;
  if (found == &probes_) clock_.BeginBurst(now_ms_);
}

void Link::Closed(uint32_t socket, std::string_view reason) {
  Socket* found = Find(socket);
  if (found == nullptr) return;
  const char* what = found->open ? "lost the connection to" : "cannot connect to";
  *found = {};
  std::erase_if(steps_, [&](const Step& step) { return step.step.socket == socket; });
  Restart({ErrorCode::kUnavailable, fmt::format("{} {}{}{}", what, options_.nodes[node_].Text(),
                                                reason.empty() ? "" : ": ", reason)});
}

Result<bool> Link::Received(uint32_t socket, const Result<v1::SyncResponse>& message,
                            double arrived_ms) {
  Socket* found = Find(socket);
  if (found == nullptr) return false;
  if (!message) {
    if (found == &watch_) Restart(message.error());
    return Forward(message);
  }
  found->heard_ms = now_ms_;
  if (message->has_problem()) {
    Restart(ErrorOf(message->problem()));
  } else if (found == &probes_ && message->has_probe()) {
    clock_.Take(*message, arrived_ms, now_ms_);
    if (message->probe_id() >= late_probe_) late_heard_ = late_sent_;
    if (connection_) failures_ = silences_ = 0;
  } else if (found == &watch_ && message->has_watch()) {
    return TakeWatch(*message);
  }
  return false;
}

Result<bool> Link::TakeWatch(const v1::SyncResponse& message) {
  if (message.sequence() != ++sequence_) {
    const Failure lost = Fail(ErrorCode::kDataLoss,
                              "message {} of the watch came in place of {}; its channel must be "
                              "reliable and ordered",
                              message.sequence(), sequence_);
    Restart(lost.value());
    return lost;
  }
  if (!message.watch().has_settled_ms()) return true;
  if (auto lively = resumption_->Settled(message.watch().settled_ms(), now_ms_); !lively) {
    Restart(lively.error());
    return true;
  }
  connection_ = {};
  return true;
}

void Link::Restart(const Error& reason) {
  for (Socket* socket : {&watch_, &probes_}) {
    const uint32_t id = std::exchange(*socket, {}).id;
    const auto is_own = [&](const Step& step) { return step.step.socket == id; };
    const auto first = std::ranges::find_if(steps_, is_own);
    const bool host_knows = first == steps_.end() || first->step.action != CURVECAST_OPEN;
    std::erase_if(steps_, is_own);
    if (id != 0 && host_knows) steps_.push_back({{CURVECAST_CLOSE, id}});
  }
  resumption_->Ended(reason);
  connection_ = Failure(reason);

  // Every node gets a try before the wait grows. It is spread, so that replicas come back singly.
  const int rounds = std::min<int>(failures_++ / static_cast<int>(options_.nodes.size()), 8);
  const double backoff_ms = IsRefusal(connection_)
                                ? 2 * kLongestBackoffMs
                                : std::min(kFirstBackoffMs * (1 << rounds), kLongestBackoffMs);
  const double share = static_cast<double>(Scrambled(id_ + last_socket_) % 512) / 1024;
  retry_ms_ = now_ms_ + backoff_ms * (1 - share);
  node_ = (node_ + 1) % options_.nodes.size();
}

}  // namespace curvecast::c
