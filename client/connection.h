#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "curvecast/client/node_link.h"
#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/world/sync/commit_mark.h"

namespace curvecast {

// A client's links to the nodes of one catalog. Calls go to one node until that fails, and never
// get an older catalog than an earlier call did. Internal to the client library. Safe to use from
// any thread.
class Connection {
 public:
  explicit Connection(ClientOptions options);

  [[nodiscard]] bool has_several_nodes() const { return nodes_.size() > 1; }

  // Runs `attempt` on each node in turn, from the one in use, until it is not kUnavailable or
  // `may_repeat` has become false. A node that fails so, or runs out of time, goes out of use.
  [[nodiscard]] Result<> OnAnyNode(const std::function<Result<>(const NodeLink&)>& attempt,
                                   const bool& may_repeat = true);

  // The request must be safe to send twice, if there are several nodes. `sent` is set if any node
  // may have received it.
  template <typename Stub, typename Request, typename Response>
  [[nodiscard]] Result<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                                   const Request&, Response*),
                                      const Request& request, bool* sent = nullptr) {
    Response response;
    const auto attempt = [&](const NodeLink& node) -> Result<> {
      if (auto reached = node.Reach(); !reached) return reached;
      grpc::ClientContext context;
      context.set_deadline(DeadlineAfter(timeout_ms_));
      if (auto ok = node.Identify(context); !ok) return ok;
      TellSeen(context);
      if (sent != nullptr) *sent = true;
      return Conclude(node, context, (node.stub<Stub>().*method)(&context, request, &response));
    };
    if (auto done = OnAnyNode(attempt); !done) return Forward(done);
    return response;
  }

  // Hands each reply to `take`. If that fails, or `stop` is requested, the call is cancelled. It
  // moves to another node only before the first reply.
  template <typename Stub, typename Request, typename Response>
  [[nodiscard]] Result<> Stream(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                                    grpc::ClientContext*, const Request&),
                                const Request& request,
                                const std::function<Result<>(const Response&)>& take,
                                const std::stop_token& stop = {}) {
    bool untouched = true;
    Result<> taken;
    const auto attempt = [&](const NodeLink& node) -> Result<> {
      if (stop.stop_requested()) return Stopped();
      if (auto reached = node.Reach(); !reached) return reached;
      grpc::ClientContext context;
      if (auto ok = node.Identify(context); !ok) return ok;
      TellSeen(context);
      const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
      const auto reader = (node.stub<Stub>().*method)(&context, request);
      for (Response response; taken && reader->Read(&response); untouched = false) {
        if (has_several_nodes()) See(MarkOf(response));
        taken = take(response);
      }
      if (!taken) context.TryCancel();
      Result<> ended = Conclude(node, context, reader->Finish());
      return taken ? ended : taken;
    };
    return OnAnyNode(attempt, untouched);
  }

 private:
  // A stream that is cut off has no trailer to say what it has shown.
  template <typename Response>
  static CommitMark MarkOf(const Response& piece) {
    if constexpr (requires { piece.commit(); }) {
      return {piece.commit().revision(), piece.commit().commit_id()};
    } else {
      return {piece.stamp().revision()};
    }
  }

  void See(const CommitMark& mark, bool even_if_older = false);
  void TellSeen(grpc::ClientContext& context) const;
  [[nodiscard]] Result<> Conclude(const NodeLink& node, const grpc::ClientContext& context,
                                  const grpc::Status& status);

  double timeout_ms_;
  std::deque<NodeLink> nodes_;
  std::atomic<size_t> in_use_ = 0;

  mutable std::mutex mutex_;
  std::optional<CommitMark> seen_;
};

}  // namespace curvecast
