#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast {

// What one node's connections to PostgreSQL share. Any thread may call it.
class PostgresDatabase {
 public:
  // If it is `only_read`, a standby will do when the URL names no writable host.
  PostgresDatabase(std::string url, bool only_read) : url_(std::move(url)), only_read_(only_read) {}

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] bool only_read() const { return only_read_; }

  // The server that the latest connection reached, named by the instant at which it started. The
  // other connections follow, or the node would write to one server and read from another.
  [[nodiscard]] uint64_t server() const { return server_; }
  void set_server(uint64_t server) { server_ = server; }

  // A failure with kUnavailable. `details` are libpq's, and may name hosts, users and files.
  [[nodiscard]] Failure Report(std::string_view summary, std::string_view details);
  // From now on failures may reach clients, so their details go to the log alone.
  void HideDetails() { hides_details_ = true; }

 private:
  const std::string url_;
  const bool only_read_;
  std::atomic<uint64_t> server_ = 0;
  std::atomic<bool> hides_details_ = false;

  std::mutex mutex_;
  // An outage fails many statements a second. Each message is logged once a minute.
  std::set<std::string> logged_;
  std::chrono::steady_clock::time_point logged_until_;
};

}  // namespace curvecast
