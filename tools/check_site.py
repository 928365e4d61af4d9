"""Check the built site: its links, its pictures, its sidebar, its search, and that it needs no network."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

SITE = Path("_docs").resolve()
OUTSIDE = r"(?:https?:)?//[^\s'\")]+"
IN_STYLE = rf"(?:url\(|@import)\s*['\"]?({OUTSIDE})"
IN_SCRIPT = rf"(?:\bimport\s*\(?|\bfrom|\.src\s*=)\s*['\"]({OUTSIDE})"
SEARCHED_FOR = ["exit code", "turnaround", "backtest"]

Pages = dict[Path, BeautifulSoup]


def target_of(path: Path, address: str) -> Path:
    """The file that a link on the page at `path` leads to."""
    place = unquote(urlsplit(address).path)
    return (path.parent / place).resolve() if place else path


def dead_links(path: Path, pages: Pages) -> Iterator[str]:
    for tag in pages[path].select("a[href], link[href], [src]"):
        address = str(tag.get("href") or tag.get("src") or "")
        url = urlsplit(address)
        if url.scheme or url.netloc:
            continue
        target = target_of(path, address)
        anchor = unquote(url.fragment)
        if not target.exists() or (
            anchor and target in pages and not pages[target].find(id=anchor)
        ):
            yield f"dead link {address}"


def missing_alt_text(page: BeautifulSoup) -> Iterator[str]:
    for image in page.select("img"):
        if not image.get("alt"):
            yield f"no alt text for {str(image['src'])[:80]}"


def outside_needs(page: BeautifulSoup) -> Iterator[str]:
    """What a browser would fetch from elsewhere to show the page. A link to follow is fine."""
    tags = page.select("[src], link[href]:not([rel=canonical])")
    addresses = [str(tag.get("src") or tag.get("href")) for tag in tags]
    addresses = [address for address in addresses if re.match(OUTSIDE, address)]
    for style in page.select("style, [style]"):
        addresses += re.findall(IN_STYLE, str(style.get("style") or style.string))
    for script in page.select("script"):
        addresses += re.findall(IN_SCRIPT, script.string or "")
    return (f"needs the network for {address}" for address in addresses)


def sidebar_faults(pages: Pages) -> Iterator[str]:
    home = SITE / "index.html"
    links = pages[home].select("#quarto-sidebar a.sidebar-link[href]")
    listed = Counter(target_of(home, str(link["href"])) for link in links)
    for path in pages:
        if listed[path] != 1:
            yield f"{path.relative_to(SITE)}: in the sidebar {listed[path]} times"
    for section in pages[home].select("#quarto-sidebar" + " .sidebar-section" * 3):
        yield f"sidebar: a section is three deep, {section.get_text(' ', strip=True)[:60]!r}"


def search_faults(pages: Pages) -> Iterator[str]:
    entries = json.loads((SITE / "search.json").read_bytes())
    indexed = {target_of(SITE / "search.json", entry["href"]) for entry in entries}
    for path in pages.keys() - indexed:
        yield f"{path.relative_to(SITE)}: not in the search index"
    for words in SEARCHED_FOR:
        if not any(words in entry["text"].lower() for entry in entries):
            yield f"search: nothing is found for {words!r}"
    for entry in entries:
        if re.search(r"\bassert(_\w+\(| \w+[.(\[])", entry["text"]):
            yield f"search: test code in {entry['href']}"
    if (SITE / "tests").exists():
        yield "nbs/tests was rendered, and is no part of the book"


def shared_titles(pages: Pages) -> Iterator[str]:
    first: dict[str, Path] = {}
    for path, page in pages.items():
        title = page.select_one("h1, title").get_text().strip()
        if first.setdefault(title.casefold(), path) != path:
            other = first[title.casefold()].relative_to(SITE)
            yield f"{path.relative_to(SITE)}: has the same title as {other}, {title!r}"


def problems_in(pages: Pages) -> Iterator[str]:
    for path, page in pages.items():
        for problem in (*dead_links(path, pages), *missing_alt_text(page), *outside_needs(page)):
            yield f"{path.relative_to(SITE)}: {problem}"
    for path in SITE.rglob("*.css"):
        for address in re.findall(IN_STYLE, path.read_text(encoding="utf-8")):
            yield f"{path.relative_to(SITE)}: needs the network for {address}"
    yield from sidebar_faults(pages)
    yield from search_faults(pages)
    yield from shared_titles(pages)


if __name__ == "__main__":
    paths = sorted(SITE.rglob("*.html"))
    if not paths:
        sys.exit("There is no site in _docs. Run `make docs`.")
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in paths}
    problems = list(dict.fromkeys(problems_in(pages)))
    print(*problems, f"{len(pages)} pages, {len(problems)} problems", sep="\n")
    sys.exit(bool(problems))
