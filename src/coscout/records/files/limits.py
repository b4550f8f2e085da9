"""How much is read. Anything larger is refused as soon as it shows."""

MEGABYTE = 1 << 20

MAX_RECORD_BYTES = 64 * MEGABYTE
MAX_AUTHORS = 20_000  # the longest real byline has some 15,000
MAX_UNPACKED_BYTES = 20_480 * MEGABYTE
MAX_UNPACKED_RATIO = 200  # exports shrink about tenfold
ANY_RATIO_BYTES = 256 * MEGABYTE  # up to this size the ratio does not matter
MAX_NESTING = 4
MAX_WHOLE_BYTES = 256 * MEGABYTE  # workbooks, rosters and all else that is read in one go
MAX_PEOPLE = 50_000  # on a list, which may be all the staff of a university
