#include "curvecast/core/world/sync/pack.h"

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/revisions/record.h"

namespace curvecast {
namespace {

constexpr std::string_view kMagic = "curvecast pack ";
constexpr std::string_view kVersion = "1";

}  // namespace

std::string EncodePack(const v1::Pack& pack) {
  return fmt::format("{}{}\n{}", kMagic, kVersion, ToRecord(pack));
}

bool LooksLikePack(std::string_view bytes) { return bytes.starts_with(kMagic); }

Result<v1::Pack> DecodePack(std::string_view bytes) {
  const size_t line_end = bytes.find('\n');
  if (!LooksLikePack(bytes) || line_end == std::string_view::npos) {
    return InvalidArgument("this is not a Curvecast pack");
  }
  const std::string_view version = bytes.substr(kMagic.size(), line_end - kMagic.size());
  if (version != kVersion) {
    return Fail(ErrorCode::kFailedPrecondition,
                "the pack has format version {}, and this program reads version {}",
                Quoted(version), kVersion);
  }
  v1::Pack pack;
  if (auto read = FromRecord(bytes.substr(line_end + 1), pack); !read) return Forward(read);
  return pack;
}

}  // namespace curvecast
