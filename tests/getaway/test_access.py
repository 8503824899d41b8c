"""Every page and API route, for every role. A new route fails here until it has a row."""

import gzip
from copy import deepcopy

import pytest
from django.db import transaction
from django.test import Client
from django.urls import resolve, reverse

from league.accounts import tokens
from league.joining import devices
from league.models import Account, Device
from tests import world as worlds
from tests.league.helpers import edit_league, new_league

pytestmark = pytest.mark.django_db

OPERATOR = {"operator"}
OWNER = {"organiser", *OPERATOR}
ORGANISERS = {"another league’s organiser", *OWNER}
SIGNED_IN = {"personal link", "joined phone"}
PLAYER = {*SIGNED_IN, *OWNER}
# They have opened the joining link, but have no name yet.
WAITING = {"phone that waits for a yes"}
INVITED = {"joining link", *WAITING}
VIEWERS = {"viewer link", *PLAYER}
TABLE = {"table link", *OWNER}
ANYONE = {"stranger", "signed-out phone", "another table’s link", *INVITED}
ENTRANT = {"entrant"}
ANYONE |= TABLE | VIEWERS | ORGANISERS | ENTRANT
NOBODY = set()
# A public league makes a viewer of everyone. These are one role for each way of being known.
AT_A_PUBLIC_LEAGUE = ["stranger", "another league’s organiser", "table link", "joined phone"]
AT_A_PUBLIC_LEAGUE += WAITING
# An API route refuses all the methods that it lacks by the same code, so only these try them.
TRY_EVERY_METHOD = {"stranger", "another league’s organiser"}
# Who may use these does not depend on a league, so they are not tried again at a public one.
FOR_BOTS = ("games.bots.", "games.competitions.", "games.tournaments.")
MARKUP = "<b x=\"'>&\\;=1"

