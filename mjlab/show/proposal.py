"""Changes to a rule set, on a page for a club to vote on. All text is escaped."""

from dataclasses import dataclass
from html import escape
from pathlib import Path

import pandas as pd

from mjlab.chances.offers.examples import offered_wins
from mjlab.hands.art import img
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.wins import example_win
from mjlab.runs import files
from mjlab.runs.display import without_maths
from mjlab.show.score_sheet import save_page

_STYLE = (
    "@page{margin:10mm}.mj-vote{font:9.5pt/1.25 Arial,Helvetica,sans-serif;color:#000;"
    "background:#fff;max-width:190mm}.mj-change{display:grid;grid-template-columns:9em 1fr;"
    "gap:2pt 8pt;border-top:1px solid #bbb;padding:4pt 0;break-inside:avoid}"
    ".mj-change>span{grid-row:span 3;font-size:12pt}"
)


@dataclass(frozen=True, repr=False, eq=False)
class Proposal:
    rules: RuleSet
    summary: str
    changes: pd.DataFrame
    mends: pd.DataFrame

    def save(self, path: files.Where, *, overwrite: bool = False) -> Path:
        """Write a web page that needs no other file."""
        return save_page(path, self.rules.name, self._repr_html_(), overwrite=overwrite)

    def _example(self, name: str) -> str:
        pattern = self.rules.entries[name].pattern
        wins = [example_win(pattern.example)] if pattern.example else []
        wins = [win for win in wins if win.hand.size == 3 * self.rules.settings["sets"] + 2]
        for win in wins or offered_wins(pattern, self.rules, 1):
            return img([win.hand.tiles, *(meld.faces for meld in win.hand.melds)], height=30)
        return ""

    @without_maths
    def _repr_html_(self) -> str:
        rows = []
        for name, change in self.changes.iterrows():
            about = self.rules.entries[name].pattern.about
            heading = f"<b>{escape(change.title)}</b>{escape(about and f': {about}')}"
            rows.append((change.old, change.new, heading, self._example(name), change.reason))
        for mend in self.mends.itertuples():
            reason = f"Together they are worth about {mend.warranted:,.0f}. Mended by {mend.mend}."
            rows.append((mend.before, mend.after, f"<b>{escape(mend.patterns)}</b>", "", reason))
        body = "".join(
            f'<div class="mj-change"><span>{old:,} → <b>{new:,}</b></span><div>{heading}</div>'
            f"<div>{tiles}</div><div>{escape(reason)}</div></div>"
            for old, new, heading, tiles, reason in rows
        )
        summary = f"<p><b>{escape(self.summary)}</b></p>"
        return f'<style>{_STYLE}</style><div class="mj-vote">{summary}{body}</div>'

    def __repr__(self) -> str:
        return self.summary
