#include "curvecast/tests/support/postgres_process.h"

#include <unistd.h>

#include <csignal>
#include <stdexcept>

namespace curvecast {
namespace {

// The command line of one of PostgreSQL's programs, which refuse to run as root.
std::vector<std::string> Command(std::vector<std::string> words) {
  std::error_code missing;
  for (const auto& version : std::filesystem::directory_iterator("/usr/lib/postgresql", missing)) {
    if (!std::filesystem::exists(version.path() / "bin/initdb")) continue;
    words[0] = version.path() / "bin" / words[0];
    break;
  }
  if (geteuid() == 0) {
    words.insert(words.begin(), {"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups",
                                 "--pdeathsig=QUIT", "--"});
  }
  return words;
}

std::string RunOrThrow(const std::vector<std::string>& words) {
  const Finished run = RunProgram(Command(words));
  if (run.status != 0) throw std::runtime_error(words[0] + " failed or is missing: " + run.err);
  return run.out;
}

}  // namespace

PostgresProcess::PostgresProcess() {
  if (geteuid() == 0) RunProgram({"chown", "nobody", folder_.path()});
  RunOrThrow({"initdb", "--no-sync", "--no-locale", "--auth=trust", "--username=test", data()});
  Start();
}

PostgresProcess::~PostgresProcess() {
  try {
    Stop();
  } catch (const std::runtime_error&) {
    process_.reset();
  }
}

std::string PostgresProcess::url() const {
  return "postgresql:///postgres?user=test&host=" + host();
}

void PostgresProcess::Start() {
  // Nobody drains its output, so it must log little. Nothing here loses power.
  process_.emplace(Command({"postgres", "-D", data(), "-k", folder_.path(),
                            "--listen_addresses=", "--fsync=off", "--shared_buffers=16MB",
                            "--log_min_messages=log", "--log_min_error_statement=panic"}));
  process_->AwaitErr("ready to accept");
}

void PostgresProcess::Stop() {
  if (!process_) return;
  process_->Signal(SIGQUIT);
  process_->Wait();
  process_.reset();
}

void PostgresProcess::CopyFrom(PostgresProcess& other, bool as_standby) {
  Stop();
  other.Stop();
  std::filesystem::remove_all(data());
  RunOrThrow({"/bin/cp", "-a", other.data(), data()});
  if (as_standby) RunOrThrow({"/bin/touch", data() + "/standby.signal"});
  other.Start();
  Start();
}

std::string PostgresProcess::Query(const std::string& sql) const {
  return RunOrThrow({"psql", "--no-psqlrc", "--tuples-only", "--no-align", "-c", sql, url()});
}

}  // namespace curvecast
