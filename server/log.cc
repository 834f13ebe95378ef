#include "curvecast/server/log.h"

#include <fmt/chrono.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace curvecast {
namespace {

std::string JsonLine(std::chrono::system_clock::time_point time, spdlog::level::level_enum level,
                     std::string_view message) {
  const auto second = std::chrono::floor<std::chrono::seconds>(time);
  const auto ms = std::chrono::floor<std::chrono::milliseconds>(time - second).count();
  const std::tm utc = fmt::gmtime(std::chrono::system_clock::to_time_t(second));
  // A path or a database's error need not be UTF-8, which JSON must be.
  const std::string quoted =
      nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return fmt::format(R"({{"time":"{:%FT%T}.{:03}Z","level":"{}","message":{}}})", utc, ms,
                     spdlog::level::to_string_view(level), quoted) +
         '\n';
}

class JsonFormatter final : public spdlog::formatter {
 public:
  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& out) override {
    const std::string line =
        JsonLine(entry.time, entry.level, {entry.payload.data(), entry.payload.size()});
    out.append(line.data(), line.data() + line.size());
  }

  [[nodiscard]] std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<JsonFormatter>();
  }
};

}  // namespace

void StartLog(const Settings& settings) {
  spdlog::set_default_logger(spdlog::stderr_color_mt("curvecast"));
  spdlog::set_level(spdlog::level::from_str(settings.log_level));
  if (settings.log_format == "json")
    return spdlog::set_formatter(std::make_unique<JsonFormatter>());
  spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$ %v");
}

void LogFatal(const Settings& settings, const std::string& message) {
  const std::string line =
      settings.log_format == "json"
          ? JsonLine(std::chrono::system_clock::now(), spdlog::level::critical, message)
          : fmt::format("curvecast-server: {}\n", message);
  std::fputs(line.c_str(), stderr);
}

}  // namespace curvecast
