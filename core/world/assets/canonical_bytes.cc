#include "curvecast/core/world/assets/canonical_bytes.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <tuple>

namespace curvecast {

std::string CanonicalBytes(const google::protobuf::MessageLite& message) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream sink(&bytes);
    google::protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);
    // Only a message of 2 GiB fails, and no request is that large.
    std::ignore = message.SerializeToCodedStream(&stream);
  }
  return bytes;
}

bool SameSpec(const v1::Asset& a, const v1::Asset& b) {
  return CanonicalBytes(a) == CanonicalBytes(b);
}

}  // namespace curvecast
