// What kind of trouble an error reports, so that a scheduler can tell bad data from a full disk.
#pragma once

#include <exception>

namespace latent::formats {

enum class Failure {
  kBadData,
  kNoData,
  kMissingFile,
  kNoPermission,
  kDiskFull,
  kIo,
  kChangedFile,
  kOutOfMemory,
  kNoGpu,
  kOther,
};

// A further base of the errors that know their kind.
struct Classified {
  Failure failure = Failure::kBadData;
};

template <class Error>
Error Classify(Failure failure, Error error) {
  error.failure = failure;
  return error;
}

Failure FailureOf(const std::exception& error);
Failure FailureOfErrno(int number);

}  // namespace latent::formats
