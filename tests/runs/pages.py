"""The pages of the manual and their blocks. docs/writing.md has the rules."""
import re
from dataclasses import dataclass
from pathlib import Path

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

FENCED = re.compile(
    r"^(?: *<!-- not run: (?P<excuse>\S.*?) -->\n)?"
    r"(?P<indent> *)```(?P<language>[^\n]*)\n(?P<text>(?s:.*?))^ *```$", re.MULTILINE)
INDENTED = re.compile(r"(?<=\n\n)(?: {4}.*\n)+")


@dataclass
class Block:
    place: str
    language: str
    text: str
    excuse: str = ""  # why it is not run


def blocks(page: Path) -> list[Block]:
    """The fenced blocks in order, and then the indented ones, which have no language."""
    text = page.read_text()

    def place(match):
        return f"{page.relative_to(ROOT)}:{len(match.string[:match.start()].splitlines()) + 1}"

    fenced = [Block(place(match), match["language"],
                    re.sub(rf"(?m)^{match['indent']}", "", match["text"]), match["excuse"] or "")
              for match in FENCED.finditer(text)]
    return fenced + [Block(place(match), "", match[0]) for match in INDENTED.finditer(prose(page))]


def prose(page: Path) -> str:
    """The page with empty lines in place of its fenced blocks."""
    return FENCED.sub(lambda match: "\n" * match[0].count("\n"), page.read_text())


def anchors(page: Path) -> set[str]:
    """What can follow # in a link to the page."""
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)}


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each link within the project."""
    return [((page.parent / path).resolve() if path else page, anchor)
            for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose(page))]


def is_shown(output: str, shown: str) -> bool:
    """Whether a text block agrees with an output. A line of three dots stands for any lines."""
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + " *\n"
                      for line in shown.splitlines())
    return re.fullmatch(pattern, output) is not None
