#pragma once

#include <string>
#include <string_view>

#include "curvecast/core/world/revisions/record.h"

namespace curvecast {

// The pack file that holds these bytes as its message, with the right checksum.
inline std::string PackAround(std::string_view message) {
  std::string pack = "curvecast pack 1\n" + std::string(message);
  const uint32_t crc = Crc32(message);
  for (const unsigned shift : {0U, 8U, 16U, 24U}) pack += static_cast<char>(crc >> shift);
  return pack;
}

}  // namespace curvecast
