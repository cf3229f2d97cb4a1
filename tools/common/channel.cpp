#include "common/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>

namespace warpcamp {

std::pair<Channel, Channel> Channel::pair() {
  std::array<int, 2> ends{};
  check_system(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
               "opening a channel");
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

void Channel::send(std::string_view line) {
  const std::string text = std::string(line) + '\n';
  for (std::string_view rest = text; !rest.empty();) {
    const auto sent = ::send(descriptor(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent == -1 && errno != EINTR) return;
    if (sent > 0) rest.remove_prefix(sent);
  }
}

std::optional<std::string> Channel::receive(std::optional<double> seconds) {
  constexpr std::size_t longest_line = std::size_t{4} << 20;
  const auto start = std::chrono::steady_clock::now();
  while (!closed_) {
    if (const auto end = pending_.find('\n'); end != std::string::npos) {
      std::string line = pending_.substr(0, end);
      pending_.erase(0, end + 1);
      return line;
    }
    const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
    if (seconds && waited.count() >= *seconds) break;
    pollfd readable{.fd = descriptor(), .events = POLLIN};
    const int milliseconds = seconds ? static_cast<int>((*seconds - waited.count()) * 1e3) + 1 : -1;
    if (poll(&readable, 1, milliseconds) <= 0) continue;

    std::array<char, 1 << 16> buffer{};
    const auto count = read(descriptor(), buffer.data(), buffer.size());
    if (count > 0) pending_.append(buffer.data(), count);
    closed_ = count <= 0 || pending_.size() > longest_line;
  }
  return {};
}

void Channel::close() {
  socket_ = {};
  closed_ = true;
}

}  // namespace warpcamp
