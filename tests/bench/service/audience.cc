#include "curvecast/tests/bench/service/audience.h"

#include <stdexcept>

#include "curvecast/tests/bench/service/bare_server.h"

namespace curvecast::bench {

Audience::Audience(const std::string& address, const std::string& method, int count,
                   size_t least_bytes, std::string request)
    : least_bytes_(least_bytes), request_(std::move(request)) {
  for (int i = 0; i < count; ++i) {
    Reader& reader = readers_.emplace_back();
    reader.channel = PlainChannel(address);
    reader.stream = grpc::GenericStub(reader.channel).PrepareCall(&reader.context, method, &queue_);
    reader.stream->StartCall(&reader);
  }
  thread_ = std::jthread([this] { Serve(); });
}

Audience::~Audience() {
  for (Reader& reader : readers_) reader.context.TryCancel();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return ended_ == readers_.size(); });
  queue_.Shutdown();
}

size_t Audience::AwaitAll() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return counted_ >= readers_.size() || ended_ > 0; });
  if (ended_ > 0) throw std::runtime_error("a reader's stream has ended");
  counted_ -= readers_.size();
  return last_bytes_;
}

void Audience::Count(size_t bytes) {
  if (bytes < least_bytes_) return;
  const std::lock_guard lock(mutex_);
  last_bytes_ = bytes;
  if (++counted_ == readers_.size()) changed_.notify_all();
}

void Audience::Serve() {
  const grpc::Slice bytes(request_);
  const grpc::ByteBuffer request(&bytes, 1);
  void* tag = nullptr;
  for (bool ok = false; queue_.Next(&tag, &ok);) {
    Reader& reader = *static_cast<Reader*>(tag);
    if (!ok) {
      const std::lock_guard lock(mutex_);
      ++ended_;
      changed_.notify_all();
    } else if (++reader.steps == 1) {
      reader.stream->WriteLast(request, {}, tag);
    } else {
      if (reader.steps > 2) Count(reader.message.Length());
      reader.stream->Read(&reader.message, tag);
    }
  }
}

}  // namespace curvecast::bench
