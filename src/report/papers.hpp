#pragma once

#include <string_view>

namespace regwire::reporting {

struct Paper {
  std::string_view citation;   ///< As it appears in the text.
  std::string_view reference;  ///< As it appears in the list of references.
};

namespace papers {

inline constexpr Paper netrex{
    "Wang et al. 2018",
    "Wang Y, et al. (2018). Reprogramming of regulatory network using expression uncovers "
    "sex-specific gene regulation in Drosophila. Nature Communications 9:4061."};
inline constexpr Paper nca{
    "Liao et al. 2003",
    "Liao JC, et al. (2003). Network component analysis: reconstruction of regulatory signals in "
    "biological systems. PNAS 100:15522–15527."};
inline constexpr Paper nca_review{
    "Wang et al. 2015",
    "Wang, et al. (2015). An overview of NCA-based algorithms for transcriptional regulatory "
    "network inference. Microarrays 4:596–617."};
inline constexpr Paper fastnca{
    "Chang et al. 2008",
    "Chang C, et al. (2008). Fast network component analysis (FastNCA) for gene regulatory network "
    "reconstruction from microarray data. Bioinformatics 24:1349–1358."};
inline constexpr Paper robnca{
    "Noor et al. 2013",
    "Noor, et al. (2013). ROBNCA: robust network component analysis for recovering transcription "
    "factor activities. Bioinformatics."};
inline constexpr Paper isnca{
    "Jayavelu et al. 2015",
    "Jayavelu, Aasgaard, Bar (2015). Iterative sub-network component analysis enables "
    "reconstruction of large scale genetic networks. BMC Bioinformatics 16:366."};
inline constexpr Paper decoupler{
    "Badia-i-Mompel et al. 2022",
    "Badia-i-Mompel P, et al. (2022). decoupleR: ensemble of computational methods to infer "
    "biological activities from omics data. Bioinformatics Advances 2:vbac016."};
inline constexpr Paper scenic{
    "Aibar et al. 2017",
    "Aibar S, et al. (2017). SCENIC: single-cell regulatory network inference and clustering. "
    "Nature Methods 14:1083–1086."};
inline constexpr Paper genie3{
    "Huynh-Thu et al. 2010",
    "Huynh-Thu VA, et al. (2010). Inferring regulatory networks from expression data using "
    "tree-based methods. PLoS ONE 5:e12776."};
inline constexpr Paper beta_uniform_mixture{
    "Pounds and Morris 2003",
    "Pounds S, Morris SW (2003). Estimating the occurrence of false positives and false negatives "
    "in microarray studies by approximating and partitioning the empirical distribution of "
    "p-values. Bioinformatics 19:1236–1242."};
inline constexpr Paper camera{
    "Wu and Smyth 2012",
    "Wu D, Smyth GK (2012). Camera: a competitive gene set test accounting for inter-gene "
    "correlation. Nucleic Acids Research 40:e133."};
inline constexpr Paper limma{
    "Smyth 2004",
    "Smyth GK (2004). Linear models and empirical Bayes methods for assessing differential "
    "expression in microarray experiments. Statistical Applications in Genetics and Molecular "
    "Biology 3:3."};
inline constexpr Paper benjamini_hochberg{
    "Benjamini and Hochberg 1995",
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
    "powerful approach to multiple testing. Journal of the Royal Statistical Society B "
    "57:289–300."};

}  // namespace papers
}  // namespace regwire::reporting
