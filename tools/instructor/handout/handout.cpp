#include "instructor/handout/handout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/library_search.hpp"
#include "instructor/grading/policy.hpp"
#include "instructor/handout/course_copy.hpp"

namespace warpcamp {
namespace {

std::vector<Lab> labs_to_hand_out(const Course& course, const std::vector<std::string>& names) {
  std::vector<Lab> labs = course.labs();
  if (names.empty()) return labs;
  std::set<std::string> chosen;
  for (const std::string& name : names) {
    if (std::ranges::count(labs, name, &Lab::track) == 0 && course.find(name).track.empty()) {
      throw misuse(name + " is not a lab of the course. `warpcamp list` shows them.");
    }
    chosen.insert(name);
  }
  labs = with_steps_and_ways(labs);
  std::erase_if(labs, [&](const Lab& lab) {
    return !chosen.contains(lab.id) && (!lab.is_base() || !chosen.contains(lab.track));
  });
  return labs;
}

// A step cannot be begun without those below it, so a ladder is handed out whole. Nor can a lab
// without those that it uses.
std::vector<Lab> whole_labs(const Course& course, const std::vector<Lab>& chosen) {
  std::vector<Lab> labs = course.labs();
  std::erase_if(labs, [&](const Lab& lab) {
    return std::ranges::none_of(chosen, [&](const Lab& each) {
      return each.base() == lab.id || std::ranges::count(each.uses, lab.id) > 0;
    });
  });
  return labs;
}

// `handout saxpy` would otherwise put the whole course in a folder of that name.
void require_folder_first(const Course& course, const HandoutOptions& options) {
  const auto is_named = [&](const Lab& lab) {
    return lab.id == options.folder || lab.track == options.folder;
  };
  if (options.folder.empty() && !options.gradescope) {
    throw misuse("Say where to put it: warpcamp handout DIR [LAB...]");
  }
  if (std::ranges::any_of(course.labs(), is_named)) {
    throw misuse(
        "The folder comes before the labs: warpcamp handout DIR {0}. "
        "For a folder of that name, write ./{0}.",
        options.folder);
  }
}

std::string write_student_copy(const HandoutOptions& options, const std::vector<Lab>& labs) {
  const Bundle bundle = course_without_answers(labs, options.hints);
  write_bundle(bundle, options.folder);
  std::string text = fmt::format(
      "Wrote {} to {}, with {} of the {} hints of each, and no solutions, rungs or tests.\n",
      counted(std::ssize(labs), "lab"), options.folder, options.hints, hints_per_lesson);
  for (const Lab& lab : labs) {
    for (const fs::path& file : entries_of(lab.folder)) {
      if (file.extension() != ".cu" || file == lab.solution().source ||
          bundle.contains(file.lexically_relative(lab.course)))
        continue;
      text += display_path(file) +
              " is left out. If it is no answer, list it under \"handout\" in lab.json.\n";
    }
    if (!peer_is_an_answer(lab)) continue;
    const bool is_needed = std::ranges::count(lab.goals, Metric::share_of_peer, &Goal::metric) > 0;
    const bool is_undeclared = lab.peer_libraries.empty() && !lab.forbidden.empty();
    text += fmt::format(
        "The peer of {} is left out, as {}.{}\n", lab.id,
        is_undeclared ? "\"handout_peer\" in lab.json does not name it"
                      : "it would give an answer away",
        is_needed ? " Only your own copy can judge the goal that is timed beside it." : "");
  }
  return text + "Share the folder as it is. Students start with ./warpcamp there.\n";
}

// The autograder has nvcc, but no Open MPI, no offloading compiler, no pip packages, and no answers
// to be parts.
std::string keep_within_autograder(std::vector<Lab>& labs) {
  const auto is_beyond = [](const Lab& lab) {
    return lab.has_ranks() || lab.offloads() || !lab.packages.empty() ||
           !declared_wheels(lab).empty() || !lab.uses.empty();
  };
  std::vector<std::string> ids;
  for (const Lab& lab : labs) {
    if (is_beyond(lab)) ids.push_back(lab.id);
  }
  if (ids.empty()) return {};
  const std::string notice = fmt::format(
      "Left out, as the autograder lacks what it takes to build them: {}. Use `warpcamp grade`.",
      join(ids, ", "));
  std::erase_if(labs, is_beyond);
  if (labs.empty()) throw misuse(notice);
  return notice + '\n';
}

std::string write_autograder(const Course& course, const HandoutOptions& options,
                             std::vector<Lab> labs) {
  const std::string left_out = keep_within_autograder(labs);
  fs::path zip = options.folder;
  if (zip.extension() != ".zip") zip /= "autograder.zip";
  if (fs::exists(fs::symlink_status(zip))) {
    throw misuse(display_path(zip) +
                 " exists, and has been left as it is. Remove it, or name another.");
  }
  Bundle bundle;
  for (auto& [path, file] : course_without_answers(whole_labs(course, labs), 0))
    bundle["course" / path] = std::move(file);
  for (const char* script : {"setup.sh", "run_autograder"}) {
    bundle[script] = {read_file(course_folder() / "tools/gradescope" / script), true};
  }
  const Policy policy =
      options.rubric.empty() ? default_policy(labs) : load_policy(options.rubric, labs);
  for (std::size_t i = 0; i < labs.size(); ++i)
    bundle[fs::path("rubrics") / (labs[i].file_stem() + ".json")].content =
        rubrics_text({policy.rubrics[i]}, {labs[i]});
  write_file(zip, zipped(bundle));
  return left_out + fmt::format(
                        "Wrote {}, which grades {} on the simulator.\n"
                        "In Gradescope, make a programming assignment with {} autograder points, "
                        "and upload it.\n",
                        display_path(zip), counted(std::ssize(labs), "lab"),
                        points_text(policy.total()));
}

}  // namespace

std::string write_handout(const Course& course, const HandoutOptions& options) {
  require_folder_first(course, options);
  const auto labs = labs_to_hand_out(course, options.labs);
  return options.gradescope ? write_autograder(course, options, labs)
                            : write_student_copy(options, whole_labs(course, labs));
}

}  // namespace warpcamp
