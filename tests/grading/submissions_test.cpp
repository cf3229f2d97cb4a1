#include "instructor/grading/submissions.hpp"

#include <catch2/catch_test_macros.hpp>

#include "common/status.hpp"
#include "common/text.hpp"

#ifdef WARPCAMP_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

#include "support/course.hpp"

namespace warpcamp::test {
namespace {

using Download = std::map<std::string, std::string>;
using Lines = std::vector<std::string>;

// For each student, the text of the file to be graded or else the reason that there is none.
Lines read_download(const fs::path& path) {
  const TemporaryFolder store;
  Lines lines;
  for (const Submission& each :
       find_submissions(path, {find_lab("saxpy")}, store.path()).submissions) {
    const Answer& answer = each.answers.at(0);
    lines.push_back(each.student + (answer.late ? ", late: " : ": ") +
                    (answer.source.empty() ? answer.notes.at(0) : read_file(answer.source)));
  }
  return lines;
}

Lines read_as_folder(const Download& files) {
  const TemporaryFolder folder;
  for (const auto& [name, text] : files) write_file(folder.path() / name, text);
  return read_download(folder.path());
}

#ifdef WARPCAMP_HAS_LIBARCHIVE

std::string zipped(const Download& files) {
  std::string bytes(1 << 20, '\0');
  std::size_t used = 0;
  archive* zip = archive_write_new();
  archive_write_set_format_zip(zip);
  archive_write_open_memory(zip, bytes.data(), bytes.size(), &used);
  for (const auto& [name, text] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_write_header(zip, entry);
    archive_write_data(zip, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(zip);
  return bytes.substr(0, used);
}

Lines read_as_file(const std::string& bytes) {
  const TemporaryFolder folder;
  write_file(folder.path() / "class.zip", bytes);
  return read_download(folder.path() / "class.zip");
}

#endif

}  // namespace

TEST_CASE("Canvas's late, repeated and misnamed files, and its namesakes") {
  CHECK(read_as_folder({{"doe_1_90_saxpy.cu", "old"},
                        {"doe_LATE_1_100_saxpy-1.cu", "new"},
                        {"doe_2_91_my_lab.cu.txt", "lab::saxpy"},
                        {"roe_3_92_report.pdf", ""},
                        {"__MACOSX/._doe_1_90_saxpy.cu", ""}}) ==
        Lines{"doe (1), late: new", "doe (2): lab::saxpy",
              "roe: There is no .cu file, only report.pdf."});
}

TEST_CASE("Moodle's folders and flat files, inside one more folder") {
  CHECK(read_as_folder({{"all/Ann Lee_7_assignsubmission_file_/saxpy.cu", "a"},
                        {"all/Bo_8_assignsubmission_file_Saxpy.CU", "b"},
                        {"all/José_9_assignsubmission_file/src/saxpy.cu", "c"}}) ==
        Lines{"Ann Lee: a", "Bo: b", "José: c"});
}

TEST_CASE("one folder or file a student, with no guess between two files") {
  CHECK(read_as_folder({{"ann/saxpy.cu", "a"}, {"ann/scan.cu", "b"}}) == Lines{"ann: a"});
  CHECK(read_as_folder({{"bo.cu", "b"},
                        {"cy/a.cu", "1"},
                        {"cy/b.cu", "2"},
                        {"di/saxpy.cu", std::string(2 << 20, ' ')}}) ==
        Lines{"bo: b", "cy: It is not clear which file to grade: a.cu, b.cu. Name one saxpy.cu.",
              "di: saxpy.cu was refused: it is over 1 MB."});
  CHECK_THROWS_AS(read_as_folder({{"notes.pdf", ""}}), Refusal);
}

TEST_CASE("Canvas's anonymous names are students too, and may be late") {
  CHECK(read_as_folder({{"LATE_anon_Qw9Er_5680_saxpy.cu", "new"},
                        {"anon_Qw9Er_5679_saxpy.cu", "old"},
                        {"anon_aB3xZ_5678_saxpy.cu", "b"}}) ==
        Lines{"anon_Qw9Er, late: new", "anon_aB3xZ: b"});
}

TEST_CASE("neither the untouched starter nor another lab's file is an answer") {
  std::string starter = read_file(find_lab("saxpy").starter().source);
  replace_all(starter, "\n", "\r\n");
  CHECK(read_as_folder({{"ann/saxpy.cu", starter},
                        {"ann/saxpy_final.cu", "lab::saxpy"},
                        {"bo/saxpy.cu", starter},
                        {"cy/saxpy.cu", read_file(find_lab("group-by").solution().source)}}) ==
        Lines{"ann: lab::saxpy",
              "bo: There is no answer to saxpy, only saxpy.cu (the untouched starter).",
              "cy: There is no answer to saxpy, only saxpy.cu (for group-by)."});
}

TEST_CASE("of a student's copy of the course, only their own work counts") {
  Download clones = {{"lab-ann/work/saxpy.cu", "a"}};
  for (const std::string student : {"lab-ann", "lab-bo"}) {
    for (const char* file : {"/warpcamp", "/labs/saxpy/peer.cu", "/work/backups/saxpy-1.cu"})
      clones[student + file] = "lab::saxpy";
  }
  CHECK(read_as_folder(clones) == Lines{"lab-ann: a", "lab-bo: Nothing was handed in."});
}

TEST_CASE("one student's folder or file is that student's") {
  const TemporaryFolder folder;
  write_file(folder.path() / "ann/saxpy.cu", "a");
  write_file(folder.path() / "doe_1_2_saxpy.cu", "b");
  CHECK(read_download(folder.path() / "ann") == Lines{"ann: a"});
  CHECK(read_download(folder.path() / "ann/saxpy.cu") == Lines{"ann: a"});
  CHECK(read_download(folder.path() / "doe_1_2_saxpy.cu") == Lines{"doe: b"});
}

TEST_CASE("a link to the solution is not followed") {
  const TemporaryFolder folder;
  fs::create_directory(folder.path() / "ann");
  fs::create_symlink(find_lab("saxpy").solution().source, folder.path() / "ann/saxpy.cu");
  CHECK(read_download(folder.path()) ==
        Lines{"ann: saxpy.cu was refused: it is a link, or not a plain file."});
}

TEST_CASE("a zip reads as its folder does, unless it is cut short or leaves that folder") {
#ifdef WARPCAMP_HAS_LIBARCHIVE
  const std::string whole = zipped({{"José/saxpy.cu", "a"},
                                    {"bo/work.zip", zipped({{"lab/saxpy.cu", "b"}})},
                                    {"cy/work.zip", zipped({{"../saxpy.cu", "c"}})}});
  CHECK(read_as_file(whole) ==
        Lines{"José: a", "bo: b",
              "cy: work.zip was refused: its entry ../saxpy.cu leaves its folder."});
  CHECK_THROWS_AS(read_as_file(whole.substr(0, 60)), Refusal);
  for (const char* name : {"ann/../../saxpy.cu", "/ann/saxpy.cu", "ann\\..\\..\\saxpy.cu"}) {
    CHECK_THROWS_AS(read_as_file(zipped({{"bo/saxpy.cu", ""}, {name, ""}})), Refusal);
  }
#else
  SKIP("This build has no libarchive.");
#endif
}

}  // namespace warpcamp::test
