import json

from bs4 import BeautifulSoup

from league.nights import services as nights
from tests.league.helpers import lose, open_night


def closed_night(family, losers="AAB", **set_up):
    night = open_night(family, "ABC", **set_up)
    lose(night, family, losers)
    nights.close(night=night)
    return night


def soup(response):
    return BeautifulSoup(response.text, "html.parser")


def message(response):
    return soup(response).select_one("[data-message]")["data-message"].splitlines()


def picture(response):
    return json.loads(soup(response).select_one("[data-picture]")["data-picture"])


def link(response):
    return message(response)[-1].removeprefix("http://testserver")


def preview(response):
    found = soup(response).select("meta[property^=og]")
    return {each["property"].removeprefix("og:"): each["content"] for each in found}
