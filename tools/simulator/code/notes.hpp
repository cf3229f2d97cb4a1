// For a trace, the code says where each line begins and each variable gets a value. These notes go
// through the same passes as the rest, so the debugger sees the program that the checks see.
#pragma once

#include <map>

#include "code/builder.hpp"

namespace warpcamp::sim {

class Notes {
 public:
  Notes(Builder& builder, const ptx::Function& source);

  /// Emits those that stand before the statement that the builder has begun.
  void add(std::size_t statement);

 private:
  struct Due {
    u32 variable;
    const ptx::Home* home;
  };

  std::size_t statement_at(std::string_view label, std::size_t otherwise) const;
  void schedule(u32 variable, const ptx::Home& home);
  bool is_within_call(std::size_t statement) const;
  bool mentions(std::string_view symbol) const;
  void note_value(const Due& due);
  void note_line(std::size_t statement);
  Instruction make(u32 detail);

  Builder& builder_;
  const ptx::Function& source_;
  std::multimap<std::size_t, Due> due_;  ///< by the statement before which they belong
  std::vector<u32> scopes_;              ///< of each statement
  std::vector<bool> can_be_entered_;     ///< by a jump
  std::optional<std::pair<Site, u32>> noted_;
};

}  // namespace warpcamp::sim
