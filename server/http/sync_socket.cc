#include "curvecast/server/http/sync_socket.h"

#include <utility>

#include "curvecast/core/world/sync/seal.h"
#include "curvecast/core/world/sync/token.h"
#include "curvecast/server/api/api.h"
#include "curvecast/server/http/limits.h"
#include "curvecast/server/http/sync_messages.h"
#include "curvecast/server/http/websocket.h"

namespace curvecast::http {
namespace {

// The client of a socket's calls.
class SyncCall final : public Call {
 public:
  // An empty `token` leaves the request's own header.
  SyncCall(const Exchange& exchange, std::string_view token, std::function<bool()> cancelled)
      : exchange_(exchange),
        authorization_(token.empty() ? "" : "Bearer " + std::string(token)),
        cancelled_(std::move(cancelled)) {}

  [[nodiscard]] std::string peer() const override { return exchange_.socket.peer(); }
  [[nodiscard]] bool cancelled() const override { return cancelled_(); }
  [[nodiscard]] std::optional<std::string_view> Header(std::string_view name) const override {
    if (name == kAuthorizationHeader && !authorization_.empty()) return authorization_;
    return exchange_.request.Header(name);
  }

 private:
  const Exchange& exchange_;
  const std::string authorization_;
  const std::function<bool()> cancelled_;
};

class SyncSocket {
 public:
  SyncSocket(const Exchange& exchange, std::string received)
      : exchange_(exchange),
        api_(exchange.api),
        seat_(exchange.socket.seat()),
        socket_(exchange.socket, std::move(received)) {}

  void Serve() {
    const Result<> ended = ServeCalls();
    seat_.EndStream();
    if (!ended) std::ignore = socket_.Send(Sealed(EncodeProblem(ended.error())));
    socket_.Close();
  }

 private:
  Result<> ServeCalls() {
    auto first = socket_.Receive(/*spared=*/false);
    if (!first) return Forward(first);
    const auto envelope = ReadEnvelope(first->bytes);
    if (!envelope) return Forward(envelope);
    if (envelope->is_watch) {
      SyncCall call(exchange_, envelope->token, [this] { return !AttendWatcher(); });
      return Watch(call, std::move(first->bytes));
    }
    SyncCall call(exchange_, envelope->token, [this] { return exchange_.socket.cancelled(); });
    auto answered = Probe(call, std::move(*first));
    while (answered) answered = NextProbe(call);
    return answered;
  }

  // Counts and meters one call, and gives `serve` its request.
  template <typename Work>
  Result<> Metered(const Route& route, const Call& call, std::string bytes, const Work& serve) {
    return api_.metrics().Count(*route.method->request, [&] {
      return api_.Metered(route, call, bytes.size(), [&] {
        // The bytes are freed here, since a watch lasts.
        const auto request = ParseSyncRequest(std::exchange(bytes, {}), api_.limits());
        return request.and_then(serve);
      });
    });
  }

  // Either kind of socket counts as a stream from its first admitted request on.
  Result<> AdmitAndRun(const Route& route, Call& call, const Message& request,
                       const MessageSink& sink) {
    if (auto ok = api_.Admit(route, call, request); !ok) return ok;
    if (!std::exchange(admitted_, true)) {
      if (auto ok = seat_.BeginStream(); !ok) return ok;
    }
    return api_.Run(route, call, request, sink);
  }

  Result<> Watch(Call& call, std::string bytes) {
    static const Route& route = *FindRoute("Watch");
    uint64_t sequence = 0;
    const MessageSink send = [&](const Message& piece) {
      std::string encoded = EncodeWatchPiece(static_cast<const v1::WatchResponse&>(piece));
      return socket_.Send(Sealed(std::move(encoded), ++sequence), kWatchBytes).and_then([&] {
        return AttendWatcher();
      });
    };
    return Metered(route, call, std::move(bytes), [&](const v1::SyncRequest& request) -> Result<> {
      auto ended = AdmitAndRun(route, call, request.watch(), send);
      if (ended || ended.error().code != ErrorCode::kCancelled) return ended;
      if (!attended_) return attended_;
      // A watch that waits for memory gives up in this way.
      return seat_.stopping() ? ServerStopping() : ended;
    });
  }

  // A watch does not wait on its socket, so it looks after each message, and whenever it asks
  // whether it is cancelled. That is at least four times a second.
  Result<> AttendWatcher() {
    if (!attended_) return attended_;
    attended_ = socket_.Poll().and_then([](bool has_message) -> Result<> {
      if (!has_message) return {};
      return InvalidArgument("a socket with a watch takes no other request; open another");
    });
    return attended_;
  }

  Result<> NextProbe(Call& call) {
    auto next = socket_.Receive(/*spared=*/true);
    if (!next) return Forward(next);
    const auto envelope = ReadEnvelope(next->bytes);
    if (!envelope) return Forward(envelope);
    if (envelope->is_watch) {
      return InvalidArgument("watch: must be a socket's first message; open another");
    }
    return Probe(call, std::move(*next));
  }

  Result<> Probe(Call& call, WebSocket::Incoming message) {
    static const Route& route = *FindRoute("Probe");
    return Metered(route, call, std::move(message.bytes), [&](const v1::SyncRequest& request) {
      return AdmitAndRun(route, call, request.probe(), [&](const Message& answer) {
        v1::SyncResponse response;
        response.set_probe_id(request.probe_id());
        *response.mutable_probe() = static_cast<const v1::ProbeResponse&>(answer);
        StampAtTheWire(message.arrived, *response.mutable_probe());
        return socket_.Send(Sealed(response.SerializeAsString()));
      });
    });
  }

  // A client takes all the time outside the two stamps for travel, which widens its error.
  void StampAtTheWire(Instant arrived, v1::ProbeResponse& probe) const {
    // In this order, a pause between the two can only make the arrival seem later than it was.
    const std::chrono::duration<double, std::milli> held =
        std::chrono::steady_clock::now() - arrived;
    probe.set_send_ms(api_.NowMs());
    probe.set_receive_ms(std::min(probe.receive_ms(), probe.send_ms() - held.count()));
  }

  const Exchange& exchange_;
  Api& api_;
  Connections::Seat& seat_;
  WebSocket socket_;
  bool admitted_ = false;
  // Why the watcher's own input has ended the watch, once it has.
  Result<> attended_;
};

}  // namespace

void ServeSyncSocket(const Exchange& exchange, std::string received) {
  SyncSocket(exchange, std::move(received)).Serve();
}

}  // namespace curvecast::http
