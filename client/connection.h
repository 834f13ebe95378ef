#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "curvecast/client/node_link.h"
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
  [[nodiscard]] Result<> Call(const google::protobuf::Message& request,
                              google::protobuf::Message& reply, bool* sent = nullptr);

  // Hands each reply to `take`. If that fails, or `stop` is requested, the call is cancelled. It
  // moves to another node only before the first reply.
  [[nodiscard]] Result<> Stream(
      const google::protobuf::Message& request,
      const std::function<Result<>(const google::protobuf::Message&)>& take,
      const std::stop_token& stop);

 private:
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
