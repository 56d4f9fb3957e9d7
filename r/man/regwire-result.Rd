\name{regwire-result}
\alias{regwire-result}
\alias{load_run}
\alias{save_run}
\alias{print.regwire_result}
\title{The result of a command}
\description{
A result has the content of a run directory. \code{save_run} writes that directory, with
\file{report.html}, and \code{load_run} reads one. \code{saveRDS} also stores a result completely.
}
\usage{
load_run(directory)
save_run(result, output, overwrite = FALSE)
\method{print}{regwire_result}(x, ...)
}
\arguments{
\item{directory}{A run directory that the command line, Python or R wrote.}
\item{result, x}{A result.}
\item{output}{The directory to write, or the file for a command that writes a single file.}
\item{overwrite}{Replace a previous result of the same command.}
\item{...}{Ignored.}
}
\value{
A result is a read-only environment of class \code{regwire_result}; \code{names} lists its elements.
\item{edges, regulators, \dots}{Each table, as a data frame with the columns of its file.}
\item{activities, \dots}{Each matrix, in the orientation of its file: activities are TFs x samples.}
\item{summary, notes, warnings}{Text.}
\item{record}{The content of \file{run.json}. Its top-level entries, such as \code{aupr}, are also
  elements of the result.}
\item{groups}{With \code{by}, a named list of results.}
\item{files}{The content of the other files, by name.}
}
\examples{
data <- regwire::simulate(genes = 200, samples = 40, tfs = 10)
result <- regwire::activity(data$expression, data$prior, threads = 2)
directory <- tempfile()
regwire::save_run(result, directory)
regwire::load_run(directory)
}
