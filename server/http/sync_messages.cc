#include "curvecast/server/http/sync_messages.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/wire_format_lite.h>

#include "curvecast/server/api/request_weight.h"
#include "curvecast/server/http/status.h"

namespace curvecast::http {
namespace {

using google::protobuf::internal::WireFormatLite;

// The tag of a field that is a string or a message.
constexpr uint32_t DelimitedTag(int number) {
  return WireFormatLite::MakeTag(number, WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
}

Failure NotASyncRequest() { return InvalidArgument("the message is not a valid SyncRequest"); }

}  // namespace

Result<SyncEnvelope> ReadEnvelope(std::string_view bytes) {
  constexpr uint32_t kToken = DelimitedTag(v1::SyncRequest::kTokenFieldNumber);
  constexpr uint32_t kWatch = DelimitedTag(v1::SyncRequest::kWatchFieldNumber);
  constexpr uint32_t kProbe = DelimitedTag(v1::SyncRequest::kProbeFieldNumber);
  const int size = static_cast<int>(bytes.size());
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(bytes.data()), size);
  std::string_view token;
  uint32_t call = 0;
  // As in the parser, the last of a field or of a oneof counts.
  while (in.CurrentPosition() < size) {
    const uint32_t tag = in.ReadTag();
    if (tag == kWatch || tag == kProbe) call = tag;
    if (tag == kToken) {
      int length = 0;
      if (!in.ReadVarintSizeAsInt(&length) || !in.Skip(length)) return NotASyncRequest();
      token = bytes.substr(in.CurrentPosition() - length, length);
    } else if (!WireFormatLite::SkipField(&in, tag)) {
      return NotASyncRequest();
    }
  }
  if (call == 0) return InvalidArgument("SyncRequest: one of watch and probe is required");
  return SyncEnvelope{token, call == kWatch};
}

Result<v1::SyncRequest> ParseSyncRequest(std::string_view bytes, const ServerLimits& limits) {
  const int size = static_cast<int>(bytes.size());
  // Even at sixty times their size, these are not worth counting.
  constexpr int kFewBytes = 4 << 10;
  if (size > kFewBytes) {
    google::protobuf::io::ArrayInputStream stream(bytes.data(), size);
    const RequestWeight weight = Weigh(stream, *v1::SyncRequest::descriptor());
    if (auto ok = HoldForParsing(weight, limits); !ok) return Forward(ok);
  }
  v1::SyncRequest request;
  if (!request.ParseFromArray(bytes.data(), size)) return NotASyncRequest();
  return request;
}

// Watchers share a piece, so putting it into a SyncResponse would mean a copy for each.
std::string EncodeWatchPiece(const v1::WatchResponse& piece) {
  using google::protobuf::io::CodedOutputStream;
  constexpr uint32_t kTag = DelimitedTag(v1::SyncResponse::kWatchFieldNumber);
  const size_t size = piece.ByteSizeLong();
  constexpr size_t kRoomForTheSeal = 32;
  std::string bytes;
  bytes.reserve(size + kRoomForTheSeal);
  bytes.resize(CodedOutputStream::VarintSize32(kTag) + CodedOutputStream::VarintSize64(size) +
               size);
  auto* next = reinterpret_cast<uint8_t*>(bytes.data());
  next = CodedOutputStream::WriteTagToArray(kTag, next);
  next = CodedOutputStream::WriteVarint64ToArray(size, next);
  piece.SerializeWithCachedSizesToArray(next);
  return bytes;
}

std::string EncodeProblem(const Error& error) {
  v1::SyncResponse response;
  response.mutable_problem()->set_code(static_cast<int>(error.code));
  response.mutable_problem()->set_message(MessageInUtf8(error));
  return response.SerializeAsString();
}

}  // namespace curvecast::http
