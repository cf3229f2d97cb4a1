#pragma once

#include <filesystem>

#include <warpcamp/lab/llama.hpp>

namespace warpcamp::harness {

/// From config.json, and the stop tokens from generation_config.json if that has any. The sizes
/// must be stated; any other setting has the default that `transformers` gives it.
LlamaShape read_llama_config(const std::filesystem::path& folder);

}  // namespace warpcamp::harness
