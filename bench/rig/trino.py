"""One real Trino node. It runs on Java 25, which TRINO_JAVA_HOME names unless it is under /usr/lib/jvm."""

import json
import os
import subprocess
import urllib.request
from pathlib import Path

from rig.belfry import DIRECT
from rig.session import Session, free_port, wait_for

SERVER = Path(__file__).with_name("trino-server")


class Trino:
    def __init__(self, session: Session) -> None:
        java_home = Path(os.environ.get("TRINO_JAVA_HOME") or next(Path("/usr/lib/jvm").glob("*-25-*")))
        jars, files, port = session.folder / "trino-jars", session.folder / "iceberg", free_port()
        files.mkdir()
        list_jars = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath"
        subprocess.run(["mvn", "-B", "-q", list_jars, f"-Dmdep.outputFile={jars}"], cwd=SERVER, check=True, capture_output=True)
        self.address = f"127.0.0.1:{port}"
        process = session.spawn("trino", [
            java_home / "bin/java", "-Xms3g", "-Xmx3g", "-XX:+UseSerialGC", "-XX:-UseDynamicNumberOfCompilerThreads", "--add-modules=jdk.incubator.vector",
            "--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp", jars.read_text(), SERVER / "TrinoServer.java", str(port), files,
        ])
        self.pid = process.pid
        wait_for("Trino", lambda: "ready at" in (session.folder / "trino.log").read_text(), 600)

    def source(self, schema: str) -> dict:
        return {"type": "trino", "url": f"jdbc:trino://{self.address}/iceberg/{schema}", "user": "belfry", "timeout": "10m"}

    def sql(self, schema: str, statement: str) -> list[list]:
        headers = {"X-Trino-User": "peer", "X-Trino-Catalog": "iceberg", "X-Trino-Schema": schema, "X-Trino-Time-Zone": "UTC"}
        request, rows = urllib.request.Request(f"http://{self.address}/v1/statement", statement.encode(), headers), []
        while True:
            with DIRECT.open(request) as answer:
                page = json.load(answer)
            if "error" in page:
                raise RuntimeError(page["error"]["message"])
            rows += page.get("data", [])
            if "nextUri" not in page:
                return rows
            request = urllib.request.Request(page["nextUri"], headers=headers)

    def cpu_ms(self) -> float:
        """So far, planning included. The JIT compiler's threads are left out, since a server that has run for long is past that."""
        ticks = lambda stat: sum(map(int, stat.read_text().rpartition(")")[2].split()[11:13]))
        process = Path(f"/proc/{self.pid}")
        compilers = [task / "stat" for task in process.glob("task/*") if is_compiler(task)]
        return (ticks(process / "stat") - sum(map(ticks, compilers))) * 1000 / os.sysconf("SC_CLK_TCK")


def is_compiler(task: Path) -> bool:
    try:
        return "CompilerThre" in (task / "comm").read_text()
    except OSError:
        return False
