#include "common/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstddef>

namespace warpcamp {
namespace {

Descriptor local_socket() {
  return Descriptor(
      check_system(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "opening a channel"));
}

}  // namespace

Listener::Listener() : socket_(local_socket()) {
  // Given no name, Linux makes one up: a zero byte and five hexadecimal digits.
  const sockaddr unnamed{.sa_family = AF_UNIX};
  check_system(bind(socket_.get(), &unnamed, sizeof unnamed.sa_family), "naming a channel");
  check_system(listen(socket_.get(), SOMAXCONN), "listening on a channel");
}

std::string Listener::name() const {
  sockaddr_un address{};
  socklen_t size = sizeof address;
  getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return &address.sun_path[1];
}

std::optional<Channel> Listener::accept(double seconds) {
  pollfd readable{.fd = socket_.get(), .events = POLLIN};
  if (poll(&readable, 1, static_cast<int>(seconds * 1e3)) <= 0) return {};
  Descriptor caller(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  ucred identity{};
  socklen_t size = sizeof identity;
  const bool is_known = getsockopt(caller.get(), SOL_SOCKET, SO_PEERCRED, &identity, &size) == 0;
  if (!is_known || identity.uid != geteuid()) return {};
  return Channel(std::move(caller));
}

Channel Listener::connect(const std::string& name) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::size_t size = offsetof(sockaddr_un, sun_path) + 1 +
                           name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  Descriptor end = local_socket();
  check_system(::connect(end.get(), reinterpret_cast<const sockaddr*>(&address), size),
               "connecting a channel");
  return Channel(std::move(end));
}

}  // namespace warpcamp
