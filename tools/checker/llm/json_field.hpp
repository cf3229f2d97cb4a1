// A value in a model's JSON that knows where it stands, so that a refusal can say so.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warpcamp::harness {

inline constexpr std::size_t most_json_megabytes = 32;

/// A missing value and a null are alike absent. What asks for a value of one type throws BadInput
/// if there is another, or if it is absent and there is no fallback.
class JsonField {
 public:
  /// Both throw BadInput unless there is one whole object. `source` is what messages call `text`.
  static JsonField read(const std::filesystem::path& path);
  static JsonField parse(std::string_view text, const std::string& source);

  explicit operator bool() const;
  bool is_list() const;
  JsonField or_else(const JsonField& other) const { return *this ? *this : other; }

  /// What is absent has no members and no items.
  JsonField operator[](const std::string& key) const;
  std::vector<std::pair<std::string, JsonField>> members() const;
  std::vector<JsonField> items() const;

  const std::string& text() const;
  bool flag(bool fallback) const;
  std::int64_t integer(std::int64_t least, std::int64_t most) const;  ///< never negative
  float positive_number() const;

  /// For a setting with one value that is implemented. allow_only() lets it be absent too.
  void require(const nlohmann::json& implemented) const;
  void allow_only(const nlohmann::json& implemented) const;

  /// Throws BadInput: "FILE: NAME is VALUE, but OBJECTION."
  [[noreturn]] void refuse(const std::string& objection) const;

 private:
  struct Document;
  JsonField(std::shared_ptr<const Document> document, const nlohmann::json& value, std::string name)
      : document_(std::move(document)), value_(&value), name_(std::move(name)) {}

  std::shared_ptr<const Document> document_;
  const nlohmann::json* value_;
  std::string name_;
};

/// Text from a file, made fit for a message: in quotes, escaped, and cut if it is long.
std::string in_quotes(std::string_view text);

}  // namespace warpcamp::harness