# Who may read, who may write, and the routes.
TABLE_OF_ACCESS = [
    (ANYONE, NOBODY, "home health status tournaments tournament export-tournament replay record"),
    (ANYONE, NOBODY, "schedule ladder bot help manual manual-picture example"),
    (ANYONE, ANYONE, "replay-review"),
    (NOBODY, NOBODY, "versions"),  # without a ticket
    (ANYONE, ANYONE, "login"),
    (NOBODY, ANYONE, "logout"),
    (ANYONE, NOBODY, "words"),
    (ANYONE, ANYONE, "set-language"),
    (ORGANISERS | ENTRANT, ORGANISERS | ENTRANT, "password tokens"),
    (ORGANISERS, ORGANISERS, "new-league new-tournament"),
    (NOBODY, ORGANISERS, "run-again read-new-names"),
    (ORGANISERS, OWNER, "upload-bot"),
    (OPERATOR, OPERATOR, "uploaders abroad-off"),
    (OPERATOR, NOBODY, "backups backup abroad"),
    (NOBODY, OPERATOR, "abroad-on abroad-players"),
    ({"organiser"}, {"organiser"}, "revoke-token"),
    (OWNER, OWNER, "cancel-tournament delete-tournament end-schedule"),
    (OWNER, NOBODY, "bot-source view-of-the-fault"),
    (NOBODY, OWNER, "change-tournament pause-schedule resume-schedule retire-bot bring-back-bot"),
    # A league.
    (VIEWERS, NOBODY, "how-ranked head-to-head"),
    (VIEWERS, NOBODY, "league luck player export-standings rules calendar nights night deals"),
    (VIEWERS, VIEWERS, "pick-me"),
    ({"viewer link", *OWNER}, NOBODY, "viewer viewer-calendar"),
    ({"personal link", *OWNER}, NOBODY, "me"),
    (SIGNED_IN, NOBODY, "my-page away-from-home"),
    (NOBODY, NOBODY, "carry-over"),  # without a ticket
    (SIGNED_IN, SIGNED_IN, "my-look sign-out"),
    (OWNER, OWNER, "player-look"),
    (VIEWERS, NOBODY, "stories season-recap keepsake"),
    (VIEWERS | INVITED, NOBODY, "photo"),
    (NOBODY, SIGNED_IN, "reply recognise-phone"),
    (NOBODY, NOBODY, "tour join-demo-night"),  # of a league that is no demo
    (OWNER, NOBODY, "personal-links pack-league api:league-file"),
    (ORGANISERS, ORGANISERS, "load-league"),
    (NOBODY, ORGANISERS, "api:league-load"),
    (OWNER, OWNER, "tonight season-finals player-link replace-player-link sheets"),
    (OWNER, NOBODY, "export-deals sharing seating links tv"),
    (OWNER, OWNER, "imports import undo-import league-settings delete-league join"),
    (OWNER, OWNER, "new-season edit-season players edit-player make-anonymous deal"),
    (OWNER, OWNER, "new-night edit-night delete-night people wishes by-hand sheet"),
    (OWNER, OWNER, "replies time-zones"),
    (OWNER, NOBODY, "invite-to-night"),
    (VIEWERS, NOBODY, "night-calendar"),
    (OWNER, OWNER, "delete-season remove-organiser delete-player"),
    (OWNER, OWNER, "replace-viewer-link replace-tv-link replace-table-link"),
    (NOBODY, OWNER, "invite withdraw-invitation read-names merge-player undo-merge void-deal"),
    (NOBODY, OWNER, "close-night reopen-night settle-knockout merge-table delete-wish"),
    (NOBODY, OWNER, "propose swap start-round show-codes play-off"),
    # Keeping score with no connection.
    (ANYONE, NOBODY, "service-worker"),
    (PLAYER, NOBODY, "keep-score"),
    (NOBODY, PLAYER, "send-score"),
    (OWNER, OWNER, "offline-night"),
    # Joining.
    ({"joined phone", *INVITED, *OWNER}, {"joined phone", *INVITED, *OWNER}, "joining"),
    (WAITING, WAITING, "claim"),
    (NOBODY, PLAYER, "answer-claim"),
    (OWNER, NOBODY, "who-has-joined api:device-list api:claim-list"),
    (OWNER, OWNER, "replace-joining-link sign-out-device free-name api:joining-link"),
    (NOBODY, OWNER, "api:device-detail api:claim-answer api:player-free-name"),
    # A table. Another table's link opens that table, but none of this one's deals or reports.
    ({"another table’s link", *TABLE}, NOBODY, "table table-rules"),
    (NOBODY, {"another table’s link", *TABLE}, "report deal-in"),
    (TABLE, TABLE, "order"),
    (NOBODY, TABLE, "answer undo"),
    # Rooms. Whoever has a code may watch and sit down, and none of these roles has a seat.
    (ANYONE, ANYONE, "new-room"),
    (ANYONE, NOBODY, "join-room"),
    (NOBODY, ANYONE, "against-bots lesson"),
    (NOBODY, ANYONE - ENTRANT, "api:room-list"),
    (VIEWERS, PLAYER, "league-rooms"),
    (NOBODY, VIEWERS, "league-lesson"),
    (PLAYER, PLAYER, "room"),
    (PLAYER, PLAYER, "ask-for-seat rename-seat api:seating-requests"),
    (NOBODY, NOBODY, "api:seating-shuffle api:seating-rename api:seating-answer api:seating-take"),
    (OWNER, OWNER, "close-room"),
    (PLAYER, OWNER, "api:room-detail"),
    (PLAYER, NOBODY, "room-state room-record api:room-record"),
    (NOBODY, PLAYER, "api:room-seats"),
    (NOBODY, NOBODY, "room-move room-action api:room-moves api:room-deals"),
    # Online nights.
    (VIEWERS, NOBODY, "online-night online-night-state"),
    (NOBODY, SIGNED_IN, "online-night-action"),
    (OWNER, NOBODY, "night-controls tv-table tv-table-state"),
    (NOBODY, OWNER, "control-night api:night-control"),
    # The coach and the lab.
    (PLAYER, PLAYER, "review"),
    (PLAYER, NOBODY, "hint"),
    (VIEWERS, NOBODY, "deal-replay deal-record api:kept-deal-record"),
    (OWNER, OWNER, "deal-review"),  # of a deal that none of these roles played
    (ANYONE, ANYONE, "review-pasted"),
    (VIEWERS, VIEWERS, "puzzle"),
    (ANYONE, ANYONE, "daily-puzzle profile"),
    (NOBODY, ANYONE, "switch-player add-history"),
    (NOBODY, NOBODY, "give-up-match"),
    (VIEWERS, NOBODY, "lab"),
    # Competitions. `my-entry` sends anyone but an entrant to the competition's other pages.
    (ANYONE, NOBODY, "competitions competition competition-starter competition-results"),
    (ANYONE, ANYONE, "competition-login my-entry"),
    (OWNER, OWNER, "new-competition edit-competition close-competition delete-competition"),
    (OWNER, OWNER, "join-competition replace-competition-link"),
    (OWNER, OWNER, "competition-entrant-password remove-competition-entrant"),
    (OWNER, NOBODY, "manage-competition competition-entrant competition-entries"),
    (NOBODY, OWNER, "competition-link retry-competition api:competition-retry"),
    (ANYONE, OWNER, "api:competition-list api:competition-detail"),
    (ANYONE, NOBODY, "api:competition-history api:competition-csv"),
    (OWNER, NOBODY, "api:competition-archive"),
    (NOBODY, OWNER, "api:competition-close api:competition-link api:competition-entrant-detail"),
    (NOBODY, OWNER, "api:competition-entrant-password api:competition-entrant-token"),
    (OWNER, OWNER, "api:competition-entrant-list"),
    (OWNER | ENTRANT, ENTRANT, "api:competition-entry-list"),
    (OWNER | ENTRANT, NOBODY, "api:competition-entry-detail"),
    # The API.
    (ANYONE, NOBODY, "api:index api:schema api:docs api:ladder-list api:tournament-results"),
    (ANYONE, NOBODY, "api:tour"),
    (ANYONE, NOBODY, "api:replay-list api:replay-detail"),
    (ANYONE, ORGANISERS, "api:league-list api:tournament-list api:schedule-list"),
    (NOBODY, ORGANISERS, "api:tournament-again"),
    (ANYONE, OWNER, "api:bot-list api:bot-detail api:tournament-detail api:schedule-detail"),
    (NOBODY, OWNER, "api:tournament-pause api:tournament-resume api:tournament-cancel"),
    (NOBODY, OWNER, "api:tournament-retry"),
    (VIEWERS, NOBODY, "api:league-standings api:season-title api:night-outcome"),
    (VIEWERS, OWNER, "api:reply-list"),
    (OWNER, OWNER, "api:player-link"),
    (NOBODY, OWNER, "api:season-finals"),
    (VIEWERS, OWNER, "api:league-detail api:player-list api:player-detail api:attendance-list"),
    (VIEWERS, OWNER, "api:season-list api:season-detail api:night-list api:night-detail"),
    (VIEWERS, OWNER, "api:deal-list api:deal-detail api:round-list api:round-detail"),
    (OWNER, NOBODY, "api:deal-changes api:table-list api:report-list"),
    (OWNER, OWNER, "api:wish-list api:night-who-is-out"),
    (NOBODY, OWNER, "api:night-close api:night-reopen api:round-start"),
    (NOBODY, OWNER, "api:attendance-detail api:wish-detail api:report-answer"),
    (NOBODY, OWNER, "api:table-merge api:table-deal-in api:night-play-off"),
    (OWNER, OWNER, "api:import-list api:import-detail api:merge-list api:invitation-list"),
    (OWNER, NOBODY, "api:organiser-list"),
    (NOBODY, OWNER, "api:import-preview api:import-add api:merge-detail api:invitation-detail"),
    (NOBODY, OWNER, "api:organiser-remove"),
]
ROWS = {name: (read, write) for read, write, names in TABLE_OF_ACCESS for name in names.split()}


