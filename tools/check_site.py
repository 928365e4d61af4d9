"""Check the built site: every internal link leads somewhere, and every picture has alt text."""

import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

pages = {
    path.resolve(): BeautifulSoup(path.read_bytes(), "html.parser")
    for path in Path("_docs").rglob("*.html")
}
problems = []
for path, page in pages.items():
    for tag in page.select("a[href], link[href], [src]"):
        url = urlsplit(str(tag.get("href") or tag.get("src") or ""))
        if url.scheme or url.netloc:
            continue
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        anchored = (
            not url.fragment or target not in pages or pages[target].find(id=unquote(url.fragment))
        )
        if not target.exists() or not anchored:
            problems.append(f"{path}: dead link {url.geturl()}")
    problems += [
        f"{path}: no alt text for {image['src']}"
        for image in page.select("img")
        if not image.get("alt")
    ]

print(*problems, f"{len(pages)} pages, {len(problems)} problems", sep="\n")
sys.exit(bool(problems) or not pages)
