// What the files of one job have in common. data::Context adds the rest of what a job needs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lib/io/change_guard.h"
#include "lib/io/memory_limit.h"

namespace latent::io {

struct Context {
  int threads = 1;
  std::string temp_dir;  // If empty, $TMPDIR or /tmp.
  // The job has the process to itself, as a tool's does. Only then may it measure the resident size
  // of the process, or start a thread beyond `threads`.
  bool owns_process = false;
  // The files below each input folder that the caller has walked, so that the job need not.
  std::map<std::string, std::vector<std::string>> listed_folders;
  MemoryLimit memory;
  ChangeGuard guard;

  // Whether so many more bytes are available, and would keep a process of the job's own within its
  // limit. If not, the second throws, and says what `purpose` needs.
  bool HasRoomFor(double bytes) const;
  void RequireRoomFor(double bytes, std::string_view purpose) const;
};

}  // namespace latent::io
