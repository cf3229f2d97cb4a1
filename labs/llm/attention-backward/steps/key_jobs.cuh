// Cuts the backward pass into jobs, and numbers them in a good order.
#pragma once

#include <algorithm>

/// One tile of keys, and the queries that see it in a team of neighbouring heads.
struct Job {
  int team;
  int tile;
};

/// Jobs come in bands of teams, about one job for each multiprocessor, so that blocks find each
/// other's queries and sums in L2. Within a band the longest come first. The last band is
/// twice as large, since only its own short jobs can fill the gaps at the end.
class Schedule {
 public:
  Schedule(int teams, int tiles, int sm_count)
      : teams_(teams),
        tiles_(tiles),
        band_(std::max(sm_count / tiles, 1)),
        last_band_(std::max(teams - std::max(2 * sm_count / tiles, 1), 0)) {}

  int jobs() const { return teams_ * tiles_; }

  __device__ Job job(int number) const {
    const bool is_last = number >= last_band_ * tiles_;
    const int first = is_last ? last_band_ : number / (band_ * tiles_) * band_;
    const int width = is_last ? teams_ - first : min(band_, last_band_ - first);
    const int place = number - first * tiles_;
    return {first + place % width, place / width};
  }

 private:
  int teams_;
  int tiles_;
  int band_;       // teams in a band
  int last_band_;  // its first team
};
