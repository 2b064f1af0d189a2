// Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998), with lmplz's conventions.
#pragma once

#include "util/text_io.h"

namespace mtrain {

void estimate_language_model(const Source& text, int order, const Sink& arpa);

}  // namespace mtrain
