"""Sign-in in Chromium against a real Keycloak. Set PHOTOS to a folder to keep a picture of each step."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from rig.belfry import LAUNCHER, TOKEN, Belfry
from rig.browser import Browser
from rig.keycloak import CLIENT_SECRET, PASSWORD, Keycloak
from rig.receiver import Receiver
from rig.session import Session, free_port, wait_for

PEOPLE = {"ads-member": ["ads-engineers"], "admin-person": ["platform-engineers"], "visitor": []}
KEYS = {"ads": "banners", "hr": "salaries"}


def started(session: Session, address: str, issuer: str) -> Belfry:
    sources = {
        team: {"type": "duckdb", "tables": {"queues": str(session.write(f"{team}.csv", f"name,depth\n{key},50\n"))}}
        for team, key in KEYS.items()
    }
    teams = {team: {"members": [f"{team}-engineers"], "sources": [team], "destinations": ["oncall"], "who": ["oncall"]} for team in KEYS}
    login = {"issuer": issuer, "client_id": "belfry", "client_secret": CLIENT_SECRET}
    web = {"listen": address, "url": f"http://{address}", "token": TOKEN, "login": login, "admins": ["platform-engineers"]}
    belfry = Belfry(session, "belfry", sources, [], Receiver(session).url, teams=teams, web=web)
    belfry.address = address
    for team in KEYS:
        rule = f"{{name: {team}-deep, which: {{table: queues, by: [name]}}, what: {{measure: max(depth), above: 10}}}}"
        session.write(f"belfry/rules/{team}/queues.yaml", f"monitors: [{rule}]")
    belfry.start().ready()
    wait_for("both alerts", lambda: belfry.metrics().get("belfry_alerts") == 2)
    return belfry


def age_logins(session: Session) -> None:
    """In place of waiting the five minutes for which the provider's word holds."""
    with closing(sqlite3.connect(next(session.folder.glob("belfry/state/*.db")))) as state, state:
        state.execute("update sessions set body = json_set(body, '$.checkedAt', '2020-01-01T00:00:00Z') where json_valid(body)")


def run(session: Session) -> None:
    address = f"127.0.0.1:{free_port()}"
    console = f"http://{address}"
    keycloak = Keycloak(session, console, PEOPLE)
    belfry, browser = started(session, address, keycloak.issuer), Browser(session)

    def expect(step: str, holds: bool) -> None:
        session.require(step, holds)
        if folder := os.environ.get("PHOTOS"):
            browser.photograph(Path(folder, f"{step.replace(' ', '-').replace('`', '')}.png"))

    def shown(path: str = "/") -> str:
        browser.open(console + path)
        return browser.text("body")

    def sign_in(person: str, path: str = "/") -> str:
        browser.forget_cookies()
        browser.open(console + path)
        browser.click("#sign-in")
        browser.type("#username", person)
        browser.type("#password", PASSWORD)
        browser.click("#kc-login")
        return browser.text(".shell")

    def command(*arguments: str) -> subprocess.Popen:
        own = os.environ | {"XDG_CONFIG_HOME": str(session.folder / "person")}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen([LAUNCHER, *arguments], cwd=session.folder, env=own, text=True, **pipes)
        session.cleanup.callback(process.kill)
        return process

    expect("A stranger gets the login page", "Log in to Belfry" in shown())
    sign_in("ads-member", "/monitors/ads-deep")
    expect("A member lands on the page that they asked for", browser.url() == f"{console}/monitors/ads-deep")
    browser.click("#acknowledge button")
    wait_for("the acknowledgement", lambda: "ads-member@example.com" in belfry.get("/api/v1/alerts"))
    expect("The audit trail names them", "ads-member@example.com acknowledged ads-deep" in shown("/audit"))
    expect("They see only their team", "banners" in (page := shown()) and "salaries" not in page)

    login = command("login", console)
    browser.open(next(line for line in login.stderr if line.startswith("http")).strip())
    code = browser.call("GET", browser.element("#code") + "/property/value")
    expect("`belfry login` gives the same identity", "ads-member@example.com, of ads" in login.communicate(code + "\n")[0])

    former = keycloak.signing_key()
    keycloak.rotate_key()
    age_logins(session)
    status = command("status").communicate()[0]
    expect("A login is renewed after the keys rotate", keycloak.signing_key() != former and "banners" in status and "salaries" not in status)
    sign_in("ads-member")
    keycloak.remove_from_groups("ads-member")
    age_logins(session)
    expect("Someone removed from the group sees nothing", "You are in no team" in (page := shown()) and "banners" not in page)

    expect("Someone in no team sees nothing", "You are in no team" in sign_in("visitor"))
    page = sign_in("admin-person")
    expect("An admin sees every team", all(key in page for key in KEYS.values()))
    cookie = next(cookie for cookie in browser.call("GET", "/cookie") if cookie["name"].startswith("belfry_session"))
    browser.click(".account button")
    browser.element("#login")
    browser.call("POST", "/cookie", {"cookie": cookie})
    expect("The old cookie is refused after logging out", "Log in to Belfry" in shown())

    sign_in("admin-person")
    keycloak.stop()
    age_logins(session)
    expect("With Keycloak down a login shows nothing", "cannot be asked" in shown())
    browser.type("[name=token]", TOKEN)
    browser.click("#login button")
    expect("The operator's token still works", "salaries" in browser.text(".shell"))