def test_every_route_has_a_row():
    assert sorted(name for name, _ in worlds.routes()) == sorted(ROWS)


@pytest.fixture(scope="module")
def shared_world(module_db):
    with module_db():
        built = worlds.build(f"Zanzibar{MARKUP}", f"Xylophonist{MARKUP.replace(';', '')}")
        return worlds.do_the_work_of_first_visits(built)


@pytest.fixture
def world(shared_world):
    return deepcopy(shared_world)


class Visitor:
    def __init__(self, role, world):
        self.role, self.world, self.browser = role, world, Client()
        self.script = self.browser
        first, second = (table.token for table in world.night.tables.all())
        self.link = {
            "viewer link": reverse("viewer", args=[world.league.viewer_token]),
            "personal link": world.away.personal_link(),
            **dict.fromkeys(["joined phone", *INVITED], world.league.joining_link()),
            "table link": reverse("table", args=[first]),
            "another table’s link": reverse("table", args=[second]),
        }.get(role)
        if self.link:
            self.browser.get(self.link, follow=True)
        if role in ("joined phone", "signed-out phone"):
            self.browser.post(world.league.joining_link(), {"player": world.away.pk})
        if role == "signed-out phone":
            devices.sign_out(device=world.away.devices.get())
            devices.replace_joining_link(league=world.league)
        if role in WAITING:
            self.browser.post(self.link, {"player": world.device.player.pk})
            world.claim = world.league.claims.last()
        if role in ORGANISERS | ENTRANT:
            known = {"organiser": world.host, "entrant": world.entrant.account}
            account = known.get(role) or self._new_account()
            self.browser.force_login(account)
            secret = world.api_token
            if role != "organiser":
                secret = tokens.create(account=account, name="script")
            self.script = Client(headers={"Authorization": f"Bearer {secret}"})

    def _new_account(self):
        account = Account.objects.create_user("other", is_superuser=self.role == "operator")
        new_league("Other", organiser=account)
        return account

    def address_of(self, route, parameters, **instead):
        arguments = worlds.arguments_for(self.world, route, parameters) | instead
        if "token" in arguments and self.role not in OWNER and route != "photo":
            arguments["token"] = self.link.split("/")[2] if self.link else "abcdefghjkmnpqrs"
        if "code" in arguments and self.role not in PLAYER:
            arguments["code"] = "aaaaaa"
        return reverse(route, kwargs=arguments)

    def send(self, method, address):
        """And then undo whatever it did."""
        client = self.script if address.startswith("/api/") else self.browser
        cookies = client.cookies.copy()
        with transaction.atomic():
            response = client.generic(method, address, "{}", "application/json")
            transaction.set_rollback(True)
        client.cookies = type(client.cookies)(cookies)
        return response


