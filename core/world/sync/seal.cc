#include "curvecast/core/world/sync/seal.h"

#include "curvecast/core/world/revisions/record.h"

namespace curvecast {

std::string Sealed(std::string bytes, uint64_t sequence) {
  // Messages are merged by joining their bytes.
  v1::SyncResponse field;
  field.set_sequence(sequence);
  field.AppendToString(&bytes);
  field.Clear();
  field.set_checksum(Crc32(bytes));
  field.AppendToString(&bytes);
  return bytes;
}

Result<v1::SyncResponse> Unsealed(std::string_view bytes) {
  constexpr int kChecksumFieldBytes = 5;
  v1::SyncResponse response;
  if (bytes.size() >= kChecksumFieldBytes && bytes.size() <= INT32_MAX) {
    const std::string_view body = bytes.substr(0, bytes.size() - kChecksumFieldBytes);
    if (response.ParseFromArray(bytes.substr(body.size()).data(), kChecksumFieldBytes) &&
        response.has_checksum() && response.checksum() == Crc32(body) &&
        response.ParseFromArray(body.data(), static_cast<int>(body.size()))) {
      return response;
    }
  }
  return Fail(ErrorCode::kDataLoss,
              "a message of {} bytes is damaged, or is from no Curvecast server or relay",
              bytes.size());
}

}  // namespace curvecast
