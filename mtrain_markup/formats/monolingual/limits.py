"""How large a keyed file may be. It is held whole, at about 4 kB for each entry."""

from mtrain_markup.errors import InputError
from mtrain_markup.formats.text_file import TextFile

MOST_VALUES = 200_000


def too_many_values(file: TextFile, offset: int) -> InputError:
    return file.error(offset, f"the file has more values than the limit of {MOST_VALUES:,}. Divide it.")
