"""The project file, the record of what was translated from what, and the plan that follows from them."""
