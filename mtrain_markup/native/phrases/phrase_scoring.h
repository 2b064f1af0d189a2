// From an aligned corpus to Moses's phrase table and wbe-msd-bidirectional-fe reordering table.
#pragma once

#include "util/text_io.h"

namespace mtrain {

struct TableSinks {
    Sink phrases, reordering, lex_f2e, lex_e2f;
};

// Calls `advance` with percentage points. Returns the number of phrase pairs.
size_t build_tables(const Source& source, const Source& target, const Source& alignment, const TableSinks& sinks,
                    Resources resources, const std::function<void(int)>& advance);

}  // namespace mtrain
