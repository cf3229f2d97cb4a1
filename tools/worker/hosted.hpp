// A module for an interpreter is not loaded by the worker. It is the other way round: the
// interpreter loads the worker as a library, and is called back. So any installation of it will do.
#pragma once

#include <string>

#include <warpcamp/lab/entry.hpp>

namespace warpcamp::worker {

/// Serves the checker until it hangs up, and ends the process. `program` starts further workers.
int serve(const char* program, const char* settings);

/// `module` and `order` are as encode() gives them. What the interpreter raises ends the worker,
/// unless a kernel has failed first: that is thrown as a CudaError.
void call_hosted(const std::string& module, const std::string& order, harness::Values values,
                 Gpu& gpu);

}  // namespace warpcamp::worker
