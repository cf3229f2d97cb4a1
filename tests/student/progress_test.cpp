#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <csignal>

#include "common/text.hpp"
#include "engine/course/progress_file.hpp"
#include "student/workspace.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

void add_attempt(const User& user, const std::string& lab = "saxpy") {
  update_progress(user.workspace(), [&](StudentRecord& record) { ++record.labs[lab].attempts; });
}

int attempts_of(const User& user, const std::string& lab = "saxpy") {
  return read_progress(user.workspace()).of(lab).attempts;
}

// The child's status is 1 if `work` throws.
template <class Work>
pid_t in_child(Work work) {
  const pid_t child = fork();
  if (child != 0) return child;
  try {
    work();
  } catch (const std::exception&) {
    _exit(1);
  }
  _exit(0);
}

int status_of(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

// With the signal ignored a write past the limit fails, as on a full disk. Otherwise it is fatal.
void limit_files_to(rlim_t bytes, bool is_fatal) {
  const rlimit none{};
  const rlimit limit{bytes, bytes};
  std::signal(SIGXFSZ, is_fatal ? SIG_DFL : SIG_IGN);
  setrlimit(RLIMIT_CORE, &none);
  setrlimit(RLIMIT_FSIZE, &limit);
}

}  // namespace

TEST_CASE("two writers at once lose no update") {
  const User user;
  const auto write_often = [&] {
    for (int i = 0; i < 20; ++i) add_attempt(user);
  };
  const pid_t first = in_child(write_often);
  const pid_t second = in_child(write_often);
  CHECK(status_of(first) == 0);
  CHECK(status_of(second) == 0);
  CHECK(attempts_of(user) == 40);
}

TEST_CASE("a writer that is killed leaves whole progress, no lock and no litter") {
  const User user;
  add_attempt(user);
  SECTION("in the middle of its write") {
    for (const rlim_t bytes : {0, 1, 50, 150}) {
      CHECK(status_of(in_child([&] {
              limit_files_to(bytes, true);
              add_attempt(user);
            })) == -SIGXFSZ);
      CHECK(attempts_of(user) == 1);
    }
  }
  SECTION("at any moment") {
    for (int round = 0; round < 25; ++round) {
      const int before = attempts_of(user);
      const pid_t child = in_child([&] {
        while (true) add_attempt(user);
      });
      usleep(round * 400);
      kill(child, SIGKILL);
      CHECK(status_of(child) == -SIGKILL);
      CHECK(attempts_of(user) >= before);
    }
  }
  add_attempt(user);
  CHECK(entries_of(user.workspace()) ==
        std::vector{user.workspace() / ".cache", progress_path(user.workspace())});
}

TEST_CASE("a full disk costs neither progress nor work") {
  const User user;
  const Workspace workspace(user.workspace());
  const Lab lab = find_lab("saxpy");
  const std::string work(5000, 'w');
  add_attempt(user);
  workspace.open(lab, starter_text(lab));
  write_file(workspace.file_for(lab), work);

  CHECK(status_of(in_child([&] {
          limit_files_to(50, false);
          add_attempt(user);
        })) == 1);
  CHECK(attempts_of(user) == 1);

  // There is room for the starter, but not for the backup.
  CHECK(status_of(in_child([&] {
          limit_files_to(4000, false);
          workspace.reset(lab, starter_text(lab));
        })) == 1);
  CHECK(read_file(workspace.file_for(lab)) == work);
}

TEST_CASE("damaged progress is set aside with a message") {
  for (const std::string damage : {"", R"({"format": 1, "labs": {"sax)", "[]",
                                   R"({"format": 1, "labs": {"saxpy": {"hints": "two"}}})"}) {
    const User user;
    user.save(progress_path(user.workspace()), damage);
    CHECK_THROWS_AS(read_progress(user.workspace()), DamagedProgress);

    const Printed printed = user.run({"list"});
    CHECK(printed.status == 0);
    const auto kept = entries_of(user.workspace() / "backups");
    REQUIRE(kept.size() == 1);
    CHECK(read_file(kept[0]) == damage);
    CHECK(contains(printed.err, "is damaged"));
    CHECK(contains(printed.err, kept[0].filename().string()));
  }
}

TEST_CASE("progress of a newer format is refused and left alone") {
  const User user;
  const std::string newer = R"({"format": 2, "labs": []})";
  const fs::path path = user.save(progress_path(user.workspace()), newer);
  const Printed printed = user.run({"hint", "saxpy"});
  CHECK(printed.status == 2);
  CHECK(contains(printed.err, "newer Warpcamp"));
  CHECK(read_file(path) == newer);
}

TEST_CASE("labs and fields that this version does not know are kept") {
  const User user;
  const fs::path path = user.save(
      progress_path(user.workspace()),
      R"({"format": 1, "badge": 7, "labs": {"retired": {"attempts": 3}, "saxpy": {"stars": 5}}})");
  add_attempt(user);
  CHECK(attempts_of(user) == 1);
  CHECK(attempts_of(user, "retired") == 3);
  CHECK(contains(read_file(path), R"("badge": 7)"));
  CHECK(contains(read_file(path), R"("stars": 5)"));
}

}  // namespace warpcamp::test
