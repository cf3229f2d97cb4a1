// print_tokens TOKENIZER.JSON reads texts that each end in a zero byte. For each it prints a line:
// the tokens, a '|' and their bytes in hexadecimal; or else the refusal.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <string>

#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/tokenizer.hpp>

int main(int count, char** arguments) try {
  if (count != 2) return 2;
  const warpcamp::harness::Tokenizer tokenizer(arguments[1]);
  for (std::string text; std::getline(std::cin, text, '\0');) {
    try {
      const std::vector<int> tokens = tokenizer.encode(text);
      std::vector<unsigned char> bytes;
      for (const int token : tokens) {
        for (const char byte : tokenizer.decode(token)) bytes.push_back(byte);
      }
      fmt::print("{}|{:02x}\n", fmt::join(tokens, " "), fmt::join(bytes, ""));
    } catch (const warpcamp::harness::BadInput& error) {
      fmt::print("{}\n", error.what());
    }
  }
} catch (const warpcamp::harness::BadInput& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
