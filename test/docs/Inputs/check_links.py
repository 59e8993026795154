"""check_links.py ROOT: each link in the manual leads to a file, and to a heading in it."""

import re
import sys
from pathlib import Path


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: {path}#{anchor}"


root = Path(sys.argv[1])
pages = [*root.glob("*.md"), *root.glob("docs/**/*.md")]
assert pages
sys.exit("\n".join(link for page in pages for link in broken_links(page)) or None)
