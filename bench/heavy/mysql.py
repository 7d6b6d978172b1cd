"""The tests of the MySQL dialect on a stock MySQL, through the TLS that it sets up for itself.

MYSQLD is the command that starts the server, such as `qemu-x86_64 -L /usr/x86_64-linux-gnu ENV/bin/mysqld` for the
mysql-server of conda-forge on arm64.
"""

import getpass
import os
import shlex
import subprocess

from rig.belfry import run_tests
from rig.session import Session, free_port, wait_for

TESTS = "MariaDb*Test,*OnOther*Test,ColumnTypesTest,MergedValuesTest,IndexedConditionsTest"
PASSWORD = "only-for-this-benchmark"


def run(session: Session) -> None:
    data, port = session.folder / "data", free_port()
    server = [*shlex.split(os.environ.get("MYSQLD", "mysqld")), "--no-defaults", f"--user={getpass.getuser()}", f"--datadir={data}"]
    session.report("Server", subprocess.run([*server, "--version"], capture_output=True, text=True, check=True).stdout.partition("Ver ")[2].strip())
    subprocess.run([*server, "--initialize-insecure"], check=True, capture_output=True)
    user = session.write("user.sql", f"CREATE USER belfry IDENTIFIED BY '{PASSWORD}';\nGRANT ALL ON *.* TO belfry;\n")
    # A zone and modes that Belfry has to undo.
    session.spawn("mysql", [
        *server, f"--init-file={user}", "--bind-address=127.0.0.1", f"--port={port}", "--mysqlx=OFF", "--skip-log-bin",
        f"--socket={session.folder / 'socket'}", "--default-time-zone=+09:00",
        "--sql-mode=NO_BACKSLASH_ESCAPES,ANSI,ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES",
    ])
    wait_for("MySQL", lambda: "ready for connections" in (session.folder / "mysql.log").read_text(), 300)
    url = f"jdbc:mysql://127.0.0.1:{port}/app?sslMode=verify-ca&serverSslCert={data / 'ca.pem'}&user=belfry&password={PASSWORD}"
    run_tests(session, TESTS, BELFRY_TEST_MYSQL=url)
