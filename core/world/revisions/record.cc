#include "curvecast/core/world/revisions/record.h"

#include <zlib.h>

#include "curvecast/core/world/assets/canonical_bytes.h"

namespace curvecast {
namespace {

constexpr size_t kChecksumBytes = 4;

std::string Checksum(std::string_view bytes) {
  const uint32_t crc = Crc32(bytes);
  std::string checksum;
  for (size_t i = 0; i < kChecksumBytes; ++i) checksum += static_cast<char>(crc >> (8 * i));
  return checksum;
}

}  // namespace

uint32_t Crc32(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string ToRecord(const google::protobuf::MessageLite& message) {
  std::string record = CanonicalBytes(message);
  return record += Checksum(record);
}

Result<> FromRecord(std::string_view record, google::protobuf::MessageLite& message) {
  if (record.size() >= kChecksumBytes) {
    const std::string_view bytes = record.substr(0, record.size() - kChecksumBytes);
    if (record.ends_with(Checksum(bytes)) &&
        message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
      return {};
    }
  }
  return Fail(ErrorCode::kDataLoss, "the data is damaged: a record fails its checksum");
}

}  // namespace curvecast
