#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace curvecast {

// What a program that has ended left behind.
struct Finished {
  // Its exit status, or minus the signal that killed it.
  int status = 0;
  std::string out;
  std::string err;
};

// A child process whose output is captured. It is killed when this is destroyed, and when the
// thread that started it dies.
class Process {
 public:
  // `environment` holds NAME=VALUE settings to add.
  explicit Process(const std::vector<std::string>& command,
                   const std::vector<std::string>& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }
  void Signal(int signal) const;
  // The most memory that it has had in use.
  [[nodiscard]] double PeakResidentBytes() const;

  // Waits until `text` appears in a whole line of the standard output or error, past what earlier
  // calls have matched there, and returns the rest of that line. Throws if the process ends, or a
  // minute passes, first.
  std::string AwaitOut(std::string_view text) { return Await(out_, text); }
  std::string AwaitErr(std::string_view text) { return Await(err_, text); }

  // Waits for it to end. Throws if it is silent for a minute.
  Finished Wait();

 private:
  struct Stream {
    int descriptor = -1;
    std::string text;
    size_t matched = 0;
  };

  std::string Await(Stream& stream, std::string_view text);
  // Waits for more output. False once both streams are closed.
  bool Pump();

  pid_t pid_ = -1;
  Stream out_;
  Stream err_;
};

// Runs a program to its end.
Finished RunProgram(const std::vector<std::string>& command,
                    const std::vector<std::string>& environment = {});

}  // namespace curvecast
