"""Lists a crate's public items, one a line, from the folder of its rustdoc pages."""

import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
HEADER = re.compile(r'<h[34] class="code-header">(.*?)</h[34]>', re.DOTALL)
# Links that rustdoc adds to a signature, which are not part of it.
DECORATION = re.compile(r"<summary.*?</summary>|ⓘ", re.DOTALL)


def plain(markup: str) -> str:
    """The text of some HTML, on one line however rustdoc wrapped it."""
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", DECORATION.sub("", markup))).split())
    return re.sub(r",? \)", ")", text.replace("( ", "("))


def items(page: str) -> Iterator[str]:
    """A page's declaration, its own methods and constants, and the traits that users can rely on."""
    yield from map(plain, DECLARATION.findall(page))
    page = page.partition('id="blanket-implementations"')[0]
    written, _, automatic = page.partition('id="synthetic-implementations"')
    for header in map(plain, HEADER.findall(written)):
        is_trait = header.startswith("impl") and " for " in header and "StructuralPartialEq" not in header
        if is_trait or header.startswith("pub "):
            yield header
    for header in map(plain, HEADER.findall(automatic)):
        if re.search(r" (Send|Sync) for ", header):
            yield header


def main() -> None:
    root = Path(sys.argv[1])
    if not (root / "index.html").exists():
        sys.exit(f"{root} has no pages: run `cargo doc --workspace --no-deps` first")
    for page in sorted(root.rglob("*.*.html")):
        name = "::".join([*page.relative_to(root).parts[:-1], page.name.split(".")[1]])
        for item in sorted(items(page.read_text(encoding="utf-8"))):
            print(f"{name}: {item}")


if __name__ == "__main__":
    main()