def is_let_in(response):
    is_sent_to_log_in = response.get("Location", "").startswith("/login/")
    return response.status_code not in (401, 403, 404, 405) and not is_sent_to_log_in


def methods_for(route, view, role):
    if not route.startswith("api:"):
        return ["GET", "POST"]
    writes = ["POST", "PATCH", "DELETE"]
    if role not in TRY_EVERY_METHOD and hasattr(view, "actions"):
        writes = [each for each in writes if each.lower() in view.actions]
    return ["GET", *writes]


def secrets_kept_from(visitor):
    world = visitor.world
    secrets = [world.invitation.token, world.night.tv_token, world.league.viewer_token]
    secrets += [world.league.joining_token, *Device.objects.values_list("token", flat=True)]
    secrets += [table.token for table in world.night.tables.all()]
    secrets += world.league.players.values_list("token", flat=True)
    secrets += [world.participant.key, world.competition.seed, world.competition.joining_token]
    if visitor.role not in PLAYER:
        secrets.append(world.participant.room.code)
    return [secret for secret in secrets if secret not in (visitor.link or "")]


def assert_names_stay_text(response, route):
    assert "<b" not in str(response.headers), route
    assert "default-src 'none'" in response["Content-Security-Policy"], route
    assert response["Referrer-Policy"] == "same-origin", route
    if "html" in response["Content-Type"]:
        assert "<b x" not in response.text, route


