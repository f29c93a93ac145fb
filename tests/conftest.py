import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings
from made_up import made_up_authors, timed_authors

import byline

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """Real corpora and exports, where they lie beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("no real data beside the checkout")
    return folder


@pytest.fixture(scope="session")
def corpora():
    """The PAN corpora, in `$BYLINE_CORPORA`. They are unpacked there if their archives lie beside the checkout."""
    folder = Path(os.environ.get("BYLINE_CORPORA", ROOT / "work" / "corpora"))
    if (unpack := ROOT.parent / "shared" / "corpora" / "unpack").exists():
        subprocess.run([unpack, folder], check=True)
    if not (folder / "pan19").is_dir():
        pytest.skip("set BYLINE_CORPORA to the folder of the PAN corpora")
    return folder


@pytest.fixture(scope="session")
def small_model():
    """`fast`, on enough made-up English authors to support every error rate."""
    return byline.train(made_up_authors(600), bits=14)


@pytest.fixture(scope="session")
def timing_model():
    return byline.train(timed_authors(600), bits=12)
