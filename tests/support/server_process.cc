#include "curvecast/tests/support/server_process.h"

#include <cstdlib>
#include <utility>

namespace curvecast {

std::string ProgramPath(const std::string& name) {
  if (const char* other = std::getenv("CURVECAST_TEST_SERVER");
      other && name == "curvecast-server") {
    return other;
  }
  // Test programs lie in build/tests, and the benchmark in build/bin.
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "bin" / name;
}

ServerProcess::ServerProcess(std::vector<std::string> flags, std::string store)
    : flags_(std::move(flags)), store_(std::move(store)) {
  if (store_.empty()) store_ = folder_.path() / "store";
  Restart();
}

void ServerProcess::Restart() {
  Kill();
  // Nobody drains its output between waits, so it must not log every revision.
  std::vector<std::string> command = {ProgramPath("curvecast-server"), "--listen=" + address_,
                                      "--store=" + store(), "--log-level=warn"};
  command.insert(command.end(), flags_.begin(), flags_.end());
  const bool has_http = std::erase(command, "--http=127.0.0.1:0") > 0;
  command.push_back("--http=" + (has_http ? url_.substr(url_.find("//") + 2) : "off"));
  process_.emplace(command);
  if (has_http) url_ = process_->AwaitOut("viewer on ");
  address_ = process_->AwaitOut("listening on ");
}

Finished ServerProcess::Run(std::vector<std::string> words) const {
  words.insert(words.begin(), ProgramPath("curvecast"));
  return RunProgram(words, {"CURVECAST_SERVER=" + address_,
                            "XDG_STATE_HOME=" + (folder_.path() / "state").string()});
}

}  // namespace curvecast
