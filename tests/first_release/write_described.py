"""How `described/` was made. Like write.py, it runs only in a checkout of 0.1.0."""

import sys
from pathlib import Path

from tests.support.books import described, epub, pets, wording

OUT = Path(sys.argv[1]) / "described"
BODY = '<p><img src="../chart.png" alt=""/></p><p><img src="../chart.png" alt="Dogs lead"/></p>'

OUT.mkdir()
for name, version, words in [
    ("epub2", "2.0", wording(pets())),
    ("epub3", "3.0", wording(pets())),
    ("reviewed", "3.0", wording(pets(50), approved=True, reviewed=True)),
]:
    (OUT / f"{name}.epub").write_bytes(described(epub(BODY, version=version), words)[0])
