// libFuzzer's entry points. It leaves flags that start with two dashes alone, so --target=NAME
// picks what to fuzz.

#include <google/protobuf/stubs/common.h>
#if GOOGLE_PROTOBUF_VERSION < 4022000
#include <google/protobuf/stubs/logging.h>
#endif

#include <algorithm>
#include <cstdint>

#include "curvecast/tests/fuzz/runtime/targets.h"

namespace {

bool feeds = false;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  google::protobuf::SetLogHandler(nullptr);
#endif
  feeds = std::count(*argv, *argv + *argc, std::string_view("--target=c-feed")) > 0;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  (feeds ? curvecast::FuzzFeed : curvecast::FuzzPack)({reinterpret_cast<const char*>(data), size});
  return 0;
}
