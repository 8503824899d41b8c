"""A night is played, and sent to the family chat, in the family's own language."""

import re
from base64 import b64decode
from io import BytesIO

import pytest
from django.utils import translation
from PIL import Image, ImageChops
from playwright.sync_api import expect

from tests.browser.axe import serious_faults
from tests.browser.clocks import fix_the_time
from tests.browser.steps import fits_its_screen, press, serve, standings

pytestmark = pytest.mark.slow

URDU, PUNJABI = ["نانی", "عمران", "Sam (2)"], ["ਨਾਨੀ", "ਹਰਜੀਤ", "Sam (2)"]
A_CLOSED_NIGHT = """
from league.common.names import parse_names
from league.players.avatars import services as looks
from league.players import services as players
from tests.league.helpers import new_league
from tests.league.sharing.helpers import closed_night
from tests.league.players.test_avatars import a_photo
league = new_league("Family")
players.add(league=league, names=parse_names("Anu, Bilal, Chandra"))
family = {player.name[0]: player for player in league.players.all()}
looks.choose_photo(player=family["C"], content=a_photo())
print(family["A"].personal_link(), closed_night(family).get_absolute_url())
"""
NOTE_WHAT_IS_DRAWN = """
window.drawn = [];
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (words, x, ...rest) {
    drawn.push([words.replace(/[\\u2068\\u2069]/g, ""), x]);
    return fillText.call(this, words, x, ...rest);
};
"""
A_SHARE_SHEET = """
navigator.canShare = () => true;
navigator.share = async ({ files: [file], text }) => {
    if (window.refusal) throw new DOMException("", refusal);
    window.sent = { text, type: file.type, width: (await createImageBitmap(file)).width };
};
"""


def shown_picture(page):
    address = page.get_by_role("dialog").get_by_role("img").get_attribute("src")
    return Image.open(BytesIO(b64decode(address.partition(",")[2]))).convert("RGB")


@pytest.mark.parametrize(("language", "names"), [("ur", URDU), ("pa", PUNJABI)])
def test_a_night_from_the_first_name_to_its_picture(site, new_device, tmp_path, language, names):
    def said(english):
        with translation.override(language):
            words = translation.gettext(english)
        assert words != english
        return words

    def look_at(page, name):
        page.screenshot(path=tmp_path / f"{name}.png")
        text = re.sub("English|Roman Urdu|Getaway", "", page.locator("body").inner_text())
        english = re.findall("[A-Za-z]{4,}", re.sub(r"http\S+", "", text))
        assert (serious_faults(page), fits_its_screen(page), english) == ([], True, [])

    serve(site)
    host = new_device(locale=language)
    host.add_init_script(NOTE_WHAT_IS_DRAWN)
    host.goto(site.set_up_link)
    for field, text in {"username": "abc", "password1": "a long phrase"}.items():
        host.locator(f"[name={field}]").fill(text)
    host.locator("[name=password2]").fill("a long phrase")
    press(host, said("Create my account"))
    host.get_by_label(said("Who is playing?")).fill("\n".join(names))
    host.locator("[name=name]").evaluate("(field, name) => (field.value = name)", names[0] * 2)
    press(host, said("Start playing"))
    expect(host.locator(".pad")).to_be_visible()

    phone = new_device(locale=language)
    fix_the_time(phone)
    phone.goto(site.url + site.python("print(Table.objects.get().get_absolute_url())"))
    press(phone, names[1])
    expect(host.locator("#tonight .standings")).to_be_visible()
    press(phone, names[2])
    expect(phone.locator("#outbox button")).to_have_count(2)
    phone.locator("#outbox button").last.click()
    expect(host.locator("#tonight .deals").first).to_have_text("2")
    assert standings(host) == {names[0]: (0, 2), names[1]: (1, 2), names[2]: (1, 2)}
    look_at(phone, "table")
    look_at(host, "night")

    press(host, said("Close the night"))
    expect(phone.get_by_role("button", name=said("Send to the family chat"))).to_be_visible()
    press(host, said("Send to the family chat"))
    assert shown_picture(host).width == 1080
    look_at(host, "sending")
    drawn = dict(host.evaluate("drawn"))
    assert {said("Best of the night"), *names} <= set(drawn)
    assert (drawn[names[2]] > 540) == (language == "ur")
    with host.expect_download() as saved:
        press(host, said("Save the picture"))
    saved.value.save_as(tmp_path / "picture.png")
    kept = Image.open(tmp_path / "picture.png").convert("RGB")
    assert ImageChops.difference(kept, shown_picture(host)).getbbox() is None

    press(host, said("Copy the message"))
    chat = host.context.new_page()
    chat.set_content("<textarea autofocus></textarea>")
    chat.locator("textarea").press("Control+v")
    link = chat.locator("textarea").input_value().splitlines()[-1]
    cousin = new_device(locale=language)
    cousin.goto(link)
    expect(cousin.locator(".outcome h2")).to_contain_text(names[0])
    look_at(cousin, "forwarded")

    cousin.locator(".tabs a").first.click()
    cousin.locator(".more summary").click()
    with cousin.expect_download() as saved:
        cousin.get_by_role("link", name=said("The whole league in one file")).click()
    saved.value.save_as(tmp_path / "league.html")
    abroad = new_device(java_script_enabled=False, offline=True)
    abroad.goto((tmp_path / "league.html").as_uri())
    expect(abroad.locator("#standings .first")).to_contain_text(names[0])
    abroad.locator("#players summary").first.click()
    abroad.screenshot(path=tmp_path / "html_export.png", full_page=True)
    cousin.goto((tmp_path / "league.html").as_uri())
    assert (serious_faults(cousin), fits_its_screen(cousin)) == ([], True)


def test_one_tap_goes_to_the_share_sheet_where_there_is_one(site, new_device):
    serve(site)
    own, night = site.python(A_CLOSED_NIGHT).split()
    page = new_device()
    page.add_init_script(A_SHARE_SHEET)
    page.goto(site.url + own)
    page.goto(site.url + night)
    press(page, "Send to the family chat")
    sent = page.wait_for_function("() => window.sent").json_value()
    assert (sent["type"], sent["width"]) == ("image/png", 1080)
    assert f"{site.url}{night}?viewer=" in sent["text"]

    page.evaluate("window.refusal = 'AbortError'")
    press(page, "Send to the family chat")
    expect(page.locator("[data-picture]")).not_to_have_attribute("aria-busy", "true")
    assert page.get_by_role("dialog").count() == 0

    page.evaluate("window.refusal = 'NotAllowedError'")
    press(page, "Send to the family chat")
    expect(page.get_by_role("dialog").get_by_role("button", name="Share")).to_be_visible()
    red, green, blue = shown_picture(page).getpixel((540, 270))
    assert (red > 200, green < 60, blue < 60) == (True, True, True), "the champion’s photo"
