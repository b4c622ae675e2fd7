"""Photograph each explorer as it opens, for the site. Name chapters, as 03 07, for only those."""

import io
import sys
import tempfile
from pathlib import Path

from lab import NOTEBOOKS, running, server
from PIL import Image

FOLDER = NOTEBOOKS / "explorers"

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    numbers = sys.argv[1:] or sorted(path.name[:2] for path in NOTEBOOKS.glob("*.ipynb"))
    with tempfile.TemporaryDirectory() as scratch, server(Path(scratch)) as url:
        for number in numbers:
            with running(url, number) as page:
                page.set_viewport_size({"width": 1280, "height": 2600})
                for count, explorer in enumerate(page.locator(".mj-explorer").all(), 1):
                    for deal in explorer.get_by_role("button", name="Deal a new hand").all():
                        deal.click()
                        explorer.locator(".mj-hand button").first.wait_for()
                    picture = Image.open(io.BytesIO(explorer.screenshot())).convert("RGB")
                    picture = picture.quantize(256, Image.Quantize.MAXCOVERAGE)
                    picture.save(FOLDER / f"{number}-{count}.png", optimize=True)
            print(number, flush=True)
