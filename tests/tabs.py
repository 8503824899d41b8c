"""A page as a person has it open, in a browser with no JavaScript."""

from functools import cached_property
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from django.test import Client

_MEANT = "Yes, count it too"


class Tab:
    """It goes on showing what it last loaded, however much has changed since."""

    def __init__(self, client, where):
        self.client = client or Client()
        self.go(where)

    def go(self, where):
        self.url = where if isinstance(where, str) else where.get_absolute_url()
        response = self.client.get(self.url, follow=True)
        self.url = response.redirect_chain[-1][0] if response.redirect_chain else self.url
        return self._show(response)

    def reload(self):
        return self.go(self.url)

    @cached_property
    def page(self):
        return BeautifulSoup(self._html, "html.parser")

    @property
    def text(self):
        return _words(self.page.body)

    @property
    def buttons(self):
        return [_label(button) for button in self.page("button")]

    def fill(self, **values):
        """By the fields' names. Rows stand for their ids, and a list for exactly those ticks."""
        for name, value in values.items():
            self._edits[name] = [str(getattr(each, "pk", each)) for each in _listed(value)]
        return self

    def tick(self, name, *rows):
        ticked = [box["value"] for box in self.page.select(f"[name='{name}'][checked]")]
        return self.fill(**{name: [*ticked, *rows]})

    def press(self, label):
        """The first button or link that ends with these words."""
        controls = (each for each in self.page(["button", "a"]) if _label(each).endswith(label))
        control = next((each for each in controls if each.css.closest("main, #notices")), None)
        assert control, f"No “{label}” in: {self.text}"
        if control.name == "a":
            return self.go(urljoin(self.url, control["href"]))
        form = control.find_parent("form")
        sent = _values(form) | self._edits
        if control.get("name"):
            sent[control["name"]] = [control.get("value", "")]
        action = control.get("formaction") or form.get("action", self.url)
        referer = {"Referer": self.url}
        response = self.client.post(action, sent, follow=True, headers=referer)
        self.url = response.redirect_chain[-1][0] if response.redirect_chain else action
        self._show(response)
        # Tests tap sooner than anyone could play a deal.
        return self.press(_MEANT) if _MEANT in self._html and _MEANT in self.buttons else self

    def _show(self, response):
        assert response.status_code == 200, response.status_code
        self._html, self._edits = response.text, {}
        vars(self).pop("page", None)
        return self


def _values(form):
    sent = {}
    for field in form.select("input[name], select[name], textarea[name]"):
        if field.name == "select":
            value = (field.select_one("option[selected]") or field.option)["value"]
        elif field.name == "textarea":
            value = field.text.removeprefix("\n")
        elif field.get("type") in ("checkbox", "radio"):
            if not field.has_attr("checked"):
                continue
            value = field.get("value", "on")
        else:
            value = field.get("value", "")
        sent.setdefault(field["name"], []).append(value)
    return sent


def _listed(value):
    return value if isinstance(value, list) else [value]


def _words(element):
    return " ".join(element.text.split())


def _label(control):
    """As a screen reader has it."""
    spoken = (text for text in control.strings if not any(map(_is_hidden, text.parents)))
    return " ".join("".join(spoken).split())


def _is_hidden(element):
    return element.get("aria-hidden") == "true"
