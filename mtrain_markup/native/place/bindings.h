#pragma once

#include <pybind11/pybind11.h>

namespace mtrain {

void bind_placement(pybind11::module_& module);

}  // namespace mtrain
