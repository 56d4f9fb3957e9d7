\name{add_activities}
\alias{add_activities}
\title{Store TF activities in a Seurat object or a SingleCellExperiment}
\description{
Adds the activities of a result as a Seurat assay, in its \code{data} layer, or as an \code{altExp}
with the assay \code{activities}. \code{Seurat::FeaturePlot(object, "regwire_SPI1")} then finds them.
}
\usage{
add_activities(object, result, name = "regwire")
}
\arguments{
\item{object}{A Seurat object or a SingleCellExperiment.}
\item{result}{A \link{regwire-result} with the activities of cells of \code{object}.}
\item{name}{The name of the new assay or alternative experiment.}
}
\details{
Cells are matched by name, and a cell that the run excluded gets \code{NA}. Seurat does not allow
\code{_} or \code{|} in feature names, so they become \code{-}. A result that was fitted with
\code{by} is refused, because its groups are not on one scale.
}
\value{A modified copy of \code{object}.}
