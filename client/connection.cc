#include "curvecast/client/connection.h"

#include <vector>

#include "curvecast/client/addresses.h"
#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/world/sync/methods.h"

namespace curvecast {
namespace {

using google::protobuf::Message;

// A stream that is cut off has no trailer to say what it has shown. Every piece has a commit or a
// stamp.
CommitMark MarkOf(const Message& piece) {
  if (const auto* watched = dynamic_cast<const v1::WatchResponse*>(&piece)) {
    return {watched->commit().revision(), watched->commit().commit_id()};
  }
  const auto* field = piece.GetDescriptor()->FindFieldByName("stamp");
  return {
      static_cast<const v1::Stamp&>(piece.GetReflection()->GetMessage(piece, field)).revision()};
}

}  // namespace
Connection::Connection(ClientOptions options) : timeout_ms_(options.timeout_ms) {
  const std::string list = std::move(options.address);
  const std::vector<std::string> addresses = SplitAddresses(list);
  const auto credentials = Credentials::Read(options);
  for (const std::string& address : addresses) {
    nodes_.emplace_back(address, options, credentials, addresses.size() > 1);
  }
}

Result<> Connection::OnAnyNode(const std::function<Result<>(const NodeLink&)>& attempt,
                               const bool& may_repeat) {
  const size_t first = in_use_;
  std::string reasons;
  for (size_t i = 0; i < nodes_.size(); ++i) {
    size_t index = (first + i) % nodes_.size();
    Result<> done = attempt(nodes_[index]);
    const bool unavailable = !done && done.error().code == ErrorCode::kUnavailable;
    if (unavailable || (!done && done.error().code == ErrorCode::kDeadlineExceeded)) {
      in_use_.compare_exchange_strong(index, (index + 1) % nodes_.size());
    }
    if (!unavailable || !may_repeat) return done;
    reasons += (i > 0 ? "; " : "") + done.error().message;
  }
  return Failure(Error{ErrorCode::kUnavailable, reasons});
}

void Connection::See(const CommitMark& mark, bool even_if_older) {
  const std::lock_guard lock(mutex_);
  const bool says_more = seen_ && mark.revision == seen_->revision && seen_->commit_id == 0;
  if (even_if_older || says_more || !seen_ || mark.revision > seen_->revision) seen_ = mark;
}

void Connection::TellSeen(grpc::ClientContext& context) const {
  const std::lock_guard lock(mutex_);
  if (seen_) context.AddMetadata(std::string(kSeenHeader), seen_->Text());
}

Result<> Connection::Conclude(const NodeLink& node, const grpc::ClientContext& context,
                              const grpc::Status& status) {
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto found = trailers.find({kSeenHeader.data(), kSeenHeader.size()});
  if (found != trailers.end()) {
    const auto mark = CommitMark::Parse({found->second.data(), found->second.size()});
    // Once the caller has been told that commits are lost, it carries on from what there is.
    if (mark) See(*mark, status.error_code() == grpc::StatusCode::DATA_LOSS);
  }
  return node.ToResult(status);
}

Result<> Connection::Call(const Message& request, Message& reply, bool* sent) {
  return OnAnyNode([&](const NodeLink& node) -> Result<> {
    if (auto reached = node.Reach(); !reached) return reached;
    grpc::ClientContext context;
    context.set_deadline(DeadlineAfter(timeout_ms_));
    if (auto ok = node.Identify(context); !ok) return ok;
    TellSeen(context);
    if (sent != nullptr) *sent = true;
    return Conclude(node, context, node.Call(context, request, reply));
  });
}

Result<> Connection::Stream(const Message& request,
                            const std::function<Result<>(const Message&)>& take,
                            const std::stop_token& stop) {
  const std::unique_ptr<Message> piece(MethodFor(request).reply->New());
  bool untouched = true;
  Result<> taken;
  const auto attempt = [&](const NodeLink& node) -> Result<> {
    if (stop.stop_requested()) return Stopped();
    if (auto reached = node.Reach(); !reached) return reached;
    grpc::ClientContext context;
    if (auto ok = node.Identify(context); !ok) return ok;
    TellSeen(context);
    const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
    const auto reader = node.Open(context, request);
    for (; taken && reader->Read(piece.get()); untouched = false) {
      if (has_several_nodes()) See(MarkOf(*piece));
      taken = take(*piece);
    }
    if (!taken) context.TryCancel();
    Result<> ended = Conclude(node, context, reader->Finish());
    return taken ? ended : taken;
  };
  return OnAnyNode(attempt, untouched);
}

}  // namespace curvecast
