"""Building each language's catalogue from the source, and finding faults in its translations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation import to_language, to_locale

from translating import wording
from translating.extraction import Sentence

_HEADER = "# Model-made, and not reviewed by a speaker. docs/languages.md says how to correct it."
_FIELD = re.compile(r"%\(\w+\)[sd]|%[sd%]|\{\w*\}|</?\w[^>]*>")


class TranslationFault(NamedTuple):
    language: str
    message: Message
    problem: str

    def __str__(self) -> str:
        return f"{self.language}: {self.message.id!r} {self.problem}"


def languages() -> list[str]:
    return [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]


def language_of(catalogue: Catalog) -> str:
    return to_language(catalogue.locale_identifier or "")


def path_of(language: str, domain: str) -> Path:
    return Path(settings.LOCALE_PATHS[0]) / to_locale(language) / "LC_MESSAGES" / f"{domain}.po"


def brought_up_to_date(language: str, domain: str, sentences: Iterable[Sentence]) -> Catalog:
    """A catalogue of these sentences, with the existing translation of each unchanged one."""
    path, locale = path_of(language, domain), to_locale(language)
    old = read_po(BytesIO(path.read_bytes() if path.exists() else b""), locale=locale)
    new = Catalog(locale, domain, _HEADER, "Getaway League", "1", fuzzy=False)
    new.creation_date, new.revision_date = old.creation_date, old.revision_date
    new.last_translator = new.language_team = new.msgid_bugs_address = "none"
    for each in (sentence for sentence in sentences if sentence.domain == domain):
        known = old.get(each.text if isinstance(each.text, str) else each.text[0], each.context)
        translated = known.string if known and known.id == each.text and not known.fuzzy else None
        new.add(each.text, translated, [(each.file, 0)], context=each.context)
    return new


def files_of(catalogue: Catalog) -> dict[Path, bytes]:
    path = path_of(language_of(catalogue), catalogue.domain or "")
    write_po(source := BytesIO(), catalogue, width=0, include_lineno=False)
    write_mo(compiled := BytesIO(), catalogue)
    return {path: source.getvalue(), path.with_suffix(".mo"): compiled.getvalue()}


def faults(catalogues: Sequence[Catalog]) -> Iterator[TranslationFault]:
    """They are checked together, because a page's sentence can name a script's button."""
    messages = [(language_of(each), message) for each in catalogues for message in list(each)[1:]]
    labels = defaultdict[str, dict[str, str]](dict)
    for language, message in sorted(messages, key=lambda each: not each[1].context):
        if isinstance(message.id, str) and message.string:
            labels[language][message.id] = str(message.string)
    for language, message in messages:
        if fault := fault_of(message):
            yield TranslationFault(language, message, fault)
            continue
        for english, translated in zip(forms(message.id), forms(message.string or ""), strict=True):
            for fault in wording.faults(language, english, translated, labels[language]):
                yield TranslationFault(language, message, fault)


def fault_of(message: Message) -> str:
    english, translated = forms(message.id), forms(message.string or "")
    if not all(translated):
        return "is not translated"
    wanted = {field for form in english for field in _FIELD.findall(form)}
    fields = [set(_FIELD.findall(form)) for form in translated]
    # The singular may spell its number out.
    if fields[-1] != set(_FIELD.findall(english[-1])) or not fields[0] <= wanted:
        return "has other fields or markup in translation"
    return ""


def forms(text: str | Iterable[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)
