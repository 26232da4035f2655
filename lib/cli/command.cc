#include "lib/cli/command.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <new>
#include <optional>

#include "formats/text.h"
#include "lib/cli/process.h"
#include "lib/io/decompress.h"
#include "lib/io/input.h"
#include "lib/parallel/resources.h"
#include "lib/simd/target.h"

namespace latent::cli {
namespace {

constexpr int kBadData = 1;
constexpr int kBadUsage = 2;
constexpr int kClosedPipe = 128 + SIGPIPE;  // What a shell reports when the signal is not ignored.
constexpr int kMostThreads = 4096;

// The device and inode of a regular file, whatever it is called.
std::optional<std::pair<dev_t, ino_t>> Identify(const std::string& path, int standard_stream) {
  struct stat status {};
  const int result =
      path == io::kStandardStream ? fstat(standard_stream, &status) : stat(path.c_str(), &status);
  if (result != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

// At any depth. Hidden files and folders do not count, since no tool reads them.
bool FolderHolds(const std::string& input, std::pair<dev_t, ino_t> wanted) {
  namespace fs = std::filesystem;
  std::error_code unreadable;  // Not a folder, or else for its reader to report.
  for (fs::recursive_directory_iterator
           entry(input, fs::directory_options::follow_directory_symlink, unreadable),
       end;
       entry != end; entry.increment(unreadable)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (Identify(entry->path(), STDIN_FILENO) == wanted) {
      return true;
    }
  }
  return false;
}

// An unset shell variable is the usual cause of an empty name.
const std::string& CheckedPath(const std::string& path) {
  if (path.empty()) throw UsageError("the file name is empty");
  return path;
}

}  // namespace

Command::Command(Manual manual) : manual_(std::move(manual)), console_(manual_.name) {}

Flag& Command::Custom(std::string names, std::string value_name,
                      std::function<void(const std::string&)> assign, std::string help) {
  return flags_.emplace_back(Flag{.names = std::move(names),
                                  .value_name = std::move(value_name),
                                  .help = std::move(help),
                                  .assign = std::move(assign)});
}

Flag& Command::Switch(std::string names, bool& value, std::string help) {
  const auto assign = [&value](const std::string&) { value = true; };
  Flag& flag = Custom(std::move(names), "", assign, std::move(help));
  flag.arity = Flag::Arity::kSwitch;
  return flag;
}

Flag& Command::Text(std::string names, std::string value_name, std::string& value,
                    std::string help) {
  const auto assign = [&value](const std::string& text) {
    if (text.empty()) throw UsageError("the value is empty");
    value = text;
  };
  return Custom(std::move(names), std::move(value_name), assign, std::move(help))
      .ShowDefault(value);
}

Flag& Command::Path(std::string names, std::string value_name, std::string& path,
                    std::string help) {
  const auto assign = [&path](const std::string& text) { path = CheckedPath(text); };
  return Custom(std::move(names), std::move(value_name), assign, std::move(help));
}

Flag& Command::List(std::string names, const std::string& value_name,
                    std::vector<std::string>& values, std::string help) {
  const auto assign = [&values](const std::string& text) {
    for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
      end = std::min(text.find(',', start), text.size());
      start = std::min(text.find_first_not_of(' ', start), end);
      if (start == end) throw UsageError("a value is empty");
      values.push_back(text.substr(start, end - start));
    }
  };
  Flag& flag = Custom(std::move(names), value_name + ",...", assign, std::move(help));
  flag.arity = Flag::Arity::kRepeated;
  return flag;
}

Flag& Command::Input(std::string names, std::string& path, std::string help) {
  auto assign = [this, &path, seen = false](const std::string& text) mutable {
    if (std::exchange(seen, true))
      throw UsageError("takes one file; join several with cat, through a pipe");
    input_paths_.push_back(path = CheckedPath(text));
  };
  Flag& flag = Custom(std::move(names), "FILE", assign, std::move(help));
  flag.arity =
      Flag::Arity::kRepeated;  // So that a second file is seen, and not silently preferred.
  return flag;
}

Flag& Command::Inputs(std::string name, std::vector<std::string>& paths, std::string help) {
  input_list_ = &paths;
  const auto assign = [&paths](const std::string& text) { paths.push_back(CheckedPath(text)); };
  Flag& flag = Custom(std::move(name), "FILE", assign, std::move(help));
  flag.arity = Flag::Arity::kMany;
  return flag.ShowDefault("standard input");
}

Flag& Command::Output(std::string& path, std::string help) {
  path = io::kStandardStream;
  return Path("-o,--output", "FILE", path, std::move(help)).ShowDefault("standard output");
}

Flag& Command::Threads(int& threads, const std::string& other_names) {
  threads = parallel::UsableCpus();
  threads_ = &threads;
  const std::string names =
      other_names.empty() ? "-j,--threads" : "-j," + other_names + ",--threads";
  return Number(names, threads, {1, kMostThreads}, "Threads").ShowDefault("all usable CPUs");
}

Flag& Command::Seed(uint64_t& seed) { return Number("--seed", seed, {}, "Random seed"); }

Flag& Command::LabelCount(const std::string& name, int64_t& k) {
  const auto assign = [&k](const std::string& text) {
    k = ParseInRange<int64_t>(text, {});
    if (k < 1 && k != -1) throw UsageError("expected at least 1, or -1 for all labels");
  };
  return Custom(name, "N", assign, "Labels for each document; -1 for all").ShowDefault("1");
}

Flag& Command::OnError(data::OnError& policy) {
  return Choice("--on-error", policy,
                {{"fail", data::OnError::kFail}, {"skip", data::OnError::kSkip}},
                "What to do with a record that cannot be read");
}

Flag& Command::Shard(data::Shard& shard) {
  const auto assign = [&shard](std::string_view text) {
    const size_t slash = text.find('/');
    const auto index = formats::ParseNumber<uint32_t>(text.substr(0, slash));
    const auto count = formats::ParseNumber<uint32_t>(text.substr(slash + 1));
    if (slash == std::string_view::npos || !index || count.value_or(0) == 0) {
      throw UsageError("expected I/N, such as 0/8, not " + formats::Quote(text));
    }
    if (*index >= *count) {
      throw UsageError(
          fmt::format("I counts from 0, so the last of {0} is {1}/{0}", *count, *count - 1));
    }
    shard = {*index, *count};
  };
  return Custom("--shard", "I/N", assign,
                "Do part I of N, from 0. Joined in order, the outputs are the whole");
}

Flag& Command::OutputPrefix(std::string& prefix, std::string help) {
  const auto assign = [&prefix](const std::string& text) {
    if (text == io::kStandardStream || CheckedPath(text).ends_with('/')) {
      throw UsageError("expected the start of a file name, not " + text);
    }
    prefix = text;
  };
  return Custom("-o,--output", "PREFIX", assign, std::move(help)).Required();
}

Flag& Command::VerbosityLevel() {
  verbose_takes_level_ = true;
  const auto assign = [this](const std::string& text) {
    console_.set_verbosity(ParseInRange<int>(text, {0}) == 0 ? Verbosity::kQuiet
                                                             : Verbosity::kVerbose);
  };
  return Custom("--verbose", "N", assign, "0 is -q, and any other level is -v");
}

int Command::Run(int argc, const char* const* argv, const std::function<void()>& work) {
  ReserveStandardStreams();
  InstallSignalHandlers(manual_.name);
  const auto sets = [this](Verbosity verbosity) {
    return [this, verbosity](const std::string&) { console_.set_verbosity(verbosity); };
  };
  Custom(verbose_takes_level_ ? "-v" : "-v,--verbose", "", sets(Verbosity::kVerbose),
         "Report progress and totals, even off a terminal")
      .arity = Flag::Arity::kSwitch;
  Custom("-q,--quiet", "", sets(Verbosity::kQuiet), "Report nothing but errors").arity =
      Flag::Arity::kSwitch;

  try {
    const std::string version =
        fmt::format("{} (Latent) {}, {}", manual_.name, LATENT_VERSION, simd::ActiveTarget());
    if (const auto answer = ParseArguments(manual_, version, flags_, {argv + 1, argv + argc})) {
      io::Output out(io::kStandardStream);
      out.Write(*answer);
      out.Commit();
      return 0;
    }
    CheckInputs();
    io::SetDecodingThreads(threads_ != nullptr ? *threads_ : parallel::UsableCpus());
    work();
    return 0;
  } catch (const std::invalid_argument& error) {
    console_.Error(error.what());
    return kBadUsage;
  } catch (const io::ClosedPipe&) {
    return kClosedPipe;
  } catch (const std::bad_alloc&) {
    console_.Error("out of memory");
  } catch (const std::exception& error) {
    console_.Error(error.what());
  }
  return kBadData;
}

bool Command::Given(std::string_view name) const {
  return std::any_of(flags_.begin(), flags_.end(),
                     [&](const Flag& flag) { return flag.given && flag.name() == name; });
}

void Command::ClaimOutput(const std::string& path) {
  const bool standard = path == io::kStandardStream;
  for (const std::string ending : {".xz", ".lz4", ".zip"}) {
    if (path.ends_with(ending))
      throw UsageError(fmt::format("{}: cannot write {}; use .gz, .bz2 or .zst", path, ending));
  }
  std::error_code ignored;
  const std::string place =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
  if (!output_paths_.insert(place).second && !std::filesystem::is_character_file(path, ignored)) {
    throw UsageError(fmt::format("{}: is named for two outputs", path));
  }
  if (const auto output = Identify(path, STDOUT_FILENO)) {
    for (const std::string& input : input_paths_) {
      if (Identify(input, STDIN_FILENO) == output) {
        throw UsageError(
            fmt::format("{}: is both an input and the output", standard ? input : path));
      }
      if (FolderHolds(input, *output)) {
        throw UsageError(fmt::format("{}: is a directory that holds the output", input));
      }
    }
  }
}

io::Output Command::OpenOutput(const std::string& path, Content content) {
  ClaimOutput(path);
  if (path == io::kStandardStream && isatty(STDOUT_FILENO) != 0) {
    if (content == Content::kBinary) {
      throw UsageError("binary output is not written to a terminal; name a file with -o");
    }
    console_.HideProgress();
  }
  return io::Output(path);
}

void Command::CheckInputs() {
  if (input_list_ != nullptr) {
    if (input_list_->empty()) input_list_->emplace_back(io::kStandardStream);
    input_paths_.insert(input_paths_.end(), input_list_->begin(), input_list_->end());
  }
  if (std::count(input_paths_.begin(), input_paths_.end(), io::kStandardStream) > 1) {
    throw UsageError("only one input can come from standard input");
  }
}

}  // namespace latent::cli
