// libFuzzer's entry points. It leaves flags that start with two dashes alone, so --target=NAME
// picks the parser.

#include <google/protobuf/stubs/common.h>
#if GOOGLE_PROTOBUF_VERSION < 4022000
#include <google/protobuf/stubs/logging.h>
#endif

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <span>

#include "curvecast/tests/fuzz/readers.h"
#include "curvecast/tests/fuzz/targets.h"

namespace {

// A refusal is as good an outcome as any.
std::function<void(std::string_view)> chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  // Protobuf would log every string that is not UTF-8. Later ones log through Abseil.
  google::protobuf::SetLogHandler(nullptr);
#endif
  for (const std::string_view argument : std::span(*argv, *argc)) {
    for (const curvecast::FuzzTarget& target : curvecast::kFuzzTargets) {
      if (argument != fmt::format("--target={}", target.name)) continue;
      chosen = [&](std::string_view input) { std::ignore = RunFuzzTarget(target, input); };
    }
    for (const curvecast::ReaderTarget& target : curvecast::kReaderTargets) {
      if (argument == fmt::format("--target={}", target.name)) chosen = target.read;
    }
  }
  if (chosen) return 0;
  fmt::print(stderr, "--target=NAME must name a folder of tests/fuzz/seeds\n");
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen({reinterpret_cast<const char*>(data), size});
  return 0;
}
