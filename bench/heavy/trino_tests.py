"""The tests of the Trino dialect and catalog, and the laws of the read path, on a real Trino."""

from rig.belfry import run_tests
from rig.session import Session
from rig.trino import Trino


def run(session: Session) -> None:
    run_tests(session, "Trino*Test,*LawTest#onTrino,MergedValuesTest#onTrino*", BELFRY_TEST_TRINO=Trino(session).address)
