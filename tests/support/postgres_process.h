#pragma once

#include <optional>
#include <string>
#include <vector>

#include "curvecast/tests/support/process.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {

// A real PostgreSQL with an empty database, from Debian's package or else from the PATH. It listens
// only on a socket in a folder of its own.
class PostgresProcess {
 public:
  // Returns once it takes connections.
  PostgresProcess();
  PostgresProcess(const PostgresProcess&) = delete;
  PostgresProcess& operator=(const PostgresProcess&) = delete;
  ~PostgresProcess();

  // It ends with the host, so a comma and another host may be added.
  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::string host() const { return folder_.path(); }
  // Its files, which may be replaced while it is stopped.
  [[nodiscard]] std::string data() const { return folder_.path() / "data"; }

  void Start();
  // As if it had crashed: it recovers from its log at the next start.
  void Stop();
  // Restarts both, this one with what `other` holds now.
  void CopyFrom(PostgresProcess& other, bool as_standby);

  // What psql prints for one statement, with no headings. Throws if it fails.
  std::string Query(const std::string& sql) const;

 private:
  ScratchFolder folder_;
  std::optional<Process> process_;
};

}  // namespace curvecast
