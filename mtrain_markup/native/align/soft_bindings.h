// The Python face of the soft aligner. Words and counts travel as bytes.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "align/soft_aligner.h"

namespace mtrain {

template <class Item>
std::vector<Item> items_of(std::string_view bytes) {
    std::vector<Item> items(bytes.size() / sizeof(Item));
    if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(Item));
    return items;
}

template <class Item>
pybind11::bytes bytes_of(const std::vector<Item>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

inline void bind_soft_aligner(pybind11::module_& module) {
    namespace py = pybind11;
    module.attr("FIRST_WORD_ID") = FIRST_WORD_ID;
    module.def("grow_diag_final_and", &grow_diag_final_and);
    module.def("count_table", [](std::string_view slots) {
        CountTable table(items_of<CountSlot>(slots));
        table.rebuild(0);
        return bytes_of(table.slots());
    });
    py::class_<SoftAligner>(module, "SoftAligner")
        .def(py::init([](const py::buffer& earlier) {
                 py::buffer_info view = earlier.request();
                 size_t bytes = view.size * view.itemsize;
                 if (bytes % sizeof(CountSlot)) throw Error("a table of word counts is damaged");
                 return SoftAligner({static_cast<const CountSlot*>(view.ptr), bytes / sizeof(CountSlot)});
             }),
             py::keep_alive<1, 2>())
        .def("add",
             [](SoftAligner& self, std::string_view source_bytes, std::string_view target_bytes) {
                 auto source = items_of<SoftWord>(source_bytes), target = items_of<SoftWord>(target_bytes);
                 return self.add(source.data(), source.size(), target.data(), target.size());
             })
        .def("run_pass", &SoftAligner::pass, py::call_guard<py::gil_scoped_release>())
        .def("best_links", &SoftAligner::best_links, py::call_guard<py::gil_scoped_release>())
        .def("merged_links",
             [](const SoftAligner& self, size_t first, size_t last, int threads) {
                 std::string lines;
                 for (const auto& [forward, reverse] : self.best_links(first, last, false, threads)) {
                     const char* space = "";
                     for (auto [source, target] : grow_diag_final_and(forward, reverse))
                         lines += std::exchange(space, " ") + std::to_string(source) + '-' + std::to_string(target);
                     lines += '\n';
                 }
                 return py::bytes(lines);
             })
        .def("state", [](const SoftAligner& self) { return py::bytes(self.state()); })
        .def("restore", &SoftAligner::restore)
        .def("frequencies", [](const SoftAligner& self, size_t pair, bool side) { return bytes_of(self.frequencies(pair, side)); })
        .def("counts", [](const SoftAligner& self) { return bytes_of(self.counts().slots()); });
}

}  // namespace mtrain
