// The server compiles and runs whatever it is sent, so each request has to prove that it comes from
// the page, in the browser of whoever started it.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace warpcamp::web {

/// Twice the largest source file, for what JSON adds to one.
inline constexpr std::size_t most_request_megabytes = 2;

struct Rejection {
  int status;
  std::string reason;
};

class Guard {
 public:
  Guard();

  /// "/TOKEN/", which begins every path. A cookie would go to the machine's other ports too.
  const std::string& root() const { return root_; }

  /// `header` gives the value of one, or nothing.
  std::optional<Rejection> inspect(const std::string& method, const std::string& path,
                                   const std::function<std::string(const char*)>& header) const;

 private:
  std::string root_;
};

}  // namespace warpcamp::web
