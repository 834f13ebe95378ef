#pragma once

#include <optional>
#include <string>
#include <vector>

#include "curvecast/tests/support/process.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {

// The path of a program in build/bin. $CURVECAST_TEST_SERVER names another build of the server.
std::string ProgramPath(const std::string& name);

// A real curvecast-server on a free loopback port, with an empty store of its own.
class ServerProcess {
 public:
  // Returns once it is listening. Publishes have no lead unless they, or `flags`, ask for one.
  // With a `store`, it uses that one.
  explicit ServerProcess(std::vector<std::string> flags = {"--lead=0"}, std::string store = "");

  [[nodiscard]] const std::string& address() const { return address_; }
  // Its HTTP port, if `flags` have "--http=127.0.0.1:0".
  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] std::string store() const { return store_; }
  [[nodiscard]] Process& process() { return *process_; }

  // Kills it with SIGKILL, if it is running.
  void Kill() { process_.reset(); }

  // Kills it, and starts it again with the same address and store.
  void Restart();

  // Runs the `curvecast` command against it.
  Finished Run(std::vector<std::string> words) const;

 private:
  ScratchFolder folder_;
  std::vector<std::string> flags_;
  std::string store_;
  std::string address_ = "127.0.0.1:0";
  std::string url_ = "http://127.0.0.1:0";
  std::optional<Process> process_;
};

}  // namespace curvecast
