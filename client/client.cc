#include "curvecast/client/client.h"

#include <chrono>
#include <random>
#include <thread>
#include <utility>

#include "curvecast/client/connection.h"

namespace curvecast {

using google::protobuf::Message;

Client::Client(ClientOptions options)
    : connection_(std::make_shared<Connection>(std::move(options))) {}

Result<v1::PublishResponse> Client::Publish(const v1::PublishRequest& request) const {
  // An id lets the publish be sent to another node without landing twice.
  if (connection_->has_several_nodes() && request.request_id().empty()) {
    v1::PublishRequest named = request;
    std::random_device random;
    named.set_request_id(
        fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random()));
    return Publish(named);
  }
  bool sent = false;
  v1::PublishResponse response;
  auto published = connection_->Call(request, response, &sent);
  if (published) return response;
  if (sent && (published.error().code == ErrorCode::kUnavailable ||
               published.error().code == ErrorCode::kDeadlineExceeded)) {
    published.error().message += ". The publish may have landed all the same";
  }
  return Forward(published);
}

template <typename Reply, typename Request>
Result<Reply> Client::AllPages(Request request) const {
  Reply all;
  do {
    auto page = Ask<Reply>(request);
    if (!page) return page;
    request.set_page_token(page->next_page_token());
    page->clear_next_page_token();
    all.MergeFrom(*page);
  } while (!request.page_token().empty());
  return all;
}

Result<v1::ListResponse> Client::List(v1::ListRequest request) const {
  return AllPages<v1::ListResponse>(std::move(request));
}

Result<v1::DiffResponse> Client::Diff(v1::DiffRequest request) const {
  return AllPages<v1::DiffResponse>(std::move(request));
}

Result<v1::ListLateResponse> Client::ListLate(v1::ListLateRequest request) const {
  return AllPages<v1::ListLateResponse>(std::move(request));
}

Result<> Client::Answer(const Message& request, Message& reply) const {
  return connection_->Call(request, reply);
}

Result<> Client::Stream(const Message& request, const AnySink& sink,
                        const std::stop_token& stop) const {
  return connection_->Stream(request, sink, stop);
}

void WaitUntilInEffect(const v1::PublishResponse& published) {
  // The stamp was read before the reply left, so this wait is never too short.
  std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(
      published.effect_ms() - published.stamp().server_ms()));
}

}  // namespace curvecast
