"""How much a snapshot may hold. transformers has about 3,000 Python files, of 70 MB in all."""

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 8 * MEGABYTE
"""Far above any model file written by hand, and parsed in seconds."""

MAX_FILES = 100_000
"""Python and configuration files."""

MAX_DISK_BYTES = 512 * MEGABYTE
"""Of files that git has no copy of, which a snapshot keeps in memory."""

MAX_ENTRIES = 1_000_000
"""Files and folders of any kind. A few git trees that share subtrees can spell out billions."""

TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB"
