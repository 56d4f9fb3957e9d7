#pragma once

#include <stdexcept>

namespace regwire {

/// Base class of the library's exceptions. A message states the cause and the remedy. It writes an
/// option in backticks, as in "`max_edges`", which each front end converts to its own spelling.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option is missing, out of range or in conflict with another.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The data cannot be read, or cannot support the analysis.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A result cannot be written.
class OutputError : public Error {
 public:
  using Error::Error;
};

/// The progress callback returned false.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled by the progress callback") {}
};

}  // namespace regwire
