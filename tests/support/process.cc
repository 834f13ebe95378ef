#include "curvecast/tests/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <stdexcept>

namespace curvecast {
namespace {

std::vector<char*> Pointers(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  return pointers;
}

}  // namespace

Process::Process(const std::vector<std::string>& command,
                 const std::vector<std::string>& environment) {
  std::vector<char*> arguments = Pointers(command);
  arguments.push_back(nullptr);
  std::vector<char*> variables = Pointers(environment);
  for (char** inherited = environ; *inherited != nullptr; ++inherited)
    variables.push_back(*inherited);
  variables.push_back(nullptr);

  std::array<int, 2> out{};
  std::array<int, 2> err{};
  if (pipe2(out.data(), O_CLOEXEC) != 0 || pipe2(err.data(), O_CLOEXEC) != 0 ||
      (pid_ = fork()) < 0) {
    throw std::runtime_error("cannot start " + command[0]);
  }
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(out[1], STDOUT_FILENO);
    dup2(err[1], STDERR_FILENO);
    execvpe(arguments[0], arguments.data(), variables.data());
    _exit(127);
  }
  close(out[1]);
  close(err[1]);
  out_.descriptor = out[0];
  err_.descriptor = err[0];
}

Process::~Process() {
  Signal(SIGKILL);
  if (pid_ > 0) waitpid(pid_, nullptr, 0);
  for (const Stream* stream : {&out_, &err_}) {
    if (stream->descriptor >= 0) close(stream->descriptor);
  }
}

double Process::PeakResidentBytes() const {
  std::ifstream status("/proc/" + std::to_string(pid_) + "/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kilobytes = 0;
  if (!(status >> kilobytes)) throw std::runtime_error("the process has ended");
  return kilobytes * 1024;
}

void Process::Signal(int signal) const {
  if (pid_ > 0) kill(pid_, signal);
}

bool Process::Pump() {
  if (out_.descriptor < 0 && err_.descriptor < 0) return false;
  std::array<pollfd, 2> waits = {{{out_.descriptor, POLLIN, 0}, {err_.descriptor, POLLIN, 0}}};
  if (poll(waits.data(), waits.size(), 60'000) == 0) {
    throw std::runtime_error("the process is silent. So far:\n" + out_.text + err_.text);
  }
  for (size_t i = 0; i < waits.size(); ++i) {
    if (waits[i].revents == 0) continue;
    Stream& stream = i == 0 ? out_ : err_;
    std::array<char, 65536> buffer;
    const ssize_t size = read(stream.descriptor, buffer.data(), buffer.size());
    if (size > 0) {
      stream.text.append(buffer.data(), size);
    } else {
      close(stream.descriptor);
      stream.descriptor = -1;
    }
  }
  return true;
}

std::string Process::Await(Stream& stream, std::string_view text) {
  do {
    const size_t start = stream.text.find(text, stream.matched);
    const size_t end = stream.text.find('\n', start);
    if (end != std::string::npos) {
      stream.matched = end + 1;
      return stream.text.substr(start + text.size(), end - start - text.size());
    }
  } while (Pump());
  throw std::runtime_error("the process ended without \"" + std::string(text) + "\":\n" +
                           out_.text + err_.text);
}

Finished Process::Wait() {
  while (Pump()) {
  }
  int status = 0;
  if (pid_ > 0) waitpid(pid_, &status, 0);
  pid_ = -1;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), out_.text, err_.text};
}

Finished RunProgram(const std::vector<std::string>& command,
                    const std::vector<std::string>& environment) {
  return Process(command, environment).Wait();
}

}  // namespace curvecast
