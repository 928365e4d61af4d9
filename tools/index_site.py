"""Rewrite the built site's search index, with an entry for the prose under each heading.

Quarto's own index is mostly examples and tests, and misses tables above a page's first heading.
Of the code, this one keeps only the public names that the package defines.
"""

import json
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup, Tag

SITE = Path("_docs")


def prose_of(page: BeautifulSoup) -> Tag:
    """The page's body, without its code and its outputs."""
    body = page.select_one("main")
    for code in body.select(".cell[data-export] div.sourceCode"):
        names = re.findall(r"^(?:def|class) ([A-Za-z]\w*)", code.get_text(), re.M)
        code.replace_with(" ".join(names))
    for part in body.select("div.sourceCode, .cell-output, annotation, nav, script, style"):
        part.extract()
    return body


def words_in(part: Tag) -> str:
    return " ".join(part.get_text().split())


def entries_for(path: Path) -> Iterator[dict[str, str]]:
    body = prose_of(BeautifulSoup(path.read_bytes(), "html.parser"))
    address = path.relative_to(SITE).as_posix()
    title = words_in(body.h1.extract())
    # Last first, so that a section is taken out before the one that holds it is read.
    sections = [section.extract() for section in body.select("section[id]")[::-1]]
    for part in [body, *sections[::-1]]:
        heading = part.find(re.compile(r"^h[2-6]$"))
        href = address if part is body else f"{address}#{part['id']}"
        section = words_in(heading.extract()) if heading else ""
        text = escape(words_in(part), quote=False)
        yield {"objectID": href, "href": href, "title": title, "section": section, "text": text}


if __name__ == "__main__":
    entries = [entry for path in sorted(SITE.rglob("*.html")) for entry in entries_for(path)]
    (SITE / "search.json").write_text(json.dumps(entries), encoding="utf-8")
    print(f"{len(entries)} sections can be searched")
