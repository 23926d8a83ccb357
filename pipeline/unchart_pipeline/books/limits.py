"""How large a book may be. A heavily illustrated textbook stays under a tenth of most of these."""

MAX_BOOK_BYTES = 2_000_000_000
MAX_UNPACKED_BYTES = 10_000_000_000
MAX_ENTRIES = 100_000
MAX_PAGES = 20_000
MAX_IMAGES = 100_000
MAX_IMAGE_BYTES = 500_000_000
MAX_MARKUP_BYTES = 50_000_000
MAX_NESTING = 1000
