#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "engine/course/lab.hpp"

namespace warpcamp {

/// Each lab, followed by its steps.
std::vector<Lab> with_steps(const std::vector<Lab>& labs);

/// The same, and then its ways.
std::vector<Lab> with_steps_and_ways(const std::vector<Lab>& labs);

/// The labs of Warpcamp's own folder and of a further one, each with its labs/, solutions/ and
/// tests/labs/. Where both have an id, the further course's lab is the one meant.
class Course {
 public:
  /// The further labs' checkers are built in `cache`. Throws a Refusal if `further` is no course,
  /// or for a mistake in any lab.json.
  explicit Course(const fs::path& further = {}, const fs::path& cache = {});

  /// Those that students see, in order.
  const std::vector<Lab>& labs() const { return listed_; }

  /// Any lab or step, listed or not; null if there is none.
  const Lab* lookup(const std::string& id) const;

  /// Throws a Refusal with the nearest name if there is no such lab.
  Lab find(const std::string& id) const;

  /// The same, for the one that a student's file is named after.
  Lab for_file(const fs::path& file) const;

  /// Those with these ids, or all that are listed if there are none.
  std::vector<Lab> chosen(const std::vector<std::string>& ids) const;

  /// Puts what is about the labs in their order, ahead of anything else.
  void sort(auto& items, auto id_of) const {
    const std::vector<Lab> order = with_steps_and_ways(listed_);
    std::ranges::stable_sort(items, {}, [&](const auto& item) {
      return std::ranges::find(order, std::invoke(id_of, item), &Lab::id);
    });
  }

  /// Absolute, and empty with no further course. Another process can open the same with these.
  const fs::path& further() const { return further_; }
  const fs::path& cache() const { return cache_; }

 private:
  void add_labs(const fs::path& course, const fs::path& parent, const std::string& track);
  void find_used_labs(Lab& lab) const;

  fs::path further_;
  fs::path cache_;
  std::vector<Lab> listed_;
  std::vector<Lab> unlisted_;  // Steps and ways are among them.
};

/// Writes a copy of the template, named as TRACK/NAME says, into the course at `folder`.
/// Throws a Refusal, with nothing written, if that name is taken or will not do.
Lab create_lab(const std::string& name, const Course& course, const fs::path& folder);

/// What a file of the template becomes in `lab`.
std::string from_template(std::string text, const Lab& lab);

}  // namespace warpcamp
