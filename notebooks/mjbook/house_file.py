"""The file that holds a reader's own rule set. Nothing that they put in it is ever dropped."""

import shutil
from itertools import count
from pathlib import Path

from mjbook.own_pattern import with_exclusions
from mjlab import Pattern, RuleSet, ruleset


def save_pattern(pattern: Pattern, rules: RuleSet, path: str | Path) -> Path:
    """Save these rules. If the file exists already, add to it only this pattern of theirs."""
    path = Path(path).expanduser()
    if not path.exists():
        print(f"Saved {rules.name} as {path}.")
        return rules.save(path)
    saved = ruleset(path)
    if pattern.name in saved.patterns and saved.patterns[pattern.name].when == pattern.when:
        print(f"{path} has {pattern.title} already, and is as you left it.")
        return path
    added = saved.derive(name=saved.name, patterns={pattern: rules.values[pattern.name]})
    copy = rewrite(path, with_exclusions(pattern, added))
    print(f"Added {pattern.title} to {path}.", f"The earlier file is {copy}." if copy else "")
    return path


def rewrite(path: Path, rules: RuleSet) -> Path | None:
    """Save over the file. If that drops a comment or a definition, keep a copy, and name it."""
    before, copy = ruleset(path), None
    redefined = any(rules.patterns.get(name) != old for name, old in before.patterns.items())
    if redefined or path.read_bytes() != before.text().encode():
        names = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
        copy = next(name for name in names if not name.exists())
        shutil.copyfile(path, copy)
    rules.save(path, overwrite=True)
    return copy