def outline(response, slug):
    location = response.get("Location", "").replace(slug, "")
    return response.status_code, len(response.content), location


@pytest.mark.parametrize(
    ("role", "is_public"),
    [*((role, False) for role in sorted(ANYONE)), *((role, True) for role in AT_A_PUBLIC_LEAGUE)],
)
@pytest.mark.slow
def test_each_role_gets_in_where_it_belongs_and_learns_nothing_else(world, role, is_public):
    edit_league(world.league, is_public=is_public)
    visitor, wrong, pages_with_names = Visitor(role, world), [], 0
    unknown, slug = secrets_kept_from(visitor), world.league.slug
    may_see_the_league = is_public or role in VIEWERS

    for route, parameters in worlds.routes():
        if route in ("api:schema", "api:tour") and role != "stranger":
            continue  # it is slow to make, and the same for all
        readers, writers = ROWS[route]
        if is_public and ("token" not in parameters or route == "photo"):
            readers, writers = (ANYONE if each >= VIEWERS else each for each in (readers, writers))
        address = visitor.address_of(route, parameters)
        view = resolve(address).func
        if is_public and view.__module__.startswith(FOR_BOTS):
            continue
        answers = {each: visitor.send(each, address) for each in methods_for(route, view, role)}
        read, *written = answers.values()
        if (is_let_in(read), any(map(is_let_in, written))) != (role in readers, role in writers):
            wrong.append((route, [each.status_code for each in answers.values()]))
        assert_names_stay_text(read, route)
        pages_with_names += "html" in read["Content-Type"] and "&lt;b x" in read.text

        if role not in OWNER:
            told = "".join(
                each.content.decode(errors="replace") + str(each.headers)
                for each in answers.values()
            )
            may_know = may_see_the_league or (
                visitor.link and ("token" in parameters or route == "claim")
            )
            leaks = [each for each in unknown + worlds.PRIVATE * (not may_know) if each in told]
            wrong += [(route, leak) for leak in leaks]

        if "slug" in parameters and not may_see_the_league:
            nowhere = visitor.address_of(route, parameters, slug=(unused := "z" * len(slug)))
            for method, answer in answers.items():
                if outline(answer, slug) != outline(visitor.send(method, nowhere), unused):
                    wrong.append((route, "does not answer as a league that does not exist"))
    assert wrong == []
    assert pages_with_names > 25 or role not in OWNER


@pytest.mark.slow
@pytest.mark.parametrize("role", ["operator", "personal link"])
def test_no_route_compresses_a_secret(world, role):
    visitor, room = Visitor(role, world), world.participant.room
    secrets = [*secrets_kept_from(Visitor("stranger", world)), room.spoken_code]
    shown, compressed = set(), 0
    for client in (visitor.browser, visitor.script):
        client.defaults["HTTP_ACCEPT_ENCODING"] = "gzip"
    for route, parameters in worlds.routes():
        if route in ("api:schema", "api:tour"):
            continue
        response = visitor.send("GET", visitor.address_of(route, parameters))
        if response.has_header("Content-Encoding"):
            content, compressed = gzip.decompress(response.content), compressed + 1
            for secret in filter(content.__contains__, map(str.encode, secrets)):
                assert response.content.count(secret) == content.count(secret), (route, secret)
                shown.add(secret)
    assert compressed > 30
    assert len(shown) > (5 if role in OWNER else 1)


def test_a_new_leagues_address_does_not_tell_whether_its_name_is_taken():
    organiser = Account.objects.create_user("other")
    first, second = (new_league("Family", organiser=organiser) for _ in range(2))
    assert len(first.slug) == len(second.slug) > len("family")


@pytest.mark.slow
def test_every_change_by_a_browser_needs_the_csrf_token(world):
    visitor = Visitor("operator", world)
    visitor.browser.handler.enforce_csrf_checks = True
    visitor.script = visitor.browser
    for route, parameters in worlds.routes():
        if ROWS[route][1] or route in ("room-move", "room-action"):
            assert visitor.send("POST", visitor.address_of(route, parameters)).status_code == 403
