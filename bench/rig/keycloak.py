"""A real Keycloak, alone on loopback. Maven fetches it from its makers' repository once."""

import json
import os
import signal
import subprocess
import tarfile
import urllib.parse
import urllib.request

from rig.belfry import DIRECT, fetch
from rig.session import Session, free_port, wait_for

VERSION = "26.7.3"
PASSWORD = "only-for-this-benchmark"
CLIENT_SECRET = "the-secret-of-this-benchmark"
GROUPS_IN_TOKENS = {
    "name": "groups", "protocol": "openid-connect", "protocolMapper": "oidc-group-membership-mapper",
    "config": {"claim.name": "groups", "full.path": "false", "id.token.claim": "true", "userinfo.token.claim": "true"},
}


class Keycloak:
    def __init__(self, session: Session, console: str, people: dict[str, list[str]]) -> None:
        """`people` gives the groups of each."""
        artifact = f"org.keycloak:keycloak-quarkus-dist:{VERSION}:tar.gz"
        copy = ["mvn", "-B", "-q", "dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={session.folder}"]
        subprocess.run(copy, cwd=session.folder, check=True, capture_output=True)
        with tarfile.open(next(session.folder.glob("keycloak*.tar.gz"))) as archive:
            archive.extractall(session.folder)
        session.write(f"keycloak-{VERSION}/data/import/acme-realm.json", json.dumps(realm(console, people)))
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.issuer = f"{self.url}/realms/acme"
        start = ["start-dev", "--import-realm", "--cache=local", "--http-host=127.0.0.1", f"--http-port={port}"]
        settings = {
            "KC_BOOTSTRAP_ADMIN_USERNAME": "admin", "KC_BOOTSTRAP_ADMIN_PASSWORD": PASSWORD,
            "JAVA_OPTS_APPEND": "-XX:TieredStopAtLevel=1",
        }
        launcher = session.folder / f"keycloak-{VERSION}/bin/kc.sh"
        self.process = session.spawn("keycloak", [launcher, *start], env=os.environ | settings, start_new_session=True)
        session.cleanup.callback(self.stop)
        wait_for("Keycloak", lambda: self.process.poll() is not None or fetch(f"{self.issuer}/.well-known/openid-configuration"), 400)
        if self.process.poll() is not None:
            raise RuntimeError((session.folder / "keycloak.log").read_text()[-2000:])

    def stop(self) -> None:
        """The launcher is a script, so its whole group goes."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def admin(self, method: str, path: str, body: object = None):
        login = {"grant_type": "password", "client_id": "admin-cli", "username": "admin", "password": PASSWORD}
        with DIRECT.open(f"{self.url}/realms/master/protocol/openid-connect/token", urllib.parse.urlencode(login).encode()) as answer:
            headers = {"Authorization": f"Bearer {json.load(answer)['access_token']}", "Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.url}/admin/realms/acme{path}", body and json.dumps(body).encode(), headers, method=method)
        with DIRECT.open(request) as answer:
            return json.loads(answer.read() or "null")

    def remove_from_groups(self, person: str) -> None:
        user = self.admin("GET", f"/users?exact=true&username={person}")[0]["id"]
        for group in self.admin("GET", f"/users/{user}/groups"):
            self.admin("DELETE", f"/users/{user}/groups/{group['id']}")

    def rotate_key(self) -> None:
        key = {"name": "newer", "providerId": "rsa-generated", "providerType": "org.keycloak.keys.KeyProvider", "config": {"priority": ["1000"]}}
        self.admin("POST", "/components", key)

    def signing_key(self) -> str:
        return self.admin("GET", "/keys")["active"]["RS256"]


def realm(console: str, people: dict[str, list[str]]) -> dict:
    client = {
        "clientId": "belfry", "secret": CLIENT_SECRET, "redirectUris": [f"{console}/signed-in"],
        "attributes": {"pkce.code.challenge.method": "S256"}, "protocolMappers": [GROUPS_IN_TOKENS],
    }
    users = [
        {
            "username": name, "email": f"{name}@example.com", "emailVerified": True, "firstName": name, "lastName": name,
            "enabled": True, "groups": groups, "credentials": [{"type": "password", "value": PASSWORD}],
        }
        for name, groups in people.items()
    ]
    groups = [{"name": name} for name in sorted({group for own in people.values() for group in own})]
    return {"realm": "acme", "enabled": True, "revokeRefreshToken": True, "clients": [client], "groups": groups, "users": users}
