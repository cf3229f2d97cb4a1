#include "checker/llm/json_field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include <warpcamp/lab/case.hpp>

#include "checker/llm/model_file.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {

using nlohmann::json;

struct JsonField::Document {
  std::string source;
  json root;
};

JsonField JsonField::read(const std::filesystem::path& path) {
  const ModelFile file(path);
  if (file.size() > most_json_megabytes << 20) {
    file.refuse(fmt::format("is over {} MB, which is the limit.", most_json_megabytes));
  }
  return parse(file.read(0, file.size()), file.path());
}

JsonField JsonField::parse(std::string_view text, const std::string& source) {
  // Parsed, a value takes some fifty times the room of the comma or bracket before it.
  constexpr int most_values = 3'000'000;
  if (std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == '{'; }) >
      most_values) {
    throw BadInput(fmt::format("{} has more than {} values, which is the limit.", source,
                               with_commas(most_values)));
  }
  // The parser would take a zero byte for the end.
  if (text.find('\0') != std::string_view::npos) {
    throw BadInput(source + " is not text in UTF-8: it is damaged, or was saved as UTF-16.");
  }

  const auto document = std::make_shared<Document>();
  document->source = source;
  try {
    document->root = json::parse(text);
  } catch (const json::parse_error& error) {
    if (error.byte > text.size()) throw BadInput(source + " is cut short. Fetch it again.");
    const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
    throw BadInput(fmt::format("{} is not JSON in UTF-8: see line {}.", source, line));
  } catch (const json::out_of_range&) {
    throw BadInput(source + " has a number that is too large.");
  }
  if (!document->root.is_object()) throw BadInput(source + " is not a JSON object.");
  return {document, document->root, ""};
}

JsonField::operator bool() const { return !value_->is_null(); }

bool JsonField::is_list() const { return value_->is_array(); }

JsonField JsonField::operator[](const std::string& key) const {
  static const json absent;
  if (*this && !value_->is_object()) refuse("must be an object");
  const auto found = value_->find(key);
  return {document_, found == value_->end() ? absent : *found,
          name_.empty() ? key : name_ + '.' + key};
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
  if (*this && !value_->is_object()) refuse("must be an object");
  std::vector<std::pair<std::string, JsonField>> members;
  for (const auto& [key, value] : value_->items()) {
    const std::string name = name_.empty() ? in_quotes(key) : name_ + '.' + in_quotes(key);
    members.emplace_back(key, JsonField(document_, value, name));
  }
  return members;
}

std::vector<JsonField> JsonField::items() const {
  if (*this && !is_list()) refuse("must be a list");
  std::vector<JsonField> items;
  for (const json& item : *value_) {
    items.push_back({document_, item, fmt::format("{}[{}]", name_, items.size())});
  }
  return items;
}

const std::string& JsonField::text() const {
  if (!value_->is_string()) refuse("must be text");
  return value_->get_ref<const std::string&>();
}

bool JsonField::flag(bool fallback) const {
  if (!*this) return fallback;
  if (!value_->is_boolean()) refuse("must be true or false");
  return value_->get<bool>();
}

std::int64_t JsonField::integer(std::int64_t least, std::int64_t most) const {
  if (value_->is_number_unsigned()) {
    const auto number = value_->get<std::uint64_t>();
    if (std::cmp_greater_equal(number, least) && std::cmp_less_equal(number, most)) return number;
  }
  refuse(
      fmt::format("must be a whole number from {} to {}", with_commas(least), with_commas(most)));
}

float JsonField::positive_number() const {
  const double number = value_->is_number() ? value_->get<double>() : 0;
  if (number < 1e-30 || number > 1e30) refuse("must be a number from 1e-30 to 1e30");
  return static_cast<float>(number);
}

void JsonField::require(const json& implemented) const {
  if (*value_ == implemented) return;
  refuse(implemented.is_null() ? "that is not implemented"
                               : fmt::format("only {} is implemented", implemented.dump()));
}

void JsonField::allow_only(const json& implemented) const {
  if (*this) require(implemented);
}

void JsonField::refuse(const std::string& objection) const {
  const std::string value = !*this                ? "missing"
                            : value_->is_object() ? "an object"
                            : is_list()           ? "a list"
                            : value_->is_string() ? in_quotes(value_->get_ref<const std::string&>())
                                                  : value_->dump();
  throw BadInput(fmt::format("{}: {} is {}, but {}.", document_->source, name_, value, objection));
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t most_bytes = 80;
  const json start = text.substr(0, most_bytes);
  return start.dump(-1, ' ', false, json::error_handler_t::ignore) +
         (text.size() > most_bytes ? "..." : "");
}

}  // namespace warpcamp::harness
