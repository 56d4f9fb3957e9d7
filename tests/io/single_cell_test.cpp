#include <filesystem>
#include <random>

#include "io/h5ad_matrix.hpp"
#include "io/hdf5_writer.hpp"
#include "io/input_files.hpp"
#include "io/read_fixture.hpp"

namespace regwire {
namespace {

using testing::Compression;
using ::testing::ElementsAre;
using testing::fails_with;
using testing::Hdf5Writer;

enum class StoredLayout { dense, csr, csc };

class ReadCells : public testing::ExpressionFixture {
 protected:
  void expect_counts(const ExpressionInput& input) {
    const Expression expression = read_input(input);
    EXPECT_EQ(expression.genes, symbols);
    EXPECT_EQ(expression.samples, barcodes);
    EXPECT_EQ(get_values(expression), counts);
  }

  static void write_csr_arrays(Hdf5Writer& file, const std::string& group) {
    file.write_numbers<float>(group + "/data", {1, 4, 5, 2, 3});
    file.write_numbers<int>(group + "/indices", {0, 2, 2, 0, 1});
    file.write_numbers<std::int64_t>(group + "/indptr", {0, 2, 2, 3, 5});
  }

  static void write_csr_matrix(Hdf5Writer& file, const std::string& group) {
    write_csr_arrays(file, group);
    file.write_attribute(group, "encoding-type", "csr_matrix");
    file.write_attribute(group, "shape", {4, 3});
  }

  std::string write_h5ad_file(StoredLayout layout, Compression compression) {
    Hdf5Writer file(scratch.path("c.h5ad"));
    file.compression = compression;
    file.write_strings("obs/_index", barcodes);
    file.write_strings("obs/type/categories", {"B", "T"});
    file.write_numbers<int>("obs/type/codes", {1, 0, -1, 1});
    file.write_strings("var/_index", symbols);
    if (layout == StoredLayout::dense) {
      file.write_numbers<double>("X", {1, 0, 4, 0, 0, 0, 0, 0, 5, 2, 3, 0}, {4, 3});
    } else if (layout == StoredLayout::csr) {
      write_csr_matrix(file, "X");
    } else {
      file.write_numbers<int>("X/data", {1, 2, 3, 4, 5});
      file.write_numbers<std::int64_t>("X/indices", {0, 3, 3, 0, 2});
      file.write_numbers<int>("X/indptr", {0, 2, 3, 5});
      file.write_attribute("X", "encoding-type", "csc_matrix");
      file.write_attribute("X", "shape", {4, 3});
    }
    return scratch.path("c.h5ad");
  }

  std::string write_tenx_h5_file() {
    Hdf5Writer file(scratch.path("c.h5"));
    file.compression = Compression::shuffled_gzip;
    file.write_strings("matrix/barcodes", barcodes);
    file.write_strings("matrix/features/id", {"ENSG01", "ENSG02", "ENSG03", "CD3"});
    file.write_strings("matrix/features/name", {"SOX2", "MYC", "TP53", "CD3"});
    file.write_strings("matrix/features/feature_type", {"Gene Expression", "Gene Expression",
                                                        "Gene Expression", "Antibody Capture"});
    file.write_numbers<int>("matrix/shape", {4, 4});
    file.write_numbers<int>("matrix/data", {1, 4, 900, 5, 2, 3});
    file.write_numbers<std::int64_t>("matrix/indices", {0, 2, 3, 2, 0, 1});
    file.write_numbers<std::int64_t>("matrix/indptr", {0, 2, 3, 4, 6});
    return scratch.path("c.h5");
  }

  std::string write_loom_file(const std::string& gene_attribute = "Gene",
                              const std::string& cell_attribute = "CellID") {
    Hdf5Writer file(scratch.path("c.loom"));
    file.compression = Compression::gzip;
    file.chunk_length = 2;
    file.write_numbers("matrix", counts, {3, 4});
    file.write_strings("row_attrs/" + gene_attribute, symbols);
    file.write_strings("col_attrs/" + cell_attribute, barcodes);
    return scratch.path("c.loom");
  }

  std::string write_tenx_directory(std::string_view matrix) {
    scratch.write("10x/features.tsv", "ENSG01\tSOX2\nENSG02\tMYC\nENSG03\tTP53\n");
    scratch.write("10x/barcodes.tsv", barcode_lines);
    scratch.write("10x/matrix.mtx", matrix);
    return scratch.path("10x");
  }

