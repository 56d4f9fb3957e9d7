\name{regwire-inputs}
\alias{regwire-inputs}
\title{Objects that the functions accept}
\description{
Any input may be a path, which is a single unnamed string. An object gives the same result as the
same data in a file, and is never modified.
}
\section{Expression}{
\describe{
\item{A matrix, a sparse matrix or a data frame}{Genes x samples or its transpose; the gene axis is
  detected as in a file. A sparse matrix stays sparse.}
\item{A named numeric vector}{One sample or contrast.}
\item{\code{DESeqResults}, \code{DGEExact}, \code{DGELRT}, \code{TopTags}, a limma top table}{The log
  fold changes.}
\item{\code{MArrayLM}}{The coefficients, without the intercept.}
\item{\code{DGEList}, \code{EList}}{The counts or log values, with the sample metadata.}
\item{\code{SummarizedExperiment}, \code{SingleCellExperiment}, \code{DESeqDataSet}}{The assay that
  \code{assay} or \code{layer} names; by default \code{counts}, or else the first.}
\item{\code{Seurat}, version 4 or 5}{The layer \code{layer} of the assay \code{assay}; by default
  \code{counts}, or else \code{data}, of the default assay. Split layers are joined.}
}
Columns of the sample metadata can be named in \code{groups}, \code{column}, \code{batch},
\code{by}, \code{context}, \code{donor} and \code{pseudobulk}. A function that analyses a run reads
the assay and layer that the run read.
}
\section{Other inputs}{
\describe{
\item{A network}{A data frame of edges; a labelled genes x TFs matrix; a result; or a list named by
  TF, of gene names or of weights named by gene. An unnamed list is several priors.}
\item{Sample metadata}{A data frame, or a vector or factor named by sample.}
\item{A list of names}{A character vector. Write a single name as \code{list("XIST")}, since a single
  string is a path.}
}
}
