#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "common/memory_file.hpp"

namespace warpcamp {

/// Lines of text between two processes.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// Two connected ends.
  static std::pair<Channel, Channel> pair();

  int descriptor() const { return socket_.get(); }

  /// Does nothing if the other end has gone; the next receive() shows that.
  void send(std::string_view line);

  /// Nothing if the other end has gone or `seconds` have passed; is_closed() tells which.
  std::optional<std::string> receive(std::optional<double> seconds = {});

  bool is_closed() const { return closed_; }
  void close();

 private:
  Descriptor socket_;
  std::string pending_;
  bool closed_ = false;
};

/// Makes channels to processes that cannot inherit one. Its name is in no folder, so nothing is
/// left behind, and it takes calls only from the same user.
class Listener {
 public:
  Listener();

  std::string name() const;

  /// Nothing if nobody has connected within `seconds`.
  std::optional<Channel> accept(double seconds);

  static Channel connect(const std::string& name);

 private:
  Descriptor socket_;
};

}  // namespace warpcamp
