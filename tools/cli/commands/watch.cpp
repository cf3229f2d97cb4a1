#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"
#include "cli/terminal/keyboard.hpp"
#include "cli/terminal/terminal.hpp"
#include "student/saves.hpp"

namespace warpcamp::cli {
namespace {

constexpr std::chrono::milliseconds poll_interval{150};
constexpr std::chrono::seconds longest_save{2};

// A check has a thread of its own, so that a newer save or a key can cancel it at any point.
class RunningCheck {
 public:
  explicit RunningCheck(const Options& options)
      : thread_([this, options](const std::stop_token& stop) {
          try {
            check_command(options, stop);
          } catch (const std::exception& error) {
            if (!stop.stop_requested()) print_refusal(error.what(), options);
          }
          has_ended_ = true;
        }) {}

  bool has_ended() const { return has_ended_; }

 private:
  std::atomic<bool> has_ended_ = false;
  std::jthread thread_;
};

class Watch {
 public:
  explicit Watch(const Options& options)
      : options_(options), student_(options), lab_(student_.chosen_lab()) {}

  void run() {
    open(lab_);
    while (true) {
      keys_ += keyboard_.read(poll_interval);
      if (keys_.find_first_of({'q', 'Q', Keyboard::end_of_input}) != std::string::npos) break;
      if (check_ && check_->has_ended()) {
        check_.reset();
        student_.refresh();
        show_keys();
      }
      // What a key prints would land in the middle of a check's report, so most wait for its end.
      while (!keys_.empty() && (!check_ || keys_.front() == 'n' || keys_.front() == 's')) {
        obey(keys_.front());
        keys_.erase(0, 1);
      }
      follow_saves();
      notice_absence();
      std::fflush(stdout);
    }
    check_.reset();
    fmt::print("\n");
  }

 private:
  fs::path file() const { return student_.workspace().file_for(lab_); }
  std::string file_name() const { return printable(display_path(file())); }

  void open(const Lab& lab) {
    check_.reset();
    lab_ = lab;
    student_.open(lab_);
    student_.work_on(lab_);
    saves_.emplace(student_.workspace().folder());
    start_check();
  }

  void start_check() {
    check_.reset();
    fmt::print("{}{}{}: {}\n\n", is_terminal(STDOUT_FILENO) ? "\033[H\033[2J" : "\n",
               lab_.step ? ladder_text(student_, lab_, 0) : track_text(student_, lab_.track),
               styled(lab_.id, Style::bold), lab_.title);
    std::fflush(stdout);
    // With --file, a file that is missing for a moment is not replaced by the starter.
    Options check = options_;
    check.lab = lab_.id;
    check.file = file();
    check_.emplace(check);
  }

  void show_keys() {
    const auto next = student_.next_after(lab_);
    std::string state =
        "Watching " + styled(file_name(), Style::bold) + ". Save it to check again.";
    if (student_.record().of(lab_.id).verdict == "pass") {
      state += next ? fmt::format("\nPassed. Go on tuning, or press n for {}.", next->id)
                    : "\nYou have passed every lab.";
      if (const auto step = student_.next_step(lab_))
        state += fmt::format("\nPress s to make it faster: {}.", step->id);
    }
    const auto key = [](const char* letter, const char* meaning) {
      return fmt::format("{} {}", styled(letter, Style::cyan), meaning);
    };
    fmt::print("\n{}\n{}   {}   {}   {}   {}   {}\n", state, key("h", "hint"),
               key("r", "read lesson"), key("n", "next lab"), key("l", "list"), key("c", "check"),
               key("q", "quit"));
  }

  void show(const std::string& text) {
    fmt::print("\n{}", text);
    show_keys();
  }

  void obey(char key) {
    student_.refresh();
    if (key == 'h') show(take_hint(student_, lab_));
    if (key == 'r') show(lesson_text(student_, lab_));
    if (key == 'l') show(course_text(student_));
    if (key == 'c') start_check();
    if (key == 's') climb();
    if (key != 'n') return;
    if (const auto next = student_.next_after(lab_)) {
      open(*next);
    } else if (!check_) {
      show("There is no other lab left to pass.\n");
    }
  }

  // Until this one passes, the next would start from its answer.
  void climb() {
    const auto step = student_.next_step(lab_);
    if (step && student_.record().of(lab_.id).verdict == "pass") return open(*step);
    if (!check_)
      show(step ? "The next step opens when this passes.\n"
                : "There is no step left above this.\n");
  }

  // Saving another lab's file moves to that lab. A header could be part of this one.
  void follow_saves() {
    const auto saved = saves_->poll();
    const auto concerns_this_lab = [&](const fs::path& path) {
      return path == file() || answer_extension(path).empty();
    };
    if (std::ranges::any_of(saved, concerns_this_lab)) return start_check();
    if (saved.empty()) return;
    for (const Lab& lab : with_steps_and_ways(student_.course().labs())) {
      if (std::ranges::count(saved, student_.workspace().file_for(lab)) > 0) return open(lab);
    }
  }

  void notice_absence() {
    const auto now = std::chrono::steady_clock::now();
    if (std::error_code ignored; fs::exists(file(), ignored)) {
      last_present_ = now;
      if (std::exchange(is_missing_, false)) start_check();
    } else if (!check_ && now - last_present_ > longest_save && !std::exchange(is_missing_, true)) {
      show(fmt::format("{} is gone. Put it back, or get the starter with {}.\n", file_name(),
                       student_.command("reset " + lab_.id)));
    }
  }

  const Options& options_;
  TerminalStudent student_;
  Lab lab_;
  Keyboard keyboard_;
  std::string keys_;
  std::optional<Saves> saves_;
  std::optional<RunningCheck> check_;
  std::chrono::steady_clock::time_point last_present_ = std::chrono::steady_clock::now();
  bool is_missing_ = false;
};

}  // namespace

Status watch_command(const Options& options) {
  Watch(options).run();
  return Status::passed;
}

}  // namespace warpcamp::cli
