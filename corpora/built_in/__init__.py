"""The recipe of mtrain_markup/placement/built_in: its lexicons, rankers and confidence weights."""
