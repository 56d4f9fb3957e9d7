#pragma once

#include "core/enum_names.hpp"
#include "regwire/preprocess/input_options.hpp"

namespace regwire {

inline const EnumNames<Transform> transform_names{
    {Transform::counts, "counts"}, {Transform::log, "log"}, {Transform::none, "none"}};

inline const EnumNames<DataType> data_type_names{{DataType::bulk, "bulk"},
                                                 {DataType::single_cell, "single-cell"},
                                                 {DataType::fold_change, "fold-change"}};

inline const EnumNames<Orientation> orientation_names{
    {Orientation::genes_in_rows, "genes-in-rows"},
    {Orientation::genes_in_columns, "genes-in-columns"}};

}  // namespace regwire
