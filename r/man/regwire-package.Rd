\name{regwire-package}
\alias{regwire-package}
\docType{package}
\title{Regulatory networks and transcription factor activities}
\description{
Each command of the \command{regwire} program is a function with the same options, defaults and
results: \code{--max-edges} is \code{max_edges}. Start with \code{\link{infer}},
\code{\link{activity}} and \code{\link{compare}}. \link{regwire-inputs} lists the accepted objects,
and \link{regwire-result} describes the return value.

Call the functions as \code{regwire::simulate()}: attaching the package masks
\code{stats::simulate}.
}
\section{Conditions}{
Errors have the class \code{regwire_error}, and one of \code{regwire_usage_error},
\code{regwire_input_error} and \code{regwire_output_error}. Warnings have the class
\code{regwire_warning}. Ctrl-C stops a run with an ordinary \code{interrupt} condition.
}
\examples{
data <- regwire::simulate(genes = 300, samples = 60, tfs = 20)
network <- regwire::infer(data$expression, data$prior, threads = 2)
head(network$edges)
regwire::evaluate(network, data$gold, prior = data$prior)$aupr
head(regwire::compare(network, data$expression, groups = data$samples)$tf_differences)
}
