"""Take up a workspace's own wording, and the translated labels from its data dictionaries."""

import json
import warnings
from pathlib import Path

from contest_core.wording import languages
from contest_core.wording.catalogue import fits
from contest_core.wording.text import Text


def use_own(folder: Path, labels: Path) -> None:
    """The files are read again only if they have changed."""
    catalogues = sorted(folder.glob("*.po"))
    stamp = [(path, path.stat().st_mtime_ns) for path in (*catalogues, labels) if path.exists()]
    if stamp == languages.own.stamp:
        return
    found: dict[str, languages.Entries] = {}
    if labels.exists():
        for language, pairs in json.loads(labels.read_bytes()).items():
            found[language] = {("label", words): (translated,) for words, translated in pairs.items()}
    for path in catalogues:
        if sound := _sound_entries(path):
            found[path.stem] = found.get(path.stem, {}) | sound
    languages.own = languages.OwnWording(stamp, found)


def _sound_entries(path: Path) -> languages.Entries:
    """What could break a page is left out, with a warning."""
    try:
        languages.locale(path.stem)
        found = languages.read(path)
    except Exception as error:  # Babel has several kinds
        warnings.warn(Text("workspace.wording-unreadable", file=path.name, cause=str(error)[:200]), stacklevel=1)
        return {}
    sound = {
        (context, code): forms for (context, code), forms in found.items() if context == "label" or fits(code, forms)
    }
    if unfit := [code for _, code in found.keys() - sound.keys()]:
        warnings.warn(Text("workspace.wording-unfit", file=path.name, codes=sorted(unfit)), stacklevel=1)
    return sound
