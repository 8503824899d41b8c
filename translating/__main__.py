"""`python -m translating`: bring the catalogues up to date, compile them, and list their faults."""

import os
import sys

import django

from translating import catalogues, extraction


def main() -> bool:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "getaway.settings")
    django.setup()
    sentences, faults = list(extraction.sentences()), list[str]()
    for language in catalogues.languages():
        for domain in (extraction.PAGES, extraction.SCRIPTS):
            catalogue = catalogues.brought_up_to_date(language, domain, sentences)
            faults += catalogues.faults(catalogue)
            for path, content in catalogues.files_of(catalogue).items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    print("\n".join(faults) or "Every sentence is translated.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
