"""Every sentence is translated, and every page comes in its reader's language."""

import ast
import re
from html import unescape

import pytest
from django.conf import settings
from django.test import Client
from django.urls import reverse
from django.utils import translation

from league.common.errors import Refusal
from league.common.i18n import isolated, say, say_n
from league.common.names import in_words
from league.players import services as players
from tests import world as worlds
from tests.league.helpers import edit_league, edit_player, open_night
from translating import catalogues, extraction

LANGUAGES = catalogues.languages()
NAMES = "Zanzibar Xylophonist Cup season host mine steady random counter expert master"
LANGUAGE_NAMES = "English Roman Urdu"
PRODUCTS = "Getaway League getaway Excel Stats Android iPhone Safari Chrome Google Calendar"
KEYS_AND_FORMATS = "Enter Escape Shift Space Share Home Screen JavaScript WebP JPEG xlsx"
A_SAMPLE_SHEET = "Players Loser Date Ravi"
ALLOWED = set(f"{NAMES} {LANGUAGE_NAMES} {PRODUCTS} {KEYS_AND_FORMATS} {A_SAMPLE_SHEET}".split())


@pytest.fixture(scope="module")
def sentences():
    return list(extraction.sentences())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.slow
def test_a_language_has_every_sentence_and_no_other_and_no_fault(sentences, language):
    both = [
        catalogues.brought_up_to_date(language, domain, sentences)
        for domain in (extraction.PAGES, extraction.SCRIPTS)
    ]
    assert [str(fault) for fault in catalogues.faults(both)] == []
    wanted = catalogues.files_of(both[0]) | catalogues.files_of(both[1])
    stale = [path.name for path, content in wanted.items() if path.read_bytes() != content]
    assert stale == [], "Run `python -m translating`."


@pytest.mark.slow
def test_every_sentence_is_a_literal_whose_fields_are_all_given():
    wrong = []
    for path in (each for each in extraction.sources() if each.suffix == ".py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in (
                "say",
                "say_n",
                "say_html",
            ):
                texts = call.args[: 1 + (call.func.id == "say_n")]
                given = {each.arg for each in call.keywords} | ({"count"} if texts[1:] else set())
                wrong += [
                    f"{path.name}:{call.lineno}"
                    for text in texts
                    if not isinstance(text, ast.Constant)
                    or not (None in given or given >= set(re.findall(r"{(\w+)}", text.value)))
                ]
    # Two have their own `say`, which adds fields. The others keep their marked sentences in tables.
    indirect = ("contrast", "night_context", "narration", "records", "wording", "highlights")
    assert [each for each in wrong if not each.startswith(indirect)] == []


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("pa-IN,en;q=0.5", "pa"),
        ("pa-PK", "ur"),
        ("pa-Arab-PK,pa;q=0.9", "ur"),
        ("ur-PK", "ur"),
        ("ur-Latn-PK,ur;q=0.9", "ur-latn"),
        ("hi-Latn,hi;q=0.9", "ur-latn"),
        ("fr,hi;q=0.8,en;q=0.5", "hi"),
        ("en-US,ur;q=0.9", "en-gb"),
        ("de", "en-gb"),
        ("", "en-gb"),
    ],
)
def test_a_phone_starts_from_its_browsers_language(client, asked, given):
    page = client.get("/login/", headers={"Accept-Language": asked})
    direction = "rtl" if given == "ur" else "ltr"
    assert f'<html lang="{given}" dir="{direction}">' in page.text


@pytest.mark.django_db
def test_a_phones_choice_holds_but_not_for_the_tv_the_api_or_bots(league, family, client):
    night = open_night(family, "ABC")
    edit_league(league, language="hi")
    chosen = client.post("/language/", {"language": "ur", "next": "/login/"}, follow=True)
    assert chosen.request["PATH_INFO"] == "/login/"
    pages = ["/", f"/tv/{night.tv_token}/", "/tournaments/", "/api/v1/leagues/nowhere/"]
    answers = [client.get(each, headers={"Accept-Language": "pa"}) for each in pages]
    assert [each["Content-Language"] for each in answers] == ["ur", "hi", "en-gb", "en-gb"]
    assert (answers[-1].text.isascii(), translation.get_language()) == (
        True,
        settings.LANGUAGE_CODE,
    )


def test_a_name_keeps_its_own_direction_in_an_urdu_sentence():
    with translation.override("ur"):
        assert say("{name} is removed.", name="Sam (2)").startswith("\u2068Sam (2)\u2069 ")
    assert say_n("{count} deal", "{count} deals", 1200) == "1,200 deals"


def english_in(page):
    html = re.sub(r"(?s)<(script|style|code|textarea)\b.*?</\1>", "", page.text)
    html = re.sub(r'(?s)<ul[^>]* lang="en".*?</ul>', "", html)  # links to the English manual
    spoken = re.findall(r'(?:aria-label|placeholder|alt|title|data-busy)="([^"]*)"', html)
    options = r'(?s)<select name="time_zone".*?</select>'
    text = unescape(" ".join([re.sub(r"<[^>]*>", " ", re.sub(options, "", html)), *spoken]))
    return set(re.findall(r"[A-Za-z]{4,}", re.sub(r"\S*[/_]\S*", "", text))) - ALLOWED


@pytest.mark.django_db
@pytest.mark.slow
def test_no_page_is_left_in_english_or_served_from_another_readers_cache():
    world, client = worlds.build(), Client()
    edit_league(world.league, language="ur")
    client.force_login(world.host)
    left, seen = {}, 0

    def read(address, language):
        client.cookies.pop("messages", None)  # left by another route
        return client.get(address, headers={"Accept-Language": language})

    for route, parameters in worlds.routes():
        if route.startswith("api:"):
            continue
        address = reverse(route, kwargs=worlds.arguments_for(world, route, parameters))
        english = read(address, "en")
        if "html" not in english.get("Content-Type", ""):
            continue
        if (urdu := read(address, "ur"))["Content-Language"] == "ur":
            seen += urdu.status_code == 200
            left |= {route: words} if (words := english_in(urdu)) else {}
            assert english_in(read(address, "en")) >= english_in(english), route
    assert (left, seen > 50) == ({}, True)


@pytest.mark.slow
def test_a_scripts_sentences_are_found_by_every_marker(sentences):
    found = {each.text for each in sentences if each.domain == extraction.SCRIPTS}
    assert {"Deal %(number)s", "Deal again", "Copied"} <= found


def test_a_phrase_of_names_runs_right_to_left_in_urdu():
    with translation.override("ur"):
        listed = in_words(["Anu", "Sam"])
        assert (listed[0], isolated(listed)[0]) == ("\N{RIGHT-TO-LEFT MARK}", "\u2067")


def test_a_phrase_that_begins_with_an_urdu_name_runs_left_to_right_in_english():
    assert in_words(["عائشہ", "Sam"]) == "\N{LEFT-TO-RIGHT MARK}عائشہ and Sam"
    assert in_words(["ਮੀਰਾ", "Sam"]) == "ਮੀਰਾ and Sam"


@pytest.mark.django_db
def test_someone_made_anonymous_is_so_in_the_readers_language(family):
    players.make_anonymous(player=family["A"])
    with translation.override("ur"):
        assert str(family["A"]) == "گمنام 1"
    assert str(family["A"]) == "Anonymous 1"


@pytest.mark.django_db
def test_a_second_name_that_nobody_would_be_shown_is_refused(family):
    with pytest.raises(Refusal, match="Gurmukhi, Urdu or Hindi"):
        edit_player(family["A"], other_name="Nani")
