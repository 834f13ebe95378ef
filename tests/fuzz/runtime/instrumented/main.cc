// libFuzzer's entry points. It leaves flags that start with two dashes alone, so --target=NAME
// picks what to fuzz.

#include <google/protobuf/stubs/common.h>
#if GOOGLE_PROTOBUF_VERSION < 4022000
#include <google/protobuf/stubs/logging.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "curvecast/tests/fuzz/runtime/targets.h"

namespace {

constexpr struct {
  std::string_view flag;
  int (*run)(std::string_view input);
} kTargets[] = {
    {"--target=c-feed", curvecast::FuzzFeed}, {"--target=c-instance", curvecast::FuzzInstance},
    {"--target=c-pack", curvecast::FuzzPack}, {"--target=c-relay", curvecast::FuzzRelay},
    {"--target=c-url", curvecast::FuzzUrl},
};

int (*chosen)(std::string_view input) = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  google::protobuf::SetLogHandler(nullptr);
#endif
  for (const auto& target : kTargets) {
    if (std::count(*argv, *argv + *argc, target.flag) > 0) chosen = target.run;
  }
  if (chosen != nullptr) return 0;
  std::fputs("--target=c-NAME must name a folder of tests/fuzz/seeds\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen({reinterpret_cast<const char*>(data), size});
  return 0;
}