  const Names symbols{"SOX2", "MYC", "TP53"};
  const Names barcodes{"AAACCTGAGT-1", "AAACGGGTCA-1", "AAAGATGCAC-1", "AAAGCAACTG-1"};
  const std::string barcode_lines = "AAACCTGAGT-1\nAAACGGGTCA-1\nAAAGATGCAC-1\nAAAGCAACTG-1\n";
  const std::vector<float> counts{1, 0, 0, 2, 0, 0, 0, 3, 4, 0, 5, 0};
  const std::string banner = "%%MatrixMarket matrix coordinate integer general\n% comment\n";
  const std::string genes_by_cells = banner + "3 4 5\n1 1 1\n3 1 4\n3 3 5\n1 4 2\n2 4 3\n";
  const std::string cells_by_genes = banner + "4 3 5\n1 1 1\n4 1 2\n4 2 3\n1 3 4\n3 3 5\n";
};

TEST_F(ReadCells, ReadsEveryH5adLayoutAndCompression) {
  for (const StoredLayout layout : {StoredLayout::dense, StoredLayout::csr, StoredLayout::csc}) {
    for (const Compression compression :
         {Compression::none, Compression::gzip, Compression::shuffled_gzip, Compression::lzf}) {
      const std::string path = write_h5ad_file(layout, compression);
      expect_counts(path);
      EXPECT_THAT(read_input(path).sample_annotations.at("type").to_strings(),
                  ElementsAre("T", "B", "", "T"));
    }
  }
}

TEST_F(ReadCells, ReadsTenxH5AndLoom) {
  expect_counts(write_tenx_h5_file());
  expect_counts(write_loom_file());
}

TEST_F(ReadCells, RejectsTruncatedHdf5Files) {
  for (const std::string& path : {write_h5ad_file(StoredLayout::csr, Compression::lzf),
                                  write_tenx_h5_file(), write_loom_file()}) {
    for (std::uintmax_t size = std::filesystem::file_size(path) - 1; size > 16; size /= 2) {
      std::filesystem::resize_file(path, size);
      EXPECT_THAT([&] { read_input(path); }, fails_with<InputError>("truncated")) << path << size;
    }
  }
}

TEST_F(ReadCells, RejectsTruncatedAndRandomLzfChunks) {
  const std::string chunk = Hdf5Writer::encode_lzf(
      {reinterpret_cast<const char*>(counts.data()), counts.size() * sizeof(float)});
  const auto write_chunk = [&](const std::string& bytes) {
    Hdf5Writer file(scratch.path("c.loom"));
    file.write_lzf_chunk("matrix", H5T_NATIVE_FLOAT, {3, 4}, bytes);
    file.write_strings("row_attrs/Gene", symbols);
    file.write_strings("col_attrs/CellID", barcodes);
    return scratch.path("c.loom");
  };
  expect_counts(write_chunk(chunk));
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the test is deterministic.
  for (std::size_t size = 1; size < chunk.size(); ++size) {
    EXPECT_THAT([&] { read_input(write_chunk(chunk.substr(0, size))); },
                fails_with<InputError>("corrupt"));
    // A back-reference to before the start of the output.
    std::string corrupt_chunk = chunk.substr(0, size - size % 2) + "\x3F";
    corrupt_chunk += static_cast<char>(random());
    EXPECT_THAT([&] { read_input(write_chunk(corrupt_chunk)); }, fails_with<InputError>("corrupt"));
  }
}

TEST_F(ReadCells, ReadsMatrixMarketInEitherOrientationAndOrder) {
  for (const std::string& matrix :
       {genes_by_cells, cells_by_genes, compress_gzip(genes_by_cells)}) {
    expect_counts(write_tenx_directory(matrix));
  }
}

TEST_F(ReadCells, RejectsTruncatedMatrixMarket) {
  // Without its final line break alone, a plain file is complete.
  for (const std::string& matrix :
       {genes_by_cells.substr(0, genes_by_cells.size() - 1), compress_gzip(genes_by_cells)}) {
    for (std::size_t size = 0; size < matrix.size(); ++size) {
      const std::string directory = write_tenx_directory(matrix.substr(0, size));
      EXPECT_THAT([&] { read_input(directory); }, fails_with<InputError>("matrix.mtx")) << size;
    }
  }
}

TEST_F(ReadCells, ListsTheFilesOfAnInput) {
  const std::filesystem::path directory = write_tenx_directory(genes_by_cells);
  const std::string log_path = scratch.write("10x/log.txt", "done\n");
  const auto are_matrix_files =
      ElementsAre(directory / "matrix.mtx", directory / "features.tsv", directory / "barcodes.tsv");
  EXPECT_THAT(list_input_files(directory), are_matrix_files);
  EXPECT_THAT(list_input_files(directory / "matrix.mtx"), are_matrix_files);
  EXPECT_THAT(list_input_files(log_path), ElementsAre(log_path));
  EXPECT_THAT(list_input_files(directory.parent_path()), ElementsAre());
}

TEST_F(ReadCells, ReadsTheNameFilesOfOtherPipelines) {
  using Files = std::vector<std::pair<std::string, std::string>>;
  const std::string symbol_lines = "SOX2\nMYC\nTP53\n";
  std::string double_matrix = genes_by_cells;
  double_matrix.replace(double_matrix.find("integer"), 7, "double");
  const std::vector<Files> directories{
      {{"quants_mat.mtx", cells_by_genes},
       {"quants_mat_cols.txt", symbol_lines},
       {"quants_mat_rows.txt", barcode_lines}},
      {{"x.mtx", genes_by_cells}, {"x.mtx_rows", symbol_lines}, {"x.mtx_cols", barcode_lines}},
      {{"cells_x_genes.mtx", cells_by_genes},
       {"cells_x_genes.genes.txt", "ENSG01\nENSG02\nENSG03\n"},
       {"cells_x_genes.genes.names.txt", symbol_lines},
       {"cells_x_genes.barcodes.txt", barcode_lines}},
      {{"count_matrix.mtx", cells_by_genes},
       {"all_genes.csv", "gene_id,gene_name,genome\nE1,SOX2,hg\nE2,MYC,hg\nE3,TP53,hg\n"},
       {"cell_metadata.csv",
        "sample,bc_wells\ns,AAACCTGAGT-1\ns,AAACGGGTCA-1\nt,AAAGATGCAC-1\nt,AAAGCAACTG-1\n"}},
      {{"matrix.mtx", double_matrix},
       {"genes.tsv", "ENSEMBL\tSYMBOL\nE1\tSOX2\nE2\tMYC\nE3\tTP53\n"},
       {"barcodes.tsv", "x\n" + barcode_lines}},
      {{"s1_counts.mtx", genes_by_cells},
       {"genes.txt", "\"x\"\n\"1\" \"SOX2\"\n\"2\" \"MYC\"\n\"3\" \"TP53\"\n"},
       {"s1_cells.txt", barcode_lines},
       {"s2_cells.txt", "a\nb\nc\nd\n"}}};
  for (const Files& files : directories) {
    SCOPED_TRACE(files.front().first);
    testing::Scratch directory;
    for (const auto& [name, content] : files) directory.write(name, content);
    expect_counts(directory.path(""));
  }
}

TEST_F(ReadCells, NeverDropsAGeneAsAHeader) {
  const std::string directory = write_tenx_directory(genes_by_cells);
  scratch.write("10x/features.tsv", "GATA1\nSOX2\nMYC\nTP53\nJUN\n");
  EXPECT_THAT([&] { read_input(directory); }, fails_with<InputError>("5 features and 4 barcodes"));
}

TEST_F(ReadCells, ObeysOrRejectsEveryOption) {
  const Expression in_memory{
      .genes = {"a", "b", "c"},
      .samples = barcodes,
      .values = Matrix(Matrix::Ones(3, 4)),
      .orientation_known = true,
      .gene_annotations = Table().add("id", Names{"ENSG01", "ENSG02", "ENSG03"})};
  for (const ExpressionInput& input :
       {ExpressionInput(write_tenx_h5_file()),
        ExpressionInput(write_tenx_directory(genes_by_cells)), ExpressionInput(in_memory)}) {
    options = {.name_column = "id"};
    EXPECT_THAT(read_input(input).genes, ElementsAre("ENSG01", "ENSG02", "ENSG03"));
    options = {.text = {.separator = Separator::comma}};
    EXPECT_THAT([&] { read_input(input); }, fails_with<UsageError>("`separator` does not apply"));
  }
  for (const std::string& path :
       {write_h5ad_file(StoredLayout::csr, Compression::none), write_loom_file()}) {
    options = {.name_column = "symbol"};
    EXPECT_THAT([&] { read_input(path); }, fails_with<InputError>("no column 'symbol'"));
    options = {.name_column = "1"};
    expect_counts(path);
  }
  options = {.layer = "counts"};
  EXPECT_THAT([&] { read_input(write_tenx_h5_file()); },
              fails_with<UsageError>("`layer` does not apply"));
}

TEST_F(ReadCells, ReadsLoomWithOtherAttributeNamesAndEntities) {
  expect_counts(write_loom_file("hgnc", "library_barcode"));
  {
    Hdf5Writer file(scratch.path("e.loom"));
    file.write_numbers("matrix", counts, {3, 4});
    file.write_strings("row_attrs/Gene", symbols);
    file.write_strings("col_attrs/type", {"M&#252;ller", "T&#947;&#948;", "A&#B;", "M&#252;ller"});
  }
  EXPECT_THAT(read_input(scratch.path("e.loom")).sample_annotations.at("type").to_strings(),
              ElementsAre("Müller", "Tγδ", "A&#B;", "Müller"));
}

TEST_F(ReadCells, ReadsMuDataWithNumberedColumnsAndLayers) {
  {
    Hdf5Writer file(scratch.path("c.h5mu"), 512);
    file.write_strings("obs/_index", {barcodes[3], barcodes[2], barcodes[1], barcodes[0], "other"});
    file.write_strings("obs/donor", {"d", "c", "b", "a", "e"});
    file.write_strings("mod/prot/var/_index", {"CD3"});
    file.write_strings("mod/rna/obs/_index", barcodes);
    file.write_strings("mod/rna/var/columns", {"", "features"});
    file.write_strings("mod/rna/var/column_0", {"0", "1", "2"});
    file.write_strings("mod/rna/var/column_1", symbols);
    file.write_attribute("mod/rna/var", "df:index", std::vector<std::int64_t>{0});
    file.write_strings("mod/rna/layers/keys", {"raw/counts"});
    file.write_attribute("mod/rna/layers", "encoding-version", "0.2.0");
    write_csr_matrix(file, "mod/rna/layers/item_0");
  }
  options.layer = "raw/counts";
  expect_counts(scratch.path("c.h5mu"));
  const Expression expression = read_input(scratch.path("c.h5mu"));
  EXPECT_THAT(expression.sample_annotations.at("donor").to_strings(),
              ElementsAre("a", "b", "c", "d"));
  EXPECT_EQ(expression.content_hint, ContentHint::single_cells);
}

TEST_F(ReadCells, RemovesOtherModalitiesButNoBiotypes) {
  const auto read_genes = [&](const Names& types) {
    return read_input(Expression{.genes = symbols,
                                 .samples = barcodes,
                                 .values = Matrix(Matrix::Ones(3, 4)),
                                 .orientation_known = true,
                                 .gene_annotations = Table().add("kind", types)})
        .genes;
  };
  EXPECT_THAT(read_genes({"GEX", "ADT", "GEX"}), ElementsAre("SOX2", "TP53"));
  EXPECT_THAT(read_genes({"atac", "rna", "rna"}), ElementsAre("MYC", "TP53"));
  EXPECT_EQ(read_genes({"protein_coding", "RNA", "lncRNA"}), symbols);
}

TEST_F(ReadCells, StreamsAnyRangeOfCells) {
  options.min_streamed_entry_count = 1;
  for (const std::string& path :
       {write_h5ad_file(StoredLayout::csr, Compression::gzip), write_tenx_h5_file()}) {
    expect_counts(path);
    const auto source = read_input(path).cell_source;
    ASSERT_NE(source, nullptr);
    const SparseBlock block = source->read_block(1, 3);
    const int first = block.starts.front();
    EXPECT_THAT(block.starts, ElementsAre(first, first, first + 1, first + 3));
    EXPECT_THAT(std::span(block.rows + first, 3), ElementsAre(2, 0, 1));
    EXPECT_THAT(std::span(block.values + first, 3), ElementsAre(5, 2, 3));
  }
  EXPECT_EQ(read_input(write_h5ad_file(StoredLayout::csc, Compression::none)).cell_source, nullptr);
}

TEST_F(ReadCells, RoundTripsAMatrixThroughH5ad) {
  LabelledMatrix matrix{"tf", {"A/B", "β"}, Names(600, "cell"), Matrix::Random(2, 600)};
  for (const float factor : {1.0F, 0.0F}) {
    matrix.values *= factor;
    write_h5ad_matrix(scratch.path("a.h5ad"), matrix, {});
    const LabelledMatrix copy = read_h5ad_matrix(scratch.path("a.h5ad"), {});
    EXPECT_EQ(std::tie(copy.index_name, copy.rows, copy.columns),
              std::tie(matrix.index_name, matrix.rows, matrix.columns));
    EXPECT_TRUE(copy.values == matrix.values);
  }
  EXPECT_THAT([&] { write_h5ad_matrix(scratch.path("absent/a.h5ad"), matrix, {}); },
              fails_with<OutputError>("cannot write"));
}

}  // namespace
}  // namespace regwire
