#include "formats/failure.h"

#include <cerrno>
#include <new>
#include <system_error>

namespace latent::formats {

Failure FailureOf(const std::exception& error) {
  if (const auto* known = dynamic_cast<const Classified*>(&error)) return known->failure;
  if (const auto* system = dynamic_cast<const std::system_error*>(&error))
    return FailureOfErrno(system->code().value());
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? Failure::kOutOfMemory
                                                                : Failure::kOther;
}

Failure FailureOfErrno(int number) {
  switch (number) {
    case ENOENT:
    case ENOTDIR:
      return Failure::kMissingFile;
    case EACCES:
    case EPERM:
    case EROFS:
      return Failure::kNoPermission;
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return Failure::kDiskFull;
    case ENOMEM:
      return Failure::kOutOfMemory;
    default:
      return Failure::kIo;
  }
}

}  // namespace latent::formats
