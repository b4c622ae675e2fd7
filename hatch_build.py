"""Put the chapters and docs in the wheel, for `mjlab lab` and `mjlab export` to hand out."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BOOK = (
    "README.md",
    "notebooks/[0-9][0-9]-*.ipynb",
    "notebooks/explorers/*.png",
    "notebooks/lessons/[0-9]-*.ipynb",
    "notebooks/lessons/*.md",
    "docs/*.md",
    "docs/tiles/*.svg",
)


class Book(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        if version == "editable":  # a clone has them beside the package
            return
        root = Path(self.root)
        for path in (path for pattern in BOOK for path in root.glob(pattern)):
            if "-Copy" not in path.name:
                build_data["force_include"][path] = (
                    f"mjlab/book/{path.relative_to(root).as_posix()}"
                )
