#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "code/instruction.hpp"
#include "device.hpp"
#include "ptx/syntax.hpp"

namespace warpcamp::sim {

class Program;

/// How much of a launch one multiprocessor holds at once.
struct Occupancy {
  int blocks = 0;
  double share = 0;        ///< of its places for warps
  std::string_view limit;  ///< what keeps more out; empty if all places are taken
};

struct Kernel {
  Program* program = nullptr;
  const Function* function = nullptr;
  std::string name;      ///< demangled
  u64 shared_bytes = 0;  ///< static, with that of the functions it calls
  u64 max_threads = 0;
  ptx::Usage usage;
  std::optional<u64> dynamic_shared_limit;  ///< if it has opted in to one
  std::string symbol;                       ///< its name in the PTX

  std::array<u32, 3> cluster{};  ///< that it must be launched with, unless it is zeros
  bool allows_large_clusters = false;
  bool has_warps_as_threads = false;  ///< in GCC's OpenMP, a warp's lanes act as one thread
  bool moves_registers = false;       ///< setmaxnreg has an effect
  u64 dynamic_shared_address = 0;
  mutable std::pair<u32, u32>
      side_by_side;  ///< attempts that have failed, and launches before the next

  std::vector<u32> shared_slots;  ///< with those of the functions it calls

  /// Without its parameters and template arguments.
  std::string short_name() const;

  u64 argument_bytes() const {
    return function->parameters.empty()
               ? 0
               : function->parameters.back().offset + function->parameters.back().bytes;
  }

  /// The threads that a multiprocessor has registers for.
  u64 threads_with_registers() const;
  Occupancy occupancy(u64 threads, u64 dynamic_shared_bytes) const;
  int blocks_per_sm(u64 threads, u64 dynamic_shared_bytes) const {
    return occupancy(threads, dynamic_shared_bytes).blocks;
  }
};

struct SharedVariable {
  std::string name;
  u64 bytes = 0;
  u64 address = 0;
};

/// One module on one device. Functions are lowered, and variables allocated, on first use.
class Program {
 public:
  /// `home` is the same module on the device that owns its managed variables; null on that device.
  /// A `twin` is the same source compiled in another way, whose variables this one uses.
  Program(const ptx::Module& module, Device& device, Program* home, Program* twin = nullptr);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  const ptx::Module& module() const { return module_; }
  /// Tells it from other modules, whose kernels may have the same names. Every process agrees on
  /// it.
  u64 identity() const;
  Device& device() const { return device_; }

  /// Gives variables their first values again, and forgets what was set for kernels.
  void reset();

  /// Null if there is none of that mangled name.
  Kernel* kernel(std::string_view name);

  /// The function must have a body.
  const Function& function(std::size_t index);

  /// In a form that can take the place of a call, or null.
  const Function* inlinable(std::size_t index);

  /// Of a function, or of a variable that is global, constant or shared.
  u64 address_of(const ptx::Variable& variable);
  std::optional<u64> address_of(std::string_view name);

  /// The addresses of its __managed__ variables.
  std::vector<u64> managed_variables();
  const std::vector<SharedVariable>& shared_variables() const { return shared_variables_; }

  /// Remembers the answers of find_operation(), which is slow.
  const std::optional<Operation>& operation(std::string_view opcode, bool paired);

  /// The name of file `index`, or null if it is not the user's.
  const std::string* user_file(int index) const;

 private:
  u64 place_shared(const ptx::Variable& variable);
  void allocate(const ptx::Variable& variable);
  void initialise(const ptx::Variable& variable, Allocation& allocation);
  std::vector<u32> shared_slots_of(std::size_t kernel);
  void lay_out_shared(Kernel& kernel) const;

  const ptx::Module& module_;
  Device& device_;
  Program* home_;
  Program* twin_;
  std::vector<std::unique_ptr<Function>> functions_;
  std::map<std::size_t, std::optional<Function>> inlinable_;
  std::map<std::size_t, Kernel> kernels_;
  std::map<const ptx::Variable*, u64> addresses_;
  std::vector<SharedVariable> shared_variables_;  ///< by slot
  u64 shared_end_ = 0;         // Of the variables that the kernel being lowered may use.
  u64 common_shared_end_ = 0;  // Of those that any kernel may.
  std::map<int, const std::string*> user_files_;
  std::mutex operations_mutex_;
  std::map<std::pair<std::string_view, bool>, std::optional<Operation>> operations_;
};

}  // namespace warpcamp::sim
